"""A notebook that takes a newcomer from a game's rules to its best size and a checked claim."""

from halfstreet.publish.document import Block, Code, Heading, Notation, Paragraph, Styled
from halfstreet.publish.steps.cells import IMPORTS
from halfstreet.publish.steps.source import game_code
from halfstreet.rules.files import load

_B, _S, _STAR = Notation("b", "b"), Notation("S", "S"), Notation("b^*", "b*")
_CLAIMS = """\
from pathlib import Path
from tempfile import TemporaryDirectory

claims = r'''
game = "akqj-full"

[notation]
'\\alpha(x)' = "x / (1 + x)"
'b^*' = "best(b)"
y = "freq(K, 'bet(all-in)', 'call')"

[[claim]]
id = "13"
says = 'b^* = \\frac{1+S}{2S}'
where = "S >= 1"

[[claim]]
id = "17"
says = 'y = \\frac{1-\\alpha^2(S)}{1+\\alpha^2(S)}'
where = ["S > 1", "b = best(b)"]
expect = "refuted"
'''
with TemporaryDirectory() as folder:
    path = Path(folder, "claims.toml")
    path.write_text(claims)
    verdicts = halfstreet.verify(path)
verdicts[0]"""


def _code(text: str) -> Styled:
    return Styled(text, "code")


def tour_steps() -> list[Block]:
    return [
        Heading("A tour of halfstreet", 1),
        Paragraph(
            "Why does IP seldom bet small on the river? Sigma's article answers with a game of "
            "four cards. We write down its rules, derive the best size, and check two of the "
            "article's formulas."
        ),
        Heading("The rules"),
        Code(
            f"{IMPORTS}\n\ngame = {game_code(load('akqj-full'))}\ngame",
            (
                "The rules are the only input. The stack ",
                _S,
                " is a parameter, and IP chooses ",
                _B,
                ".",
            ),
        ),
        Heading("One equilibrium"),
        Code(
            'halfstreet.solve(game, {"S": 2, "b": "1/2"})',
            (
                "With numbers for both, ",
                _code("solve"),
                " gives an equilibrium in exact fractions.",
            ),
        ),
        Heading("All of them at once"),
        Code(
            "derivation = halfstreet.derive(game)\n"
            "regime = derivation.regimes[0]\n"
            "display(*regime.equations)",
            (
                "A hand mixes two actions only if they are worth the same. ",
                _code("derive"),
                " finds which hands mix, and writes an equation for each. An unknown is a "
                "frequency: x for a bet, c for a call and r for a raise.",
            ),
        ),
        Code("regime", ("Their solution is the strategy, for every stack and size.",)),
        Heading("The best size"),
        Code(
            'S, b = game.symbols["S"], game.symbols["b"]\n'
            "slope = sympy.factor(sympy.diff(regime.ev.ip, b))\n"
            "display(slope, sympy.FiniteSet(*sympy.solve(slope, b)))",
            ("IP's EV is a SymPy formula, so we can differentiate it and find the roots.",),
        ),
        Code(
            "display(*derivation.optimum)",
            (
                "A root may be illegal, or lose to an end of the range. ",
                _code("derive"),
                " has compared them all, and proved which wins.",
            ),
        ),
        Code(
            "import matplotlib.pyplot as plt\nimport numpy\n\n"
            "functions = halfstreet.lambdify(derivation)\n"
            "stacks = numpy.linspace(0.01, 10, 1000)\n"
            "plt.figure(figsize=(6, 3))\n"
            "plt.plot(stacks, functions.best_b(S=stacks))\n"
            'plt.axhline(0.5, color="grey", linestyle=":")\n'
            'plt.gca().set(xlabel="Stack S", ylabel="Best size");',
            (
                _code("lambdify"),
                " turns the formulas into NumPy functions. As the stack grows past the pot, ",
                _STAR,
                " falls towards half the pot, and never reaches it.",
            ),
        ),
        Heading("Checking a claim"),
        Code(
            _CLAIMS,
            (
                "A claims file binds an article's notation to the game, and lists formulas as they "
                "are printed. These are the article's (13) and (17).",
            ),
        ),
        Code(
            "verdicts[1]",
            ("A refuted claim comes with the derived form and an exact counterexample.",),
        ),
        Paragraph(
            _code("halfstreet verify"),
            " does this for the whole article. Each other notebook "
            "here derives one game; change its rules, and run it again.",
        ),
    ]
