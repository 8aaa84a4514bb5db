"""Derive, prove and check the formulas of poker toy games from their rules alone."""
