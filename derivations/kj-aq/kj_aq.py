"""Full-street KJ against AQ: numeric functions, derived from its rules by halfstreet.

IP holds the nuts with share q and may bet or raise all in; OOP chooses its lead.

Arguments go by keyword, and must satisfy S > 0 and 0 < b <= S and 0 < q < 1.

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
    "best_b",
    "oop_K_check",
    "oop_K_bet_b",
    "oop_J_check",
    "oop_J_bet_b",
    "ip_A_check_after_check",
    "ip_A_bet_all_in_after_check",
    "ip_Q_check_after_check",
    "ip_Q_bet_all_in_after_check",
    "oop_K_fold_after_check_bet_all_in",
    "oop_K_call_after_check_bet_all_in",
    "oop_J_fold_after_check_bet_all_in",
    "oop_J_call_after_check_bet_all_in",
    "ip_A_fold_after_bet_b",
    "ip_A_call_after_bet_b",
    "ip_A_raise_all_in_after_bet_b",
    "ip_Q_fold_after_bet_b",
    "ip_Q_call_after_bet_b",
    "ip_Q_raise_all_in_after_bet_b",
    "oop_K_fold_after_bet_b_raise_all_in",
    "oop_K_call_after_bet_b_raise_all_in",
    "oop_J_fold_after_bet_b_raise_all_in",
    "oop_J_call_after_bet_b_raise_all_in",
]


def ev_oop(*, S, q, b=None):
    """OOP's share of the starting pot, in chips."""
    if b is not None:
        return _evaluate(
            _Cases(
                (_where_1, lambda S, q, b: (1 + 2*b)*(1 - q - b*q - 2*S*q - 2*S*b*q + b + S)/(2*(1 + b)*(1 + b + S))),
                (_where_2, lambda S, q, b: (1 - q - 2*S*q + S)/(2*(1 + S))),
                (_where_3, lambda S, q, b: 0),
            ),
            _domain_1, S=S, q=q, b=b,
        )
    return _evaluate(
        _Cases(
            (_where_4, lambda S, q: (1 - _np.sqrt(q))**2*(1 + 2*S)/(2*S)),
            (_where_5, lambda S, q: (1 + 2*S)*(1 - q - S*q)/(2*(1 + S))),
            (_where_6, lambda S, q: (1 - q - 2*S*q + S)/(2*(1 + S))),
            (_where_7, lambda S, q: 0),
        ),
        _domain_2, S=S, q=q,
    )


def ev_ip(*, S, q, b=None):
    """IP's share of the starting pot, in chips."""
    if b is not None:
        return _evaluate(
            _Cases(
                (_where_1, lambda S, q, b: (1 + q + b + S + 3*b*q + 2*S*q + 2*b**2*q + 6*S*b*q + 4*S*b**2*q)/(2*(1 + b)*(1 + b + S))),
                (_where_2, lambda S, q, b: (1 + q + S + 2*S*q)/(2*(1 + S))),
                (_where_3, lambda S, q, b: 1),
            ),
            _domain_1, S=S, q=q, b=b,
        )
    return _evaluate(
        _Cases(
            (_where_4, lambda S, q: -(1 + q + 2*S*q)/(2*S) + _np.sqrt(q)*(1 + 2*S)/S),
            (_where_5, lambda S, q: (1 + q + 3*S*q + 2*S**2*q)/(2*(1 + S))),
            (_where_6, lambda S, q: (1 + q + S + 2*S*q)/(2*(1 + S))),
            (_where_7, lambda S, q: 1),
        ),
        _domain_2, S=S, q=q,
    )


def best_b(*, S, q):
    """The best b: inf where larger is always better, and nan where it is best left unused."""
    return _evaluate(
        _Cases(
            (_where_4, lambda S, q: -(1 - _np.sqrt(q) - 2*S*_np.sqrt(q) + S)/(1 - _np.sqrt(q) - 2*S*_np.sqrt(q))),
            (_where_5, lambda S, q: S),
            (_where_6, lambda S, q: _np.nan),
            (_where_7, lambda S, q: _np.nan),
        ),
        _domain_2, S=S, q=q,
    )


