"""[0,1] game with three sizes: numeric functions, derived from its rules by halfstreet.

Each hand is a number from 0 to 1, and the higher wins. OOP has three sizes and IP has
one, and either may raise all in.
"""

# A game's symbols start with a letter, so these names cannot collide with them.
from collections.abc import Callable as _Callable
from typing import Any as _Any

import numpy as _np

__all__ = [
    "FREQUENCIES",
    "ev_oop",
    "ev_ip",
    "oop_threshold_1",
    "oop_threshold_2",
    "oop_threshold_3",
    "oop_threshold_4",
    "oop_threshold_5",
    "oop_threshold_6",
    "oop_threshold_7",
    "oop_threshold_8",
    "oop_threshold_9",
    "oop_threshold_10",
    "oop_threshold_11",
    "oop_all_check",
    "oop_all_bet_25pct",
    "oop_all_bet_50pct",
    "oop_all_bet_100pct",
    "ip_threshold_1_after_check",
    "ip_threshold_2_after_check",
    "ip_all_check_after_check",
    "ip_all_bet_75pct_after_check",
    "oop_threshold_1_after_check_bet_75pct",
    "oop_threshold_2_after_check_bet_75pct",
    "oop_threshold_3_after_check_bet_75pct",
    "oop_all_fold_after_check_bet_75pct",
    "oop_all_call_after_check_bet_75pct",
    "oop_all_raise_all_in_after_check_bet_75pct",
    "ip_threshold_1_after_check_bet_75pct_raise_all_in",
    "ip_all_fold_after_check_bet_75pct_raise_all_in",
    "ip_all_call_after_check_bet_75pct_raise_all_in",
    "ip_threshold_1_after_bet_25pct",
    "ip_threshold_2_after_bet_25pct",
    "ip_threshold_3_after_bet_25pct",
    "ip_all_fold_after_bet_25pct",
    "ip_all_call_after_bet_25pct",
    "ip_all_raise_all_in_after_bet_25pct",
    "oop_threshold_1_after_bet_25pct_raise_all_in",
    "oop_all_fold_after_bet_25pct_raise_all_in",
    "oop_all_call_after_bet_25pct_raise_all_in",
    "ip_threshold_1_after_bet_50pct",
    "ip_threshold_2_after_bet_50pct",
    "ip_threshold_3_after_bet_50pct",
    "ip_all_fold_after_bet_50pct",
    "ip_all_call_after_bet_50pct",
    "ip_all_raise_all_in_after_bet_50pct",
    "oop_threshold_1_after_bet_50pct_raise_all_in",
    "oop_all_fold_after_bet_50pct_raise_all_in",
    "oop_all_call_after_bet_50pct_raise_all_in",
    "ip_threshold_1_after_bet_100pct",
    "ip_threshold_2_after_bet_100pct",
    "ip_threshold_3_after_bet_100pct",
    "ip_all_fold_after_bet_100pct",
    "ip_all_call_after_bet_100pct",
    "ip_all_raise_all_in_after_bet_100pct",
    "oop_threshold_1_after_bet_100pct_raise_all_in",
    "oop_all_fold_after_bet_100pct_raise_all_in",
    "oop_all_call_after_bet_100pct_raise_all_in",
]


def ev_oop():
    """OOP's share of the starting pot, in chips."""
    return _evaluate(lambda: 270978501/574172200, _domain_1)


def ev_ip():
    """IP's share of the starting pot, in chips."""
    return _evaluate(lambda: 303193699/574172200, _domain_1)


def oop_threshold_1():
    """The hand, from 0 to 1, at which OOP's action at the start makes change number 1, counted
    from below; nan where there are fewer changes.

    Other equilibria may differ.
    """
    return _evaluate(lambda: 317145/11483444, _domain_1)


def oop_threshold_2():
    """The hand, from 0 to 1, at which OOP's action at the start makes change number 2, counted
    from below; nan where there are fewer changes.

    Other equilibria may differ.
    """
    return _evaluate(lambda: 52149/1400420, _domain_1)


