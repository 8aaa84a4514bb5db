"""Exported functions on a million points, beside the same formulas typed in NumPy."""

from collections.abc import Callable, Iterator
from functools import partial
from inspect import signature

import numpy as np
from numpy import ndarray

import halfstreet
from benchmarks.contest import Contest

POINTS = 1_000_000


def akq_ev(b: ndarray) -> ndarray:
    return (1 + 2 * b) / (2 * (1 + b))


def akqj_ev(p: ndarray, b: ndarray) -> ndarray:
    betting = (1 + 2 * b) * (1 - p - b * p) / (2 * (1 + b))
    return np.where(p <= 1 / (2 * (1 + b)), betting, (1 - p) / 2)


def full_street_ev(S: ndarray, b: ndarray) -> ndarray:
    return (1 + 2 * b) ** 2 / (4 * (1 + S + 3 * b + 3 * S * b + 3 * b**2 + 4 * S * b**2))


def full_street_size(S: ndarray) -> ndarray:
    return np.where(S >= 1, (1 + S) / (2 * S), S)


def akqjt_ev(S: ndarray, p: ndarray, b: ndarray) -> ndarray:
    reach = (1 + S) * (1 + 2 * S) * (1 + b)
    low, high = (1 + S + b) / reach, (2 * S**2 * b + S * b - S + 2 * b**2 + 2 * b) / (2 * b * reach)
    both = (2 + 6 * S + 6 * S**2 + 4 * b + 8 * S * b + 8 * S**2 * b + 2 * b**2) / (4 * reach)
    shove = (1 + 2 * S) * (2 - p - S * p) / (4 * (1 + S))
    check = (2 + 3 * S - p - S * p) / (4 * (1 + S))
    outside = np.where(p <= 1 / (2 * (1 + S)), shove, check)
    return np.where((low <= p) & (p <= high), both - p * (1 + 2 * b) / 4, outside)


def typed(formula: Callable[..., ndarray]) -> partial[ndarray]:
    random = np.random.default_rng(1)
    S = random.uniform(0.1, 20, POINTS)
    arrays = {
        "S": S,
        "p": random.uniform(0.01, 0.99, POINTS),
        "b": S * random.uniform(0.01, 1, POINTS),
    }
    return partial(formula, **{name: arrays[name] for name in signature(formula).parameters})


def exported(game: str, name: str, formula: Callable[..., ndarray]) -> partial[ndarray]:
    return partial(getattr(halfstreet.lambdify(game), name), **typed(formula).keywords)


def contests() -> Iterator[Contest]:
    for game, name, formula in (
        ("akq", "ev_ip", akq_ev),
        ("akqj", "ev_ip", akqj_ev),
        ("akqj-full", "ev_ip", full_street_ev),
        ("akqj-full", "best_b", full_street_size),
        ("akqjt", "ev_ip", akqjt_ev),
    ):
        yield Contest(
            f"`{name}` of `{game}`, a million points",
            partial(exported, game, name, formula),
            "Typed in NumPy, unchecked",
            partial(typed, formula),
            partial(np.allclose, rtol=1e-11, atol=0),
        )