def oop_K_check(*, S, q, b=None):
    """How often OOP's K takes check at the start."""
    if b is not None:
        return _evaluate(
            _Cases(
                (_where_1, lambda S, q, b: 0),
                (_where_2, lambda S, q, b: 1),
                (_where_3, lambda S, q, b: 1),
            ),
            _domain_1, S=S, q=q, b=b,
        )
    return _evaluate(
        _Cases(
            (_where_4, _Sized(_cases_1, lambda S, q: (S, q, -(1 - _np.sqrt(q) - 2*S*_np.sqrt(q) + S)/(1 - _np.sqrt(q) - 2*S*_np.sqrt(q))))),
            (_where_5, _Sized(_cases_1, lambda S, q: (S, q, S))),
            (_where_6, lambda S, q: 1),
            (_where_7, lambda S, q: 1),
        ),
        _domain_2, S=S, q=q,
    )


def oop_K_bet_b(*, S, q, b=None):
    """How often OOP's K takes bet(b) at the start."""
    if b is not None:
        return _evaluate(
            _Cases(
                (_where_1, lambda S, q, b: 1),
                (_where_2, lambda S, q, b: 0),
                (_where_3, lambda S, q, b: 0),
            ),
            _domain_1, S=S, q=q, b=b,
        )
    return _evaluate(
        _Cases(
            (_where_4, _Sized(_cases_2, lambda S, q: (S, q, -(1 - _np.sqrt(q) - 2*S*_np.sqrt(q) + S)/(1 - _np.sqrt(q) - 2*S*_np.sqrt(q))))),
            (_where_5, _Sized(_cases_2, lambda S, q: (S, q, S))),
            (_where_6, lambda S, q: 0),
            (_where_7, lambda S, q: 0),
        ),
        _domain_2, S=S, q=q,
    )


def oop_J_check(*, S, q, b=None):
    """How often OOP's J takes check at the start."""
    if b is not None:
        return _evaluate(
            _Cases(
                (_where_1, lambda S, q, b: 1/(1 + b)),
                (_where_2, lambda S, q, b: 1),
                (_where_3, lambda S, q, b: 1),
            ),
            _domain_1, S=S, q=q, b=b,
        )
    return _evaluate(
        _Cases(
            (_where_4, _Sized(_cases_3, lambda S, q: (S, q, -(1 - _np.sqrt(q) - 2*S*_np.sqrt(q) + S)/(1 - _np.sqrt(q) - 2*S*_np.sqrt(q))))),
            (_where_5, _Sized(_cases_3, lambda S, q: (S, q, S))),
            (_where_6, lambda S, q: 1),
            (_where_7, lambda S, q: 1),
        ),
        _domain_2, S=S, q=q,
    )


def oop_J_bet_b(*, S, q, b=None):
    """How often OOP's J takes bet(b) at the start."""
    if b is not None:
        return _evaluate(
            _Cases(
                (_where_1, lambda S, q, b: b/(1 + b)),
                (_where_2, lambda S, q, b: 0),
                (_where_3, lambda S, q, b: 0),
            ),
            _domain_1, S=S, q=q, b=b,
        )
    return _evaluate(
        _Cases(
            (_where_4, _Sized(_cases_4, lambda S, q: (S, q, -(1 - _np.sqrt(q) - 2*S*_np.sqrt(q) + S)/(1 - _np.sqrt(q) - 2*S*_np.sqrt(q))))),
            (_where_5, _Sized(_cases_4, lambda S, q: (S, q, S))),
            (_where_6, lambda S, q: 0),
            (_where_7, lambda S, q: 0),
        ),
        _domain_2, S=S, q=q,
    )


def ip_A_check_after_check(*, S, q, b=None):
    """How often IP's A takes check after "check".

    Not unique in some regimes: this is its value in one equilibrium of many.
    """
    if b is not None:
        return _evaluate(lambda S, q, b: 0, _domain_1, S=S, q=q, b=b)
    return _evaluate(lambda S, q: 0, _domain_2, S=S, q=q)


