"""What else a fair reader may take a statement to say, whether that is more or less."""

from collections.abc import Sequence
from dataclasses import dataclass

from halfstreet.notation import syntax
from halfstreet.notation.explicit import explicit
from halfstreet.notation.syntax import (
    Statement,
    Test,
    conjuncts,
)
from halfstreet.propositions.assertions import asserted, options
from halfstreet.propositions.families import Family
from halfstreet.propositions.proposition import Proposition, proposition
from halfstreet.propositions.rival_readings import rival_readings, rivals_under
from halfstreet.propositions.suppositions import play_beside_action_ev
from halfstreet.propositions.weaker_readings import weaker_readings
from halfstreet.rules.game import Game


@dataclass(frozen=True)
class Sequel:
    """What a statement's sentence may add to it."""

    text: str  # in LaTeX
    longer: Proposition | None = None  # the two together, if that can be read
    #: If it adds a condition, as "only if b > 2" does, that condition under the claim's `where`.
    condition: Proposition | None = None
    #: The condition and the longer statement without a part of `where`, for each part.
    wider: tuple[tuple[Proposition, Proposition], ...] = ()


@dataclass(frozen=True)
class Readings:
    #: What it says if its `premise` is taken as a condition, and not as a claim.
    conditional: Proposition | None = None
    #: The equations in it that may be claims in their own right, each as such a claim.
    asserted: tuple[Proposition, ...] = ()
    #: The parts that each "or" joins, since that word may also mean "in other words".
    options: tuple[tuple[Proposition, ...], ...] = ()
    #: Less that it may say, each with the words that explain the doubt.
    weaker: tuple[tuple[str, Proposition], ...] = ()
    #: Readings that must get the same verdict. The words have places for the two verdicts.
    rivals: tuple[tuple[str, Proposition], ...] = ()
    #: Each condition on play that it or its sentence may suppose, with the statement under that.
    supposed: tuple[tuple[str, Proposition], ...] = ()
    #: If the claim is about some equilibria only, each range of play, with the statement on it.
    families: tuple[tuple[Family, Proposition], ...] = ()
    aside: str = ""  # words beside it, which may be a condition on it
    neighbour: str = ""  # a formula beside it, with which it may be one statement
    unit: str = ""  # such as "pot", if its amounts may be given in that and not in chips
    sequels: tuple[Sequel, ...] = ()

    @property
    def lesser(self) -> tuple[Proposition, ...]:
        """Those that may hold where the statement fails, to be combined with a further doubt."""
        return (*(x for _, x in self.weaker), *filter(None, [self.conditional]))


def other_readings(said: Statement, where: Sequence[Test], game: Game | None) -> Readings:
    """`where` has the statement's own conditions too."""
    premised = (*where, *conjuncts(said.premise or syntax.And()))
    rivals = rivals_under(said.premise, said, where, game) if said.premise else ()
    doubt = "it fails as it stands, but a part of it may be a condition. Put that in `where`"
    return Readings(
        conditional=proposition(said.said, said.iff, premised, game) if said.premise else None,
        asserted=tuple(asserted(said, where, game)),
        options=() if said.iff else tuple(options(said.said, where, game)),
        weaker=(*weaker_readings(said, where, premised, game), *((doubt, x) for x in rivals)),
        rivals=tuple(rival_readings(said, where, game)),
        supposed=tuple(
            (explicit(test), proposition(said.said, said.iff, (*where, test), game))
            for test in play_beside_action_ev(said.said)
        ),
    )
