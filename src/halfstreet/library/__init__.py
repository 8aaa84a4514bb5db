"""Bundled games, river spots and claims."""

from pathlib import Path

ARTICLES = ("sigma", "wolff")  # the claims that are judged when none are named


def games() -> dict[str, Path]:
    return _files("games")


def spots() -> dict[str, Path]:
    return _files("spots")


def claims() -> dict[str, Path]:
    return _files("claims")


def _files(folder: str) -> dict[str, Path]:
    paths = Path(__file__).with_name(folder).glob("*.toml")
    return dict(sorted((path.stem, path) for path in paths))
