"""Typeset display in Jupyter, for results that live in layers below the one that renders them."""

import sys
from importlib import import_module
from typing import Generic, TypeVar

Item = TypeVar("Item")


class Displayed:
    def _repr_markdown_(self) -> str | None:
        return import_module("halfstreet.publish.jupyter").typeset(self)

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        # Jupyter would store the whole repr beside the typeset form, where nobody sees it.
        return {"text/plain": f"<{type(self).__name__}>"} if "ipykernel" in sys.modules else {}


class Results(Displayed, tuple[Item, ...], Generic[Item]):
    """A tuple that is displayed as one table."""