def oop_threshold_3():
    """The hand, from 0 to 1, at which OOP's action at the start makes change number 3, counted
    from below; nan where there are fewer changes.

    Other equilibria may differ.
    """
    return _evaluate(lambda: 23422661/287086100, _domain_1)


def oop_threshold_4():
    """The hand, from 0 to 1, at which OOP's action at the start makes change number 4, counted
    from below; nan where there are fewer changes.

    Other equilibria may differ.
    """
    return _evaluate(lambda: 1126784/2050615, _domain_1)


def oop_threshold_5():
    """The hand, from 0 to 1, at which OOP's action at the start makes change number 5, counted
    from below; nan where there are fewer changes.

    Other equilibria may differ.
    """
    return _evaluate(lambda: 1501258/2050615, _domain_1)


def oop_threshold_6():
    """The hand, from 0 to 1, at which OOP's action at the start makes change number 6, counted
    from below; nan where there are fewer changes.

    Other equilibria may differ.
    """
    return _evaluate(lambda: 309458/410123, _domain_1)


def oop_threshold_7():
    """The hand, from 0 to 1, at which OOP's action at the start makes change number 7, counted
    from below; nan where there are fewer changes.

    Other equilibria may differ.
    """
    return _evaluate(lambda: 361352/410123, _domain_1)


def oop_threshold_8():
    """The hand, from 0 to 1, at which OOP's action at the start makes change number 8, counted
    from below; nan where there are fewer changes.

    Other equilibria may differ.
    """
    return _evaluate(lambda: 1508837/1640492, _domain_1)


def oop_threshold_9():
    """The hand, from 0 to 1, at which OOP's action at the start makes change number 9, counted
    from below; nan where there are fewer changes.

    Other equilibria may differ.
    """
    return _evaluate(lambda: 1538591/1640492, _domain_1)


def oop_threshold_10():
    """The hand, from 0 to 1, at which OOP's action at the start makes change number 10,
    counted from below; nan where there are fewer changes.

    Other equilibria may differ.
    """
    return _evaluate(lambda: 56097529/57417220, _domain_1)


def oop_threshold_11():
    """The hand, from 0 to 1, at which OOP's action at the start makes change number 11,
    counted from below; nan where there are fewer changes.

    Other equilibria may differ.
    """
    return _evaluate(lambda: 11293157/11483444, _domain_1)


def oop_all_check():
    """How often OOP's range takes check at the start.

    Other equilibria may differ.
    """
    return _evaluate(lambda: 175859849/287086100, _domain_1)


def oop_all_bet_25pct():
    """How often OOP's range takes bet(25%) at the start.

    Other equilibria may differ.
    """
    return _evaluate(lambda: 19098174/71771525, _domain_1)


def oop_all_bet_50pct():
    """How often OOP's range takes bet(50%) at the start.

    Other equilibria may differ.
    """
    return _evaluate(lambda: 78912/2050615, _domain_1)


def oop_all_bet_100pct():
    """How often OOP's range takes bet(100%) at the start.

    Other equilibria may differ.
    """
    return _evaluate(lambda: 951435/11483444, _domain_1)


def ip_threshold_1_after_check():
    """The hand, from 0 to 1, at which IP's action after "check" makes change number 1, counted
    from below; nan where there are fewer changes.

    Other equilibria may differ.
    """
    return _evaluate(lambda: 40337/292945, _domain_1)


def ip_threshold_2_after_check():
    """The hand, from 0 to 1, at which IP's action after "check" makes change number 2, counted
    from below; nan where there are fewer changes.

    Other equilibria may differ.
    """
    return _evaluate(lambda: 596476/878835, _domain_1)


def ip_all_check_after_check():
    """How often IP's range takes check after "check".

    Other equilibria may differ.
    """
    return _evaluate(lambda: 95093/175767, _domain_1)


def ip_all_bet_75pct_after_check():
    """How often IP's range takes bet(75%) after "check".

    Other equilibria may differ.
    """
    return _evaluate(lambda: 80674/175767, _domain_1)


