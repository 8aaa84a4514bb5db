"""Clairvoyance game: numeric functions, derived from its rules by halfstreet.

IP holds the nuts with share y, or else air, and chooses a bet up to the stack n.

Arguments go by keyword, and must satisfy n > 0 and 0 < x <= n and 0 < y < 1.

A chosen size that is left out takes its best value. Where that is only approached, the
result is a limit; where the size is best left unused, its frequency is 0 and those that
follow it are nan.
"""

# A game's symbols start with a letter, so these names cannot collide with them.
from collections.abc import Callable as _Callable
from typing import Any as _Any

import numpy as _np

__all__ = [
    "FREQUENCIES",
    "ev_oop",
    "ev_ip",
    "best_x",
    "ip_nuts_check",
    "ip_nuts_bet_x",
    "ip_air_check",
    "ip_air_bet_x",
    "oop_catcher_fold_after_bet_x",
    "oop_catcher_call_after_bet_x",
]


def ev_oop(*, n, y, x=None):
    """OOP's share of the starting pot, in chips."""
    if x is not None:
        return _evaluate(
            _Cases(
                (_where_1, lambda n, y, x: (1 - y - 2*x*y + x)/(1 + x)),
                (_where_2, lambda n, y, x: 0),
            ),
            _domain_1, n=n, y=y, x=x,
        )
    return _evaluate(
        _Cases(
            (_where_3, lambda n, y: (1 - y - 2*n*y + n)/(1 + n)),
            (_where_4, lambda n, y: 0),
        ),
        _domain_2, n=n, y=y,
    )


def ev_ip(*, n, y, x=None):
    """IP's share of the starting pot, in chips."""
    if x is not None:
        return _evaluate(
            _Cases(
                (_where_1, lambda n, y, x: y*(1 + 2*x)/(1 + x)),
                (_where_2, lambda n, y, x: 1),
            ),
            _domain_1, n=n, y=y, x=x,
        )
    return _evaluate(
        _Cases(
            (_where_3, lambda n, y: y*(1 + 2*n)/(1 + n)),
            (_where_4, lambda n, y: 1),
        ),
        _domain_2, n=n, y=y,
    )


def best_x(*, n, y):
    """The best x: inf where larger is always better, and nan where it is best left unused."""
    return _evaluate(lambda n, y: n, _domain_2, n=n, y=y)


def ip_nuts_check(*, n, y, x=None):
    """How often IP's nuts takes check after "check".

    Not unique in some regimes: this is its value in one equilibrium of many.
    """
    if x is not None:
        return _evaluate(lambda n, y, x: 0, _domain_1, n=n, y=y, x=x)
    return _evaluate(lambda n, y: 0, _domain_2, n=n, y=y)


def ip_nuts_bet_x(*, n, y, x=None):
    """How often IP's nuts takes bet(x) after "check".

    Not unique in some regimes: this is its value in one equilibrium of many.
    """
    if x is not None:
        return _evaluate(lambda n, y, x: 1, _domain_1, n=n, y=y, x=x)
    return _evaluate(lambda n, y: 1, _domain_2, n=n, y=y)


def ip_air_check(*, n, y, x=None):
    """How often IP's air takes check after "check"."""
    if x is not None:
        return _evaluate(
            _Cases(
                (_where_1, lambda n, y, x: (1 - y - 2*x*y + x)/((1 - y)*(1 + x))),
                (_where_2, lambda n, y, x: 0),
            ),
            _domain_1, n=n, y=y, x=x,
        )
    return _evaluate(_Sized(_cases_1, lambda n, y: (n, y, n)), _domain_2, n=n, y=y)


def ip_air_bet_x(*, n, y, x=None):
    """How often IP's air takes bet(x) after "check"."""
    if x is not None:
        return _evaluate(
            _Cases(
                (_where_1, lambda n, y, x: x*y/((1 - y)*(1 + x))),
                (_where_2, lambda n, y, x: 1),
            ),
            _domain_1, n=n, y=y, x=x,
        )
    return _evaluate(_Sized(_cases_2, lambda n, y: (n, y, n)), _domain_2, n=n, y=y)


def oop_catcher_fold_after_bet_x(*, n, y, x=None):
    """How often OOP's catcher takes fold after "check bet(x)"."""
    if x is not None:
        return _evaluate(
            _Cases(
                (_where_1, lambda n, y, x: x/(1 + x)),
                (_where_2, lambda n, y, x: 1),
            ),
            _domain_1, n=n, y=y, x=x,
        )
    return _evaluate(_Sized(_cases_3, lambda n, y: (n, y, n)), _domain_2, n=n, y=y)


