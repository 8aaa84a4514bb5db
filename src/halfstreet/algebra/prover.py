"""The bridge to z3."""

from sympy.logic.boolalg import Boolean


def may_hold(condition: Boolean) -> bool:
    """False only if no real values satisfy the condition."""
    return bool(condition != False)  # noqa: E712
