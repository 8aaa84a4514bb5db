"""OpenSpiel's sequence-form LP, which shares no code with halfstreet's solvers."""

from halfstreet.publish.efg import efg


def openspiel_value(game) -> float:
    """OOP's EV in a game with numbers for all its symbols, good to about 1e-6."""
    return efg_value(efg(game)) + float(game.pot) / 2


def efg_value(text: str) -> float:
    import pyspiel
    from open_spiel.python.algorithms.sequence_form_lp import solve_zero_sum_game

    return float(solve_zero_sum_game(pyspiel.load_efg_game(text))[0])
