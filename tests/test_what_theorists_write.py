"""The forms of real articles, from the page to the verdict. In the game, c = 1/(1 + b)."""

import contextlib
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from readers import SEEDED, mangled

from halfstreet.audit.claims import load_claims
from halfstreet.audit.judge import judge
from halfstreet.errors import InputError

NOTATION = r"""
game = "akq"
[notation]
c = "freq(K, 'check bet(b)', 'call')"
q = "freq(Q, 'check', 'bet(b)')"
'f(b)' = "ev(ip)"
'g(x)' = "x*b"
'\mathbb{E}[\text{bet} \mid A]' = "action_ev(A, 'check', 'bet(b)')"
'\langle Y, \text{bet} \rangle' = "ev(ip)"
'\Pr[x < y]' = "1/2"
'\Delta c' = "freq(K, 'check bet(b)', 'fold')"
'(one\ bet)' = "b"
w_1 = "1"
w_2 = "b"
"""


@pytest.fixture
def claim(tmp_path):
    def read(says, more=""):
        text = f"{NOTATION}[[claim]]\nid = 'it'\nsays = '''{says} '''\n{more}"
        (tmp_path / "claims.toml").write_text(text, encoding="utf-8")
        return load_claims(tmp_path / "claims.toml").claims[0]

    return read


# Each has an @, for which the first text makes it true and the second false.
PAIRS = [
    (r"\mathbb E\left[\mathrm{bet}|A\right] = 1 + @", "bc", "c"),
    (r"2\langle Y,bet\rangle^2 = @(1 + q)^2", r"\frac12", r"\frac14"),
    (r"(\Pr[x < y] + \Delta c)(one\ bet) = b(@ + q)", "0.5", "1"),
    (r"b = 1 \implies c = @", r"\frac12", r"\frac13"),
    (r"c < \frac12 \Rightarrow b > @", "1", "2"),
    (r"b^2 > @, \quad b > 1", "b", "2b"),
    (r"(q, c) = \left(@, \frac{1}{1+b}\right)", "bc", "c"),
    (r"(q, c) = (2/3, 1/3) \approx (0.67, @) \text{ for } b = 2", "0.33", "0.34"),
    (r"f(b = 1) = f(@)", "1", "2"),
    (r"\lim_{b @ 1} \frac{|b - 1|}{b - 1} = 1", r"\downarrow", r"\uparrow"),
    (r"\lim_{b @ 1} \frac{|b - 1|}{b - 1} = -1", r"\nearrow", "↘"),
    (r"1 - c = @ \quad\Longrightarrow\quad c = \frac{1}{1+b}", "bc", "-bc"),
    (r"\text{if } b > 1 \text{ then } c @ \frac12", "<", ">"),
    (r"\forall b > 1: c @ \frac12", "<", ">"),
    (r"\forall b \in (0, 1), \quad c @ \frac12", ">", "<"),
    (r"c + q = @ \quad \forall b", "1", "2"),
    (r"c @ \frac12 \quad \text{for all $b > 1$.}", "<", ">"),
    (r"c @ \frac12 \qquad (b > 1)", "<", ">"),
    (r"c @ \frac12 \quad \text{(if $b > 1$)}", "<", ">"),
    (r"c @ \frac12, \quad b > 1", "<", ">"),
    (r"c = 1 - q, \text{ where } q = @", "bc", "b"),
    (r"c = @ \quad \text{(the king is indifferent)}", "1 - q", "q"),
    (r"c &= @ && \text{by symmetry} \\ &= \frac{1}{1+b}", "1 - q", "q"),
    (
        r"\max(b, 1) = \begin{cases} @ & b > 1 \text{ (overbet)} \\ 1 & b \le 1 \end{cases}",
        "b",
        "2",
    ),
    (r"|b| = \left\{\begin{array}{ll} @ & b > 0 \\ -b & \text{else} \end{array}\right.", "b", "-b"),
    (r"q : c = @", "b : 1", "1 : 2b + 2b^{-1} + 3"),
    (r"q : c : 1 = b : 1 : @", "1 + b", "b"),
    (r"c \sim @ \text{ as } b \to \infty", "1/b", "2/b"),
    (r"q \sim @ \quad (b \to 0)", "b", "b^2"),
    (r"q \to @, \qquad b \to \infty", "1", "0"),
    (r"f'(1) = @", r"\frac18", "0"),
    (r"f''(2b) = \frac{@}{(1+2b)^3}", "-1", "-4"),
    (r"g'(b) = @", "b", "2b"),
    (r"\frac{d}{db} c \bigg|_{b=1} = @", r"-\frac14", "0"),
    (r"\left. b + c \right|_{b=1} = @", "1.5", "1"),
    (r"q\big|_{b=1}^{3} = @", r"\frac14", r"\frac34"),
    (r"\int_0^b (1 - t)\,dt = b - @", "b^2/2", "b^2"),
    (r"\int_1^\infty \frac{t-1}{t^4} \mathrm{d}t = @", r"\frac16", r"\frac13"),
    (r"\int_0^1 c^2 \, db = @", r"\frac12", "1"),
    (r"\int_b^0 \frac{1}{(1+t)^2} dt = @", "-q", "q"),
    (r"\int_0^2 |t - 1| dt = @", "1", "0"),
    (r"\int_0^4 \sqrt{t} \, dt = @", r"\frac{16}{3}", "4"),
    (r"\int_0^1 \int_0^y z \, dz \, dy = @", r"\frac16", r"\frac12"),
    (r"\sum_{i=1}^{2} i w_i = @", "1 + 2b", "1 + b"),
    (r"\sum_{k=0}^{3} b^k = \frac{b^@ - 1}{b - 1} \text{ for } b > 1", "4", "3"),
    (r"q + c = @ \pm 1", "2", "3"),
    ("𝑐²\u200b ＝ (1 − 𝑞)@", "²", "³"),
    ("𝑏 = 1 ⇒ 𝑐 = @", "½", "⅓"),
    ("√(w₂) · b⁻¹ = @/√b", "1", "2"),
    (r"\underbrace{c}_{\text{calls}} \overset{!}{=} \textcolor{red}{@}", "1 - q", "2"),
]