def ip_A_bet_all_in_after_check(*, S, q, b=None):
    """How often IP's A takes bet(all-in) after "check".

    Not unique in some regimes: this is its value in one equilibrium of many.
    """
    if b is not None:
        return _evaluate(lambda S, q, b: 1, _domain_1, S=S, q=q, b=b)
    return _evaluate(lambda S, q: 1, _domain_2, S=S, q=q)


def ip_Q_check_after_check(*, S, q, b=None):
    """How often IP's Q takes check after "check".

    Not unique in some regimes: this is its value in one equilibrium of many.
    """
    if b is not None:
        return _evaluate(
            _Cases(
                (_where_1, lambda S, q, b: (-b + S + b*q + S*b + S**2 + b**2*q + S*b*q + S*b**2 + S**2*b + 2*S*b**2*q - b**2 - S*q - 2*S**2*q - 2*S**2*b*q)/(S*(1 - q)*(1 + b)*(1 + b + S))),
                (_where_2, lambda S, q, b: (1 - q - 2*S*q + S)/((1 - q)*(1 + S))),
                (_where_3, lambda S, q, b: 0),
            ),
            _domain_1, S=S, q=q, b=b,
        )
    return _evaluate(
        _Cases(
            (_where_4, _Sized(_cases_5, lambda S, q: (S, q, -(1 - _np.sqrt(q) - 2*S*_np.sqrt(q) + S)/(1 - _np.sqrt(q) - 2*S*_np.sqrt(q))))),
            (_where_5, _Sized(_cases_5, lambda S, q: (S, q, S))),
            (_where_6, _cases_6),
            (_where_7, _cases_6),
        ),
        _domain_2, S=S, q=q,
    )


def ip_Q_bet_all_in_after_check(*, S, q, b=None):
    """How often IP's Q takes bet(all-in) after "check".

    Not unique in some regimes: this is its value in one equilibrium of many.
    """
    if b is not None:
        return _evaluate(
            _Cases(
                (_where_1, lambda S, q, b: (b - b*q - b**2*q - 3*S*b*q - 3*S*b**2*q + b**2 + S*b + S**2*q + S**2*b*q)/(S*(1 - q)*(1 + b)*(1 + b + S))),
                (_where_2, lambda S, q, b: S*q/((1 - q)*(1 + S))),
                (_where_3, lambda S, q, b: 1),
            ),
            _domain_1, S=S, q=q, b=b,
        )
    return _evaluate(
        _Cases(
            (_where_4, _Sized(_cases_7, lambda S, q: (S, q, -(1 - _np.sqrt(q) - 2*S*_np.sqrt(q) + S)/(1 - _np.sqrt(q) - 2*S*_np.sqrt(q))))),
            (_where_5, _Sized(_cases_7, lambda S, q: (S, q, S))),
            (_where_6, _cases_8),
            (_where_7, _cases_8),
        ),
        _domain_2, S=S, q=q,
    )


def oop_K_fold_after_check_bet_all_in(*, S, q, b=None):
    """How often OOP's K takes fold after "check bet(all-in)"."""
    if b is not None:
        return _evaluate(
            _Cases(
                (_where_1, lambda S, q, b: 0),
                (_where_2, lambda S, q, b: S/(1 + S)),
                (_where_3, lambda S, q, b: 1),
            ),
            _domain_1, S=S, q=q, b=b,
        )
    return _evaluate(
        _Cases(
            (_where_4, _Sized(_cases_9, lambda S, q: (S, q, -(1 - _np.sqrt(q) - 2*S*_np.sqrt(q) + S)/(1 - _np.sqrt(q) - 2*S*_np.sqrt(q))))),
            (_where_5, _Sized(_cases_9, lambda S, q: (S, q, S))),
            (_where_6, _cases_10),
            (_where_7, _cases_10),
        ),
        _domain_2, S=S, q=q,
    )


