"""Readers and printers for formulas. Nothing here runs text as Python."""