def oop_threshold_1_after_check_bet_75pct():
    """The hand, from 0 to 1, at which OOP's action after "check bet(75%)" makes change number
    1, counted from below; nan where there are fewer changes.

    Other equilibria may differ.
    """
    return _evaluate(lambda: 220399/585890, _domain_1)


def oop_threshold_2_after_check_bet_75pct():
    """The hand, from 0 to 1, at which OOP's action after "check bet(75%)" makes change number
    2, counted from below; nan where there are fewer changes.

    Other equilibria may differ.
    """
    return _evaluate(lambda: 789014/2050615, _domain_1)


def oop_threshold_3_after_check_bet_75pct():
    """The hand, from 0 to 1, at which OOP's action after "check bet(75%)" makes change number
    3, counted from below; nan where there are fewer changes.

    Other equilibria may differ.
    """
    return _evaluate(lambda: 1508837/1640492, _domain_1)


def oop_all_fold_after_check_bet_75pct():
    """How often OOP's range takes fold after "check bet(75%)".

    Other equilibria may differ.
    """
    return _evaluate(lambda: 84572849/175859849, _domain_1)


def oop_all_call_after_check_bet_75pct():
    """How often OOP's range takes call after "check bet(75%)".

    Other equilibria may differ.
    """
    return _evaluate(lambda: 83613600/175859849, _domain_1)


def oop_all_raise_all_in_after_check_bet_75pct():
    """How often OOP's range takes raise(all-in) after "check bet(75%)".

    Other equilibria may differ.
    """
    return _evaluate(lambda: 7673400/175859849, _domain_1)


def ip_threshold_1_after_check_bet_75pct_raise_all_in():
    """The hand, from 0 to 1, at which IP's action after "check bet(75%) raise(all-in)" makes
    change number 1, counted from below; nan where there are fewer changes.

    Other equilibria may differ.
    """
    return _evaluate(lambda: 146045/175767, _domain_1)


def ip_all_fold_after_check_bet_75pct_raise_all_in():
    """How often IP's range takes fold after "check bet(75%) raise(all-in)".

    Other equilibria may differ.
    """
    return _evaluate(lambda: 12/19, _domain_1)


def ip_all_call_after_check_bet_75pct_raise_all_in():
    """How often IP's range takes call after "check bet(75%) raise(all-in)".

    Other equilibria may differ.
    """
    return _evaluate(lambda: 7/19, _domain_1)


def ip_threshold_1_after_bet_25pct():
    """The hand, from 0 to 1, at which IP's action after "bet(25%)" makes change number 1,
    counted from below; nan where there are fewer changes.

    Other equilibria may differ.
    """
    return _evaluate(lambda: 1/5, _domain_1)


def ip_threshold_2_after_bet_25pct():
    """The hand, from 0 to 1, at which IP's action after "bet(25%)" makes change number 2,
    counted from below; nan where there are fewer changes.

    Other equilibria may differ.
    """
    return _evaluate(lambda: 563834/2050615, _domain_1)


def ip_threshold_3_after_bet_25pct():
    """The hand, from 0 to 1, at which IP's action after "bet(25%)" makes change number 3,
    counted from below; nan where there are fewer changes.

    Other equilibria may differ.
    """
    return _evaluate(lambda: 19943678/22556765, _domain_1)


def ip_all_fold_after_bet_25pct():
    """How often IP's range takes fold after "bet(25%)".

    Other equilibria may differ.
    """
    return _evaluate(lambda: 1/5, _domain_1)


def ip_all_call_after_bet_25pct():
    """How often IP's range takes call after "bet(25%)".

    Other equilibria may differ.
    """
    return _evaluate(lambda: 1963072/3222395, _domain_1)


def ip_all_raise_all_in_after_bet_25pct():
    """How often IP's range takes raise(all-in) after "bet(25%)".

    Other equilibria may differ.
    """
    return _evaluate(lambda: 614844/3222395, _domain_1)


