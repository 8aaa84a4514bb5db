"""Blocks as text for a terminal, Markdown, LaTeX and notebooks. Nothing here knows a game."""