def oop_K_call_after_check_bet_all_in(*, S, q, b=None):
    """How often OOP's K takes call after "check bet(all-in)"."""
    if b is not None:
        return _evaluate(
            _Cases(
                (_where_1, lambda S, q, b: 1),
                (_where_2, lambda S, q, b: 1/(1 + S)),
                (_where_3, lambda S, q, b: 0),
            ),
            _domain_1, S=S, q=q, b=b,
        )
    return _evaluate(
        _Cases(
            (_where_4, _Sized(_cases_11, lambda S, q: (S, q, -(1 - _np.sqrt(q) - 2*S*_np.sqrt(q) + S)/(1 - _np.sqrt(q) - 2*S*_np.sqrt(q))))),
            (_where_5, _Sized(_cases_11, lambda S, q: (S, q, S))),
            (_where_6, _cases_12),
            (_where_7, _cases_12),
        ),
        _domain_2, S=S, q=q,
    )


def oop_J_fold_after_check_bet_all_in(*, S, q, b=None):
    """How often OOP's J takes fold after "check bet(all-in)"."""
    if b is not None:
        return _evaluate(lambda S, q, b: 1, _domain_1, S=S, q=q, b=b)
    return _evaluate(lambda S, q: 1, _domain_2, S=S, q=q)


def oop_J_call_after_check_bet_all_in(*, S, q, b=None):
    """How often OOP's J takes call after "check bet(all-in)"."""
    if b is not None:
        return _evaluate(lambda S, q, b: 0, _domain_1, S=S, q=q, b=b)
    return _evaluate(lambda S, q: 0, _domain_2, S=S, q=q)


def ip_A_fold_after_bet_b(*, S, q, b=None):
    """How often IP's A takes fold after "bet(b)".

    Not unique in some regimes: this is its value in one equilibrium of many.
    """
    if b is not None:
        return _evaluate(lambda S, q, b: 0, _domain_1, S=S, q=q, b=b)
    return _evaluate(
        _Cases(
            (_where_4, lambda S, q: 0),
            (_where_5, lambda S, q: 0),
            (_where_6, lambda S, q: _np.nan),
            (_where_7, lambda S, q: _np.nan),
        ),
        _domain_2, S=S, q=q,
    )


def ip_A_call_after_bet_b(*, S, q, b=None):
    """How often IP's A takes call after "bet(b)".

    Not unique in some regimes: this is its value in one equilibrium of many.
    """
    if b is not None:
        return _evaluate(lambda S, q, b: 0, _domain_1, S=S, q=q, b=b)
    return _evaluate(
        _Cases(
            (_where_4, lambda S, q: 0),
            (_where_5, lambda S, q: 0),
            (_where_6, lambda S, q: _np.nan),
            (_where_7, lambda S, q: _np.nan),
        ),
        _domain_2, S=S, q=q,
    )


def ip_A_raise_all_in_after_bet_b(*, S, q, b=None):
    """How often IP's A takes raise(all-in) after "bet(b)".

    Not unique in some regimes: this is its value in one equilibrium of many.
    """
    if b is not None:
        return _evaluate(lambda S, q, b: 1, _domain_1, S=S, q=q, b=b)
    return _evaluate(
        _Cases(
            (_where_4, lambda S, q: 1),
            (_where_5, lambda S, q: 1),
            (_where_6, lambda S, q: _np.nan),
            (_where_7, lambda S, q: _np.nan),
        ),
        _domain_2, S=S, q=q,
    )


def ip_Q_fold_after_bet_b(*, S, q, b=None):
    """How often IP's Q takes fold after "bet(b)".

    Not unique in some regimes: this is its value in one equilibrium of many.
    """
    if b is not None:
        return _evaluate(
            _Cases(
                (_where_1, lambda S, q, b: b/((1 - q)*(1 + b))),
                (_where_2, _cases_13),
                (_where_3, _cases_14),
            ),
            _domain_1, S=S, q=q, b=b,
        )
    return _evaluate(
        _Cases(
            (_where_4, _Sized(_cases_15, lambda S, q: (S, q, -(1 - _np.sqrt(q) - 2*S*_np.sqrt(q) + S)/(1 - _np.sqrt(q) - 2*S*_np.sqrt(q))))),
            (_where_5, _Sized(_cases_15, lambda S, q: (S, q, S))),
            (_where_6, lambda S, q: _np.nan),
            (_where_7, lambda S, q: _np.nan),
        ),
        _domain_2, S=S, q=q,
    )