def oop_threshold_1_after_bet_25pct_raise_all_in():
    """The hand, from 0 to 1, at which OOP's action after "bet(25%) raise(all-in)" makes change
    number 1, counted from below; nan where there are fewer changes.

    Other equilibria may differ.
    """
    return _evaluate(lambda: 1989419/2870861, _domain_1)


def oop_all_fold_after_bet_25pct_raise_all_in():
    """How often OOP's range takes fold after "bet(25%) raise(all-in)".

    Other equilibria may differ.
    """
    return _evaluate(lambda: 12/17, _domain_1)


def oop_all_call_after_bet_25pct_raise_all_in():
    """How often OOP's range takes call after "bet(25%) raise(all-in)".

    Other equilibria may differ.
    """
    return _evaluate(lambda: 5/17, _domain_1)


def ip_threshold_1_after_bet_50pct():
    """The hand, from 0 to 1, at which IP's action after "bet(50%)" makes change number 1,
    counted from below; nan where there are fewer changes.

    Other equilibria may differ.
    """
    return _evaluate(lambda: 1/3, _domain_1)


def ip_threshold_2_after_bet_50pct():
    """The hand, from 0 to 1, at which IP's action after "bet(50%)" makes change number 2,
    counted from below; nan where there are fewer changes.

    Other equilibria may differ.
    """
    return _evaluate(lambda: 159638/410123, _domain_1)


def ip_threshold_3_after_bet_50pct():
    """The hand, from 0 to 1, at which IP's action after "bet(50%)" makes change number 3,
    counted from below; nan where there are fewer changes.

    Other equilibria may differ.
    """
    return _evaluate(lambda: 1844242/2050615, _domain_1)


def ip_all_fold_after_bet_50pct():
    """How often IP's range takes fold after "bet(50%)".

    Other equilibria may differ.
    """
    return _evaluate(lambda: 1/3, _domain_1)


def ip_all_call_after_bet_50pct():
    """How often IP's range takes call after "bet(50%)".

    Other equilibria may differ.
    """
    return _evaluate(lambda: 149436/292945, _domain_1)


def ip_all_raise_all_in_after_bet_50pct():
    """How often IP's range takes raise(all-in) after "bet(50%)".

    Other equilibria may differ.
    """
    return _evaluate(lambda: 137582/878835, _domain_1)


def oop_threshold_1_after_bet_50pct_raise_all_in():
    """The hand, from 0 to 1, at which OOP's action after "bet(50%) raise(all-in)" makes change
    number 1, counted from below; nan where there are fewer changes.

    Other equilibria may differ.
    """
    return _evaluate(lambda: 37418/50015, _domain_1)


def oop_all_fold_after_bet_50pct_raise_all_in():
    """How often OOP's range takes fold after "bet(50%) raise(all-in)".

    Other equilibria may differ.
    """
    return _evaluate(lambda: 2/3, _domain_1)


def oop_all_call_after_bet_50pct_raise_all_in():
    """How often OOP's range takes call after "bet(50%) raise(all-in)".

    Other equilibria may differ.
    """
    return _evaluate(lambda: 1/3, _domain_1)


def ip_threshold_1_after_bet_100pct():
    """The hand, from 0 to 1, at which IP's action after "bet(100%)" makes change number 1,
    counted from below; nan where there are fewer changes.

    Other equilibria may differ.
    """
    return _evaluate(lambda: 1/2, _domain_1)


def ip_threshold_2_after_bet_100pct():
    """The hand, from 0 to 1, at which IP's action after "bet(100%)" makes change number 2,
    counted from below; nan where there are fewer changes.

    Other equilibria may differ.
    """
    return _evaluate(lambda: 218227/410123, _domain_1)


def ip_threshold_3_after_bet_100pct():
    """The hand, from 0 to 1, at which IP's action after "bet(100%)" makes change number 3,
    counted from below; nan where there are fewer changes.

    Other equilibria may differ.
    """
    return _evaluate(lambda: 1508837/1640492, _domain_1)


def ip_all_fold_after_bet_100pct():
    """How often IP's range takes fold after "bet(100%)".

    Other equilibria may differ.
    """
    return _evaluate(lambda: 1/2, _domain_1)


