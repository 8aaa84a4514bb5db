"""Find the formulas of an article in LaTeX or Markdown, with the numbers that it prints."""

import re
from pathlib import Path

from halfstreet.article.formulas import Article, Equation
from halfstreet.article.latex import read_latex
from halfstreet.article.markdown import read_markdown
from halfstreet.rules.document import read_text

__all__ = ["Article", "Equation", "read_article"]

_OPENS_AS_LATEX = re.compile(r"(?:\s|%.*\n)*+\\documentclass\b")


def read_article(path: Path) -> Article:
    """Read a LaTeX file with the files that it includes. Any other file is read as Markdown."""
    is_latex = path.suffix.lower() in (".tex", ".ltx", ".latex")
    if is_latex or _OPENS_AS_LATEX.match(text := read_text(path)):
        return read_latex(path)
    return read_markdown(path, text)