def ip_Q_call_after_bet_b(*, S, q, b=None):
    """How often IP's Q takes call after "bet(b)".

    Not unique in some regimes: this is its value in one equilibrium of many.
    """
    if b is not None:
        return _evaluate(
            _Cases(
                (_where_1, lambda S, q, b: (1 - q - b*q - 2*S*q - 2*S*b*q + b + S)/((1 - q)*(1 + b)*(1 + b + S))),
                (_where_2, _cases_16),
                (_where_3, lambda S, q, b: 0),
            ),
            _domain_1, S=S, q=q, b=b,
        )
    return _evaluate(
        _Cases(
            (_where_4, _Sized(_cases_17, lambda S, q: (S, q, -(1 - _np.sqrt(q) - 2*S*_np.sqrt(q) + S)/(1 - _np.sqrt(q) - 2*S*_np.sqrt(q))))),
            (_where_5, _Sized(_cases_17, lambda S, q: (S, q, S))),
            (_where_6, lambda S, q: _np.nan),
            (_where_7, lambda S, q: _np.nan),
        ),
        _domain_2, S=S, q=q,
    )


def ip_Q_raise_all_in_after_bet_b(*, S, q, b=None):
    """How often IP's Q takes raise(all-in) after "bet(b)".

    Not unique in some regimes: this is its value in one equilibrium of many.
    """
    if b is not None:
        return _evaluate(
            _Cases(
                (_where_1, lambda S, q, b: q*(-b + S)/((1 - q)*(1 + b + S))),
                (_where_2, _cases_18),
                (_where_3, _cases_19),
            ),
            _domain_1, S=S, q=q, b=b,
        )
    return _evaluate(
        _Cases(
            (_where_4, _Sized(_cases_20, lambda S, q: (S, q, -(1 - _np.sqrt(q) - 2*S*_np.sqrt(q) + S)/(1 - _np.sqrt(q) - 2*S*_np.sqrt(q))))),
            (_where_5, _Sized(_cases_20, lambda S, q: (S, q, S))),
            (_where_6, lambda S, q: _np.nan),
            (_where_7, lambda S, q: _np.nan),
        ),
        _domain_2, S=S, q=q,
    )


def oop_K_fold_after_bet_b_raise_all_in(*, S, q, b=None):
    """How often OOP's K takes fold after "bet(b) raise(all-in)"."""
    if b is not None:
        return _evaluate(
            _Cases(
                (_where_1, lambda S, q, b: (-b + S)/(1 + b + S)),
                (_where_2, lambda S, q, b: 1),
                (_where_3, lambda S, q, b: 1),
            ),
            _domain_1, S=S, q=q, b=b,
        )
    return _evaluate(
        _Cases(
            (_where_4, _Sized(_cases_21, lambda S, q: (S, q, -(1 - _np.sqrt(q) - 2*S*_np.sqrt(q) + S)/(1 - _np.sqrt(q) - 2*S*_np.sqrt(q))))),
            (_where_5, _Sized(_cases_21, lambda S, q: (S, q, S))),
            (_where_6, lambda S, q: _np.nan),
            (_where_7, lambda S, q: _np.nan),
        ),
        _domain_2, S=S, q=q,
    )


def oop_K_call_after_bet_b_raise_all_in(*, S, q, b=None):
    """How often OOP's K takes call after "bet(b) raise(all-in)"."""
    if b is not None:
        return _evaluate(
            _Cases(
                (_where_1, lambda S, q, b: (1 + 2*b)/(1 + b + S)),
                (_where_2, lambda S, q, b: 0),
                (_where_3, lambda S, q, b: 0),
            ),
            _domain_1, S=S, q=q, b=b,
        )
    return _evaluate(
        _Cases(
            (_where_4, _Sized(_cases_22, lambda S, q: (S, q, -(1 - _np.sqrt(q) - 2*S*_np.sqrt(q) + S)/(1 - _np.sqrt(q) - 2*S*_np.sqrt(q))))),
            (_where_5, _Sized(_cases_22, lambda S, q: (S, q, S))),
            (_where_6, lambda S, q: _np.nan),
            (_where_7, lambda S, q: _np.nan),
        ),
        _domain_2, S=S, q=q,
    )


