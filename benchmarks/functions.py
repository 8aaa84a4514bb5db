"""Time `halfstreet.lambdify` on a million points, against the same formulas typed in NumPy."""

from functools import partial
from time import thread_time
from timeit import repeat

import numpy as np

import halfstreet

POINTS = 1_000_000


def akq_ev(b):
    return (1 + 2 * b) / (2 * (1 + b))


def akqj_ev(p, b):
    betting = (1 + 2 * b) * (1 - p - b * p) / (2 * (1 + b))
    return np.where(p <= 1 / (2 * (1 + b)), betting, (1 - p) / 2)


def full_street_ev(S, b):
    return (1 + 2 * b) ** 2 / (4 * (1 + S + 3 * b + 3 * S * b + 3 * b**2 + 4 * S * b**2))


def full_street_size(S):
    return np.where(S >= 1, (1 + S) / (2 * S), S)


def akqjt_ev(S, p, b):
    reach = (1 + S) * (1 + 2 * S) * (1 + b)
    low, high = (1 + S + b) / reach, (2 * S**2 * b + S * b - S + 2 * b**2 + 2 * b) / (2 * b * reach)
    both = (2 + 6 * S + 6 * S**2 + 4 * b + 8 * S * b + 8 * S**2 * b + 2 * b**2) / (4 * reach)
    shove = (1 + 2 * S) * (2 - p - S * p) / (4 * (1 + S))
    check = (2 + 3 * S - p - S * p) / (4 * (1 + S))
    outside = np.where(p <= 1 / (2 * (1 + S)), shove, check)
    return np.where((low <= p) & (p <= high), both - p * (1 + 2 * b) / 4, outside)


def main():
    random = np.random.default_rng(1)
    S = random.uniform(0.1, 20, POINTS)
    p, b = random.uniform(0.01, 0.99, POINTS), S * random.uniform(0.01, 1, POINTS)
    cases = [
        ("akq", "ev_ip", akq_ev, {"b": b}),
        ("akqj", "ev_ip", akqj_ev, {"p": p, "b": b}),
        ("akqj-full", "ev_ip", full_street_ev, {"S": S, "b": b}),
        ("akqj-full", "best_b", full_street_size, {"S": S}),
        ("akqjt", "ev_ip", akqjt_ev, {"S": S, "p": p, "b": b}),
    ]
    print("| Function | halfstreet, ms | Typed, ms | Ratio |\n|---|---|---|---|")
    for game, name, typed, arrays in cases:
        calls = [partial(f, **arrays) for f in (getattr(halfstreet.lambdify(game), name), typed)]
        np.testing.assert_allclose(calls[0](), calls[1](), rtol=1e-11)
        ours, theirs = (
            1000 * min(repeat(c, timer=thread_time, number=1, repeat=20)) for c in calls
        )
        print(f"| `{game}` `{name}` | {ours:.1f} | {theirs:.1f} | {ours / theirs:.2f} |")


if __name__ == "__main__":
    main()
