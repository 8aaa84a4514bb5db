"""The colours that poker players know from solvers: blue folds, green calls, red bets."""

from halfstreet.rules.tree import Decision

_PASSIVE = {"fold": "#8fbbe0", "check": "#93cf9b", "call": "#93cf9b"}
_SMALLEST, _LARGEST = (253, 208, 162), (222, 84, 72)


def action_colours(decision: Decision) -> dict[str, str]:
    """By action. Larger bets are darker, and black text can be read on every one."""
    amounts = sorted(action.amount for action in decision.actions if action.amount is not None)

    def red(amount: object) -> str:
        depth = amounts.index(amount) / (len(amounts) - 1) if len(amounts) > 1 else 0.8
        ends = zip(_SMALLEST, _LARGEST, strict=True)
        return "#" + "".join(f"{round(low + depth * (high - low)):02x}" for low, high in ends)

    return {a.name: _PASSIVE.get(a.kind) or red(a.amount) for a in decision.actions}
