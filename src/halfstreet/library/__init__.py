"""Bundled games and claims."""