def ip_all_call_after_bet_100pct():
    """How often IP's range takes call after "bet(100%)".

    Other equilibria may differ.
    """
    return _evaluate(lambda: 90847/234356, _domain_1)


def ip_all_raise_all_in_after_bet_100pct():
    """How often IP's range takes raise(all-in) after "bet(100%)".

    Other equilibria may differ.
    """
    return _evaluate(lambda: 26331/234356, _domain_1)


def oop_threshold_1_after_bet_100pct_raise_all_in():
    """The hand, from 0 to 1, at which OOP's action after "bet(100%) raise(all-in)" makes
    change number 1, counted from below; nan where there are fewer changes.

    Other equilibria may differ.
    """
    return _evaluate(lambda: 2592893/2870861, _domain_1)


def oop_all_fold_after_bet_100pct_raise_all_in():
    """How often OOP's range takes fold after "bet(100%) raise(all-in)".

    Other equilibria may differ.
    """
    return _evaluate(lambda: 3/5, _domain_1)


def oop_all_call_after_bet_100pct_raise_all_in():
    """How often OOP's range takes call after "bet(100%) raise(all-in)".

    Other equilibria may differ.
    """
    return _evaluate(lambda: 2/5, _domain_1)


# The frequencies by (line, hand, action).
FREQUENCIES = {
    ('', 'all', 'check'): oop_all_check,
    ('', 'all', 'bet(25%)'): oop_all_bet_25pct,
    ('', 'all', 'bet(50%)'): oop_all_bet_50pct,
    ('', 'all', 'bet(100%)'): oop_all_bet_100pct,
    ('check', 'all', 'check'): ip_all_check_after_check,
    ('check', 'all', 'bet(75%)'): ip_all_bet_75pct_after_check,
    ('check bet(75%)', 'all', 'fold'): oop_all_fold_after_check_bet_75pct,
    ('check bet(75%)', 'all', 'call'): oop_all_call_after_check_bet_75pct,
    ('check bet(75%)', 'all', 'raise(all-in)'): oop_all_raise_all_in_after_check_bet_75pct,
    ('check bet(75%) raise(all-in)', 'all', 'fold'): ip_all_fold_after_check_bet_75pct_raise_all_in,
    ('check bet(75%) raise(all-in)', 'all', 'call'): ip_all_call_after_check_bet_75pct_raise_all_in,
    ('bet(25%)', 'all', 'fold'): ip_all_fold_after_bet_25pct,
    ('bet(25%)', 'all', 'call'): ip_all_call_after_bet_25pct,
    ('bet(25%)', 'all', 'raise(all-in)'): ip_all_raise_all_in_after_bet_25pct,
    ('bet(25%) raise(all-in)', 'all', 'fold'): oop_all_fold_after_bet_25pct_raise_all_in,
    ('bet(25%) raise(all-in)', 'all', 'call'): oop_all_call_after_bet_25pct_raise_all_in,
    ('bet(50%)', 'all', 'fold'): ip_all_fold_after_bet_50pct,
    ('bet(50%)', 'all', 'call'): ip_all_call_after_bet_50pct,
    ('bet(50%)', 'all', 'raise(all-in)'): ip_all_raise_all_in_after_bet_50pct,
    ('bet(50%) raise(all-in)', 'all', 'fold'): oop_all_fold_after_bet_50pct_raise_all_in,
    ('bet(50%) raise(all-in)', 'all', 'call'): oop_all_call_after_bet_50pct_raise_all_in,
    ('bet(100%)', 'all', 'fold'): ip_all_fold_after_bet_100pct,
    ('bet(100%)', 'all', 'call'): ip_all_call_after_bet_100pct,
    ('bet(100%)', 'all', 'raise(all-in)'): ip_all_raise_all_in_after_bet_100pct,
    ('bet(100%) raise(all-in)', 'all', 'fold'): oop_all_fold_after_bet_100pct_raise_all_in,
    ('bet(100%) raise(all-in)', 'all', 'call'): oop_all_call_after_bet_100pct_raise_all_in,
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
}
