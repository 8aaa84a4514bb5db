"""Amounts are in chips. A page that may give them in pots gets no verdict."""

import re

import pytest

import halfstreet

POLAR = 'oop.range = ["K"]\nip.range = {A = 1, Q = 9}\n'
GAMES = {
    "two": 'pot = 2\nstack = 4\nchoose = ["B"]\nip.bets = ["B"]\n',
    "any pot": 'pot = "P"\nassume = ["P > 0", "B > 0"]\nip.bets = ["B"]\n',
    "any size": 'pot = 2\nstack = 4\nip.bets = "any"\n',
    "blinds": 'blinds = {oop = 2, ip = 1}\nstack = 4\nip.raises = ["all-in"]\n',
    "shares": 'pot = 2\nstack = 4\nchoose = ["B"]\nip.bets = ["B pot"]\n',
    "river": 'stack = 4\nstreets = 2\nchoose = ["B"]\nip.bets = [[1], ["B"]]\n',
    "turn": 'stack = 4\nstreets = 2\nchoose = ["B"]\nip.bets = [["B"], ["all-in"]]\n',
}
NOTATION = """[notation]
V = "ev(ip)"
"B^*" = "best(B)"
c = "freq(K, 'check bet', 'call')"
"k(B)" = "freq(K, 'check bet', 'call')"
"r(x)" = "freq(K, 'check bet(x)', 'call')"
"m(B)" = "2/(2 + B)"
n = "2/(2 + B)"
"g(x)" = "P/(P + x)"
"""


@pytest.fixture
def verdict(tmp_path):
    def go(game, text, where):
        (tmp_path / "game.toml").write_text(GAMES[game] + POLAR)
        (tmp_path / "page.md").write_text(f"Now look. {text}")
        nth = len(re.findall(r"\$+", text)) // 2
        (tmp_path / "claims.toml").write_text(
            f'game = "game.toml"\narticle = "page.md"\n{NOTATION}'
            f'[[claim]]\nid = "it"\nafter = "Now look"\nnth = {nth}\nequilibria = "some"\n'
            + (f'where = "{where}"' if where else "")
        )
        return next(iter(halfstreet.verify(str(tmp_path / "claims.toml"))))

    return go


@pytest.mark.parametrize(
    ("game", "text", "where"),
    [
        ("two", r"$V > 15\% \iff B > 2$", ""),
        ("two", r"$V > 30\% \iff B > 2$", ""),
        ("two", r"$B^* \approx 400\%$", ""),
        ("two", r"$B = 400\%$", "B = best(B)"),
        ("two", "As a fraction of the pot, $B = 2$.", "B = best(B)"),
        ("two", "In pots, $B = 4$.", "B = best(B)"),
        ("two", "As a share of the stack, $B^* = 1$.", ""),
        ("two", "So $B^* = 2$ PSB.", ""),
        ("two", "With a pot of 2, IP wins $V = 3/20$ of it.", "B = 2"),
        ("two", r"$c = 1/2 \text{ for } B = 100\%$", ""),
        ("two", r"$B = 100\% \implies c = 2/3$", ""),
        ("two", r"$k(100\%) = 1/2$", ""),
        ("two", r"$m(100\%) = 1/2$", ""),
        ("two", r"$n|_{B=100\%} = 2/3$", ""),
        ("two", "With the bet as a fraction of the pot, $m(1) = 1/2$.", ""),
        ("two", r"$\underbrace{4}_{\text{pots}} = B^*$", ""),
        ("two", r"$$B^* = 4 \tag{in pots}$$", ""),
        ("two", "$B^* = 4$ (400%)", ""),
        ("two", r"$B^* = 2 = 200\%$", ""),
        ("blinds", "$V = V$ big blinds", ""),
        ("any pot", r"$g(50\%) = 2/3$", ""),
        ("any size", r"$r(400\%) = 1/3$", ""),
        ("two", r"For $B = 100\%$, $c = 1/2$.", ""),
        ("two", r"$\lim_{B \to 100\%} c = 2/3$", ""),
        ("two", r"With B as a fraction of the pot, $c = \frac{1}{1+B}$.", ""),
        ("any pot", r"As a share of the pot, $V = \frac{1}{10}(1 + \frac{B}{P+B})$.", ""),
        ("any pot", r"$V = 15\%, c = \frac{P}{P+B}$", "B = P"),
        ("river", r"$B^* = 100\%$", ""),
        ("river", r"$B^* = 300\%$", ""),
        ("river", "As a fraction of the pot, $B^* = 1$.", ""),
    ],
)
def test_an_amount_that_may_be_in_pots_is_undecided(verdict, game, text, where):
    found = verdict(game, text, where)
    assert found.verdict == "undecided"
    assert re.search(r'multiples of the (pot|stack|big blind)|%" beside it|400', found.reason)


@pytest.mark.parametrize(
    ("game", "text", "where"),
    [
        ("two", r"$c = 50\% \text{ for } B = 2$", ""),
        ("two", r"$k(2) = 50\%$", ""),
        ("two", r"$m(2) = 50\%$", ""),
        ("two", r"$$B^* = 4 \tag{pot}$$", ""),
        ("any size", r"$r(4) = 1/3$", ""),
        ("two", r"$c = \frac{2}{2+B} = 50\%$", "B = 2"),
        ("two", r"To defend the pot, $c = \frac{2}{2+B}$.", ""),
        ("two", "IP wins some of the pot, so $V > 0$.", ""),
        ("any pot", r"IP wins more as the pot grows: $V = \frac{P}{10}(1 + \frac{B}{P+B})$.", ""),
        ("any pot", r"As a share of the pot, $V/P = 15\%$.", "B = P"),
        ("any pot", r"As a share of the pot, $\frac{\partial V}{\partial B} < 10\%$.", ""),
        ("any pot", "So $V = 3/20$ of the pot.", "P = 1 and B = 1"),
        ("two", "$B^* = 4$ big blinds", ""),
        ("shares", r"$B^* = 200\%$", ""),
        ("turn", r"$B^* = 100\%$", ""),
    ],
)
def test_what_means_the_same_in_pots_is_judged(verdict, game, text, where):
    assert verdict(game, text, where).verdict == "proved"