@pytest.mark.parametrize(("says", "true", "false"), PAIRS)
def test_the_true_form_is_proved_and_the_false_one_is_not(claim, says, true, false):
    assert judge(claim(says.replace("@", true))).verdict == "proved"
    assert judge(claim(says.replace("@", false))).verdict in ("refuted", "restricted")


@pytest.mark.parametrize(
    ("says", "verdict"),
    [
        (r"\int_{-1}^1 \frac{1}{t^2} dt = -2", "refuted"),
        (r"\int_1^\infty t \, dt = 0", "refuted"),
        (r"c = \frac12, \quad b = 1", "undecided"),
        (r"c = q \text{ with } q = \frac12", "undecided"),
        (r"\int_0^1 \frac{1}{1+t} dt \approx 0.693", "checked"),
        (r"c = q \implies c = \frac12", "undecided"),
        (r"c = 1 - q, \quad c > \frac12", "restricted"),
    ],
)
def test_other_verdicts(claim, says, verdict):
    assert judge(claim(says)).verdict == verdict


@pytest.mark.parametrize(
    ("says", "verdict"),
    [
        (r"\operatorname*{arg\,max}_{b > 0} f(b) = \frac{1}{\sqrt{2p}} - 1", "proved"),
        (r"\underset{b}{\arg\max}\, f(b) = \frac{1}{\sqrt{p}} - 1", "refuted"),
        (r"\max_b f(b) \ge f(1)", "proved"),
        (r"\sup_{b > 0} f(b) \ge f(1)", "proved"),
        (r"\sup_b f(b) = f(1)", "refuted"),
    ],
)
def test_the_place_of_a_maximum_is_a_best_size(claim, says, verdict):
    assert judge(claim(says, "game = 'akqj'\nwhere = '0 < p < 1/2'")).verdict == verdict


@pytest.mark.parametrize(
    ("says", "message"),
    [
        (r"b + c|_{b=1} = 1", "bar reads in two ways"),
        (r"b = 1 : c = \frac12", "colon reads in two ways"),
        (r"c = 0.5 \pm 0.1", "two values, or as a margin"),
        (r"c \sim 1/b", "say what varies"),
        (r"(q, c) = (b, 1)/(1 + b)", "only equal another tuple"),
        (r"(q, c) = (1, 2, 3)", "only equal another tuple"),
        (r"(q, c) < (1, 1)", "only equal another tuple"),
        (r"f(x = 1) = 1", "not declared for these arguments"),
        (r"f'(b = 1) = 1", "only the values of its arguments"),
        (r"\int_0^1 b = 1", "no dx"),
        (r"\int b \, db = 1", "both limits"),
        (r"\sum_{i=1}^2 w_i + 1 = 3", "where the sum ends"),
        (r"\sum_{i=1}^b i = 3", "whole numbers"),
        (r"\arg\max_{b < 1} f(b) = 1", "over all the values"),
        (r"\arg\min_b f(b) = 1", "only for a player's EV"),
        (r"c = 1 \quad (q < 1)", "claim or a proviso"),
        (r"c = 1, q = 0 \implies b = 0", "how far"),
        (r"c = 1 \quad \text{(only if it bluffs)}", 'remark may change.*"only"'),
        (r"c = 1 \quad \text{(wrong)}", 'remark may change.*"wrong"'),
        ("√2b = 1", "where this root ends"),
        ("1½ = c", "mixed number"),
        (r"\mathbb{E}[\text{call}] = 0", r"E}\[call\]\" is not declared"),
    ],
)
def test_refusal(claim, says, message):
    with pytest.raises(InputError, match=message):
        claim(says)


@pytest.mark.parametrize("says", [r"c = \log b", r"c \propto b", r"c = \binom{2}{1}", r"\foo = 1"])
def test_a_command_is_not_said_to_be_a_name(claim, says):
    with pytest.raises(InputError, match="does not read the command") as error:
        claim(says)
    assert "notation" not in str(error.value)


@SEEDED
@given(data=st.data())
def test_mangled_forms_never_crash_the_reader(tmp_path_factory, data):
    says, true, _ = data.draw(st.sampled_from(PAIRS))
    text = data.draw(mangled(says.replace("@", true), ["|", r"\quad", ":", r"\int", r"\text{"]))
    path = tmp_path_factory.getbasetemp() / "mangled.toml"
    path.write_text(
        f"{NOTATION}[[claim]]\nid = 'it'\nsays = {json.dumps(text, ensure_ascii=False)}", "utf-8"
    )
    with contextlib.suppress(InputError):
        assert load_claims(path).claims[0].read_as