def oop_catcher_call_after_bet_x(*, n, y, x=None):
    """How often OOP's catcher takes call after "check bet(x)"."""
    if x is not None:
        return _evaluate(
            _Cases(
                (_where_1, lambda n, y, x: 1/(1 + x)),
                (_where_2, lambda n, y, x: 0),
            ),
            _domain_1, n=n, y=y, x=x,
        )
    return _evaluate(_Sized(_cases_4, lambda n, y: (n, y, n)), _domain_2, n=n, y=y)


# The frequencies by (line, hand, action).
FREQUENCIES = {
    ('check', 'nuts', 'check'): ip_nuts_check,
    ('check', 'nuts', 'bet(x)'): ip_nuts_bet_x,
    ('check', 'air', 'check'): ip_air_check,
    ('check', 'air', 'bet(x)'): ip_air_bet_x,
    ('check bet(x)', 'catcher', 'fold'): oop_catcher_fold_after_bet_x,
    ('check bet(x)', 'catcher', 'call'): oop_catcher_call_after_bet_x,
}


_Formula = _Callable[..., _Any]
_Refusal = ValueError
_BLOCK = 65536  # points at a time, so that intermediate arrays stay in the processor's cache
# Sides that agree to this share count as equal, so that a point on a boundary is in a regime.
# The later ones are for points that rounding leaves in none.
_SLACKS = (2e-15, 0.0, 1e-13, 1e-11, 1e-9, 1e-7, 1e-5)


def _evaluate(formula: _Formula, domain: dict[str, _Formula], /, **given: _Any) -> _Any:
    """A formula's values, broadcast as in NumPy, once the arguments are known to be allowed."""
    arrays = [_floats(name, value) for name, value in given.items()]
    try:
        shape = _np.broadcast_shapes(*(x.shape for x in arrays))
    except ValueError:
        shapes = ", ".join(f"{name} {x.shape}" for name, x in zip(given, arrays, strict=True))
        raise _Refusal(f"these shapes do not broadcast: {shapes}.") from None
    flat = [x.flat[0] if x.size == 1 else _np.broadcast_to(x, shape).ravel() for x in arrays]
    result = _np.empty(shape).reshape(-1)
    with _np.errstate(all="ignore", over="raise", under="raise"):
        for start in range(0, result.size, _BLOCK):
            span = slice(start, start + _BLOCK)
            block = _part(flat, span)
            try:
                _check(domain, given, block)
                result[span] = formula(*block)
            except FloatingPointError:  # a power is out of range, though the result may not be
                with _np.errstate(all="ignore"):
                    block = [x.astype(_np.longdouble) for x in block]
                    _check(domain, given, block)
                    result[span] = formula(*block)
    return result.reshape(shape) if shape else float(result[0])


def _floats(name: str, value: _Any) -> _Any:
    try:
        if not _np.iscomplexobj(array := _np.asarray(value)):
            return array.astype(float, copy=False)
    except (TypeError, ValueError, OverflowError):
        pass
    raise _Refusal(f"{name} must be a real number, or an array of them.")


def _part(values: _Any, index: _Any) -> list[_Any]:
    return [x[index] if x.ndim else x for x in values]


def _check(domain: dict[str, _Formula], names: dict[str, _Any], block: list[_Any]) -> None:
    for name, x in zip(names, block, strict=True):
        if not (finite := _np.isfinite(x)).all():
            raise _Refusal(f"{name} must be finite, but was given {_first(x, finite)}.")
    for text, test in domain.items():
        if not (allowed := test(_SLACKS[0], *block)).all():
            pairs = zip(names, block, strict=True)
            point = ", ".join(f"{name} = {_first(x, allowed)}" for name, x in pairs)
            raise _Refusal(f"the game needs {text}, but was given {point}.")


def _first(x: _Any, good: _Any) -> float:
    return float(x[_np.argmin(good)] if x.ndim else x)


class _Cases:
    """A formula that is the first of these (condition, formula) pairs whose condition holds."""

    def __init__(self, *cases: tuple[_Formula, _Formula]) -> None:
        self.cases = cases

    def __call__(self, *values: _Any, slacks: tuple[float, ...] = _SLACKS) -> _Any:
        result: _Any = None
        left: _Any = None  # the points that no case has taken, once some case has taken any
        for test, formula in self.cases:
            here = test(slacks[0], *values) if left is None else left & test(slacks[0], *values)
            if here.all():
                return formula(*values)
            if here.any():
                result = _fill(result, here, formula, values)
                left = ~here if left is None else left ^ here
                if not left.any():
                    return result
        rest = values if left is None else _part(values, left)
        found = self(*rest, slacks=slacks[1:]) if slacks[1:] else _np.nan
        return found if left is None else _place(result, left, found)


