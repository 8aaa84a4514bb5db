"""Real hold'em rivers, solved in floating point to a stated exploitability."""

from halfstreet.river.solve import RiverSolution, solve_spot

__all__ = ["RiverSolution", "solve_spot"]
