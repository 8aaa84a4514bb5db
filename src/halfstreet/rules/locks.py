"""Which hands a lock binds."""

from halfstreet.rules.game import Game
from halfstreet.rules.parts import Lock


def locked_hands(game: Game, lock: Lock) -> list[int]:
    """The places in the locked player's range of the hands that the lock counts."""
    hands = game.player(game.tree.decisions[lock.line].seat).hands
    if lock.hand is None:
        return list(range(len(hands)))
    if game.board:
        from halfstreet.rules.holdem import hand_class

        return [
            k for k, hand in enumerate(hands) if lock.hand in (hand.name, hand_class(hand.name))
        ]
    return [k for k, hand in enumerate(hands) if hand.name == lock.hand]
