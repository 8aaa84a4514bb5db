"""The rules of a game: ranges, sizes, the betting tree and game files."""