class _Sized:
    """A formula for which `arguments` adds the best sizes."""

    def __init__(self, formula: _Formula, arguments: _Formula) -> None:
        self.formula, self.arguments = formula, arguments

    def __call__(self, *values: _Any) -> _Any:
        return self.formula(*(_np.float64(0) + x for x in self.arguments(*values)))


def _fill(result: _Any, here: _Any, formula: _Formula, values: _Any) -> _Any:
    if isinstance(formula, _Cases | _Sized):
        return _place(result, here, formula(*_part(values, here)))
    # Computing a plain formula everywhere costs less than picking out its points.
    return formula(*values) if result is None else _np.where(here, formula(*values), result)


def _place(result: _Any, here: _Any, part: _Any) -> _Any:
    whole = _np.full(here.shape, _np.nan if result is None else result, float)
    whole[here] = part
    return whole


def _loose(x: _Any, slack: float) -> _Any:
    """A little above x, or below it if the slack is negative."""
    return x * (1 + slack if _np.min(x) >= 0 else 1 + slack * _np.sign(x))


def _sqrt(x: _Any) -> _Any:
    """A radicand that is zero on a boundary can round to a little below."""
    return _np.sqrt(_np.where((x < 0) & (x > -1e-14), 0.0, x))


def _positive_root(place: int, *terms: _Any) -> _Any:
    """That positive root, counted from the smallest, of the polynomial with these coefficients."""
    with _np.errstate(all="ignore"):
        root = _positive_roots(_np.array(_np.broadcast_arrays(*terms), float))[place - 1]
    return _np.where(root < _np.inf, root, _np.nan)


def _positive_roots(terms: _Any) -> _Any:
    """Each lies between two roots of the derivative, and is found by bisection; inf if missing."""
    if len(terms) == 1:
        return terms[:0]
    turns = _positive_roots((terms[:-1].T * _np.arange(len(terms) - 1, 0, -1)).T)
    ends = _np.ones_like(terms[:1])
    edges = _np.concatenate([1e-300 * ends, _np.minimum(turns, 1e300), 1e300 * ends])
    low, high = edges[:-1], edges[1:]
    start = _np.sign(_np.polyval(terms, low))
    found = (start != _np.sign(_np.polyval(terms, high))) & ((start != 0) | (low > 1e-300))
    for _ in range(66):
        middle = _np.sqrt(low) * _np.sqrt(high)
        before = _np.sign(_np.polyval(terms, middle)) == start
        low, high = _np.where(before, middle, low), _np.where(before, high, middle)
    return _np.sort(_np.where(found, low, _np.inf), axis=0)


_domain_1 = {
    'y > 0': lambda _slack, n, y, x: 0 < y,
    'n > 0': lambda _slack, n, y, x: n > 0,
    'x <= n': lambda _slack, n, y, x: x <= n,
    'x > 0': lambda _slack, n, y, x: x > 0,
    'y < 1': lambda _slack, n, y, x: y < 1,
}
_where_1 = lambda _slack, n, y, x: y <= _loose((1 + x)/(1 + 2*x), _slack)
_where_2 = lambda _slack, n, y, x: y >= _loose((1 + x)/(1 + 2*x), -_slack)
_domain_2 = {
    'y > 0': lambda _slack, n, y: 0 < y,
    'n > 0': lambda _slack, n, y: n > 0,
    'y < 1': lambda _slack, n, y: y < 1,
}
_where_3 = lambda _slack, n, y: y <= _loose((1 + n)/(1 + 2*n), _slack)
_where_4 = lambda _slack, n, y: y > _loose((1 + n)/(1 + 2*n), _slack)
_cases_1 = _Cases(
    (_where_1, lambda n, y, x: (1 - y - 2*x*y + x)/((1 - y)*(1 + x))),
    (_where_2, lambda n, y, x: 0),
)
_cases_2 = _Cases(
    (_where_1, lambda n, y, x: x*y/((1 - y)*(1 + x))),
    (_where_2, lambda n, y, x: 1),
)
_cases_3 = _Cases(
    (_where_1, lambda n, y, x: x/(1 + x)),
    (_where_2, lambda n, y, x: 1),
)
_cases_4 = _Cases(
    (_where_1, lambda n, y, x: 1/(1 + x)),
    (_where_2, lambda n, y, x: 0),
)