def oop_J_fold_after_bet_b_raise_all_in(*, S, q, b=None):
    """How often OOP's J takes fold after "bet(b) raise(all-in)"."""
    if b is not None:
        return _evaluate(lambda S, q, b: 1, _domain_1, S=S, q=q, b=b)
    return _evaluate(
        _Cases(
            (_where_4, lambda S, q: 1),
            (_where_5, lambda S, q: 1),
            (_where_6, lambda S, q: _np.nan),
            (_where_7, lambda S, q: _np.nan),
        ),
        _domain_2, S=S, q=q,
    )


def oop_J_call_after_bet_b_raise_all_in(*, S, q, b=None):
    """How often OOP's J takes call after "bet(b) raise(all-in)"."""
    if b is not None:
        return _evaluate(lambda S, q, b: 0, _domain_1, S=S, q=q, b=b)
    return _evaluate(
        _Cases(
            (_where_4, lambda S, q: 0),
            (_where_5, lambda S, q: 0),
            (_where_6, lambda S, q: _np.nan),
            (_where_7, lambda S, q: _np.nan),
        ),
        _domain_2, S=S, q=q,
    )


# The frequencies by (line, hand, action).
FREQUENCIES = {
    ('', 'K', 'check'): oop_K_check,
    ('', 'K', 'bet(b)'): oop_K_bet_b,
    ('', 'J', 'check'): oop_J_check,
    ('', 'J', 'bet(b)'): oop_J_bet_b,
    ('check', 'A', 'check'): ip_A_check_after_check,
    ('check', 'A', 'bet(all-in)'): ip_A_bet_all_in_after_check,
    ('check', 'Q', 'check'): ip_Q_check_after_check,
    ('check', 'Q', 'bet(all-in)'): ip_Q_bet_all_in_after_check,
    ('check bet(all-in)', 'K', 'fold'): oop_K_fold_after_check_bet_all_in,
    ('check bet(all-in)', 'K', 'call'): oop_K_call_after_check_bet_all_in,
    ('check bet(all-in)', 'J', 'fold'): oop_J_fold_after_check_bet_all_in,
    ('check bet(all-in)', 'J', 'call'): oop_J_call_after_check_bet_all_in,
    ('bet(b)', 'A', 'fold'): ip_A_fold_after_bet_b,
    ('bet(b)', 'A', 'call'): ip_A_call_after_bet_b,
    ('bet(b)', 'A', 'raise(all-in)'): ip_A_raise_all_in_after_bet_b,
    ('bet(b)', 'Q', 'fold'): ip_Q_fold_after_bet_b,
    ('bet(b)', 'Q', 'call'): ip_Q_call_after_bet_b,
    ('bet(b)', 'Q', 'raise(all-in)'): ip_Q_raise_all_in_after_bet_b,
    ('bet(b) raise(all-in)', 'K', 'fold'): oop_K_fold_after_bet_b_raise_all_in,
    ('bet(b) raise(all-in)', 'K', 'call'): oop_K_call_after_bet_b_raise_all_in,
    ('bet(b) raise(all-in)', 'J', 'fold'): oop_J_fold_after_bet_b_raise_all_in,
    ('bet(b) raise(all-in)', 'J', 'call'): oop_J_call_after_bet_b_raise_all_in,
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
    'q > 0': lambda _slack, S, q, b: 0 < q,
    'S > 0': lambda _slack, S, q, b: S > 0,
    'b <= S': lambda _slack, S, q, b: b <= S,
    'b > 0': lambda _slack, S, q, b: b > 0,
    'q < 1': lambda _slack, S, q, b: q < 1,
}
_where_1 = lambda _slack, S, q, b: q <= _loose((1 + S)*(1 + b + S)/((1 + 2*S)**2*(1 + b)), _slack)
_where_2 = lambda _slack, S, q, b: (q <= _loose((1 + S)/(1 + 2*S), _slack)) & (q >= _loose((1 + S)*(1 + b + S)/((1 + 2*S)**2*(1 + b)), -_slack))
_where_3 = lambda _slack, S, q, b: q >= _loose((1 + S)/(1 + 2*S), -_slack)
_domain_2 = {
    'q > 0': lambda _slack, S, q: 0 < q,
    'S > 0': lambda _slack, S, q: S > 0,
    'q < 1': lambda _slack, S, q: q < 1,
}
_where_4 = lambda _slack, S, q: (q >= _loose(1/(1 + S)**2, -_slack)) & (q < _loose((1 + S)**2/(1 + 2*S)**2, -_slack))
_where_5 = lambda _slack, S, q: q < _loose(1/(1 + S)**2, -_slack)
_where_6 = lambda _slack, S, q: (q <= _loose((1 + S)/(1 + 2*S), _slack)) & (q >= _loose((1 + S)**2/(1 + 2*S)**2, -_slack))
_where_7 = lambda _slack, S, q: q > _loose((1 + S)/(1 + 2*S), _slack)
_cases_1 = _Cases(
    (_where_1, lambda S, q, b: 0),
    (_where_2, lambda S, q, b: 1),
    (_where_3, lambda S, q, b: 1),
)
_cases_2 = _Cases(
    (_where_1, lambda S, q, b: 1),
    (_where_2, lambda S, q, b: 0),
    (_where_3, lambda S, q, b: 0),
)
_cases_3 = _Cases(
    (_where_1, lambda S, q, b: 1/(1 + b)),
    (_where_2, lambda S, q, b: 1),
    (_where_3, lambda S, q, b: 1),
)
_cases_4 = _Cases(
    (_where_1, lambda S, q, b: b/(1 + b)),
    (_where_2, lambda S, q, b: 0),
    (_where_3, lambda S, q, b: 0),
)
_cases_5 = _Cases(
    (_where_1, lambda S, q, b: (-b + S + b*q + S*b + S**2 + b**2*q + S*b*q + S*b**2 + S**2*b + 2*S*b**2*q - b**2 - S*q - 2*S**2*q - 2*S**2*b*q)/(S*(1 - q)*(1 + b)*(1 + b + S))),
    (_where_2, lambda S, q, b: (1 - q - 2*S*q + S)/((1 - q)*(1 + S))),
    (_where_3, lambda S, q, b: 0),
)
_where_8 = lambda _slack, S, q: q <= _loose((1 + S)/(1 + 2*S), _slack)
_where_9 = lambda _slack, S, q: q >= _loose((1 + S)/(1 + 2*S), -_slack)
_cases_6 = _Cases(
    (_where_8, lambda S, q: (1 - q - 2*S*q + S)/((1 - q)*(1 + S))),
    (_where_9, lambda S, q: 0),
)
_cases_7 = _Cases(
    (_where_1, lambda S, q, b: (b - b*q - b**2*q - 3*S*b*q - 3*S*b**2*q + b**2 + S*b + S**2*q + S**2*b*q)/(S*(1 - q)*(1 + b)*(1 + b + S))),
    (_where_2, lambda S, q, b: S*q/((1 - q)*(1 + S))),
    (_where_3, lambda S, q, b: 1),
)
_cases_8 = _Cases(
    (_where_8, lambda S, q: S*q/((1 - q)*(1 + S))),
    (_where_9, lambda S, q: 1),
)
_cases_9 = _Cases(
    (_where_1, lambda S, q, b: 0),
    (_where_2, lambda S, q, b: S/(1 + S)),
    (_where_3, lambda S, q, b: 1),
)
_cases_10 = _Cases(
    (_where_8, lambda S, q: S/(1 + S)),
    (_where_9, lambda S, q: 1),
)
_cases_11 = _Cases(
    (_where_1, lambda S, q, b: 1),
    (_where_2, lambda S, q, b: 1/(1 + S)),
    (_where_3, lambda S, q, b: 0),
)
_cases_12 = _Cases(
    (_where_8, lambda S, q: 1/(1 + S)),
    (_where_9, lambda S, q: 0),
)
_where_10 = lambda _slack, S, q, b: ((S > b) | (q <= _loose(1/(1 + b), _slack))) & ((S > b) | (q >= _loose((1 + S)/((1 + 2*S)*(1 + b)), -_slack))) & ((q <= _loose(1/(1 + b), _slack)) | (q <= _loose((1 + S)/((1 + 2*S)*(1 + b)), _slack))) & ((q >= _loose((1 + S)/((1 + 2*S)*(1 + b)), -_slack)) | (q <= _loose((1 + S)/((1 + 2*S)*(1 + b)), _slack)))
_where_11 = lambda _slack, S, q, b: _np.True_
_cases_13 = _Cases(
    (_where_10, lambda S, q, b: b/((1 - q)*(1 + b))),
    (_where_11, lambda S, q, b: (1 - q - 2*S*q + S)/((1 - q)*(1 + S))),
)
_where_12 = lambda _slack, S, q, b: q <= _loose(1/(1 + b), _slack)
_cases_14 = _Cases(
    (_where_12, lambda S, q, b: b/((1 - q)*(1 + b))),
    (_where_11, lambda S, q, b: 0),
)
_cases_15 = _Cases(
    (_where_1, lambda S, q, b: b/((1 - q)*(1 + b))),
    (_where_2, _cases_13),
    (_where_3, _cases_14),
)
_where_13 = lambda _slack, S, q, b: (q <= _loose(1/(1 + b), _slack)) & (q >= _loose((1 + S)/((1 + 2*S)*(1 + b)), -_slack))
_where_14 = lambda _slack, S, q, b: (S > b) & (q <= _loose((1 + S)/((1 + 2*S)*(1 + b)), _slack))
_cases_16 = _Cases(
    (_where_13, lambda S, q, b: 0),
    (_where_14, lambda S, q, b: -S*(-1 + q + b*q + 2*S*q + 2*S*b*q - S)/((1 - q)*(1 + S)*(-b + S)*(1 + b))),
    (_where_11, lambda S, q, b: 0),
)
_cases_17 = _Cases(
    (_where_1, lambda S, q, b: (1 - q - b*q - 2*S*q - 2*S*b*q + b + S)/((1 - q)*(1 + b)*(1 + b + S))),
    (_where_2, _cases_16),
    (_where_3, lambda S, q, b: 0),
)
_cases_18 = _Cases(
    (_where_13, lambda S, q, b: (1 - q - b*q)/((1 - q)*(1 + b))),
    (_where_14, lambda S, q, b: (-b + b*q + b**2*q + S*b*q + S**2*q + S*b**2*q + S**2*b*q - S*b)/((1 - q)*(1 + S)*(-b + S)*(1 + b))),
    (_where_11, lambda S, q, b: S*q/((1 - q)*(1 + S))),
)
_cases_19 = _Cases(
    (_where_12, lambda S, q, b: (1 - q - b*q)/((1 - q)*(1 + b))),
    (_where_11, lambda S, q, b: 1),
)
_cases_20 = _Cases(
    (_where_1, lambda S, q, b: q*(-b + S)/((1 - q)*(1 + b + S))),
    (_where_2, _cases_18),
    (_where_3, _cases_19),
)
_cases_21 = _Cases(
    (_where_1, lambda S, q, b: (-b + S)/(1 + b + S)),
    (_where_2, lambda S, q, b: 1),
    (_where_3, lambda S, q, b: 1),
)
_cases_22 = _Cases(
    (_where_1, lambda S, q, b: (1 + 2*b)/(1 + b + S)),
    (_where_2, lambda S, q, b: 0),
    (_where_3, lambda S, q, b: 0),
)
