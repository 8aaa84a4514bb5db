"""From an article on disk to the verdicts, the exit status and the account of what is unchecked."""

from pathlib import Path

import pytest
from commands import run

import halfstreet

HEAD = """game = "akq"
article = "{name}"
[notation]
c = "freq(K, 'check bet(b)', 'call')"
q = "freq(Q, 'check', 'bet(b)')"
"""
TRUE, FALSE = r"c = \frac{1}{1+b}", r"c = \frac{1}{2+b}"


def numbered(formula):
    return rf"\begin{{equation}} {formula} \end{{equation}}"


@pytest.fixture
def verify(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def go(text, *claims, name="paper.tex", flags="--json"):
        Path(name).write_text(text, encoding="utf-8")
        tables = "".join(f"[[claim]]\n{claim}\n" for claim in claims or ["id = '1'"])
        Path("claims.toml").write_text(HEAD.format(name=name) + tables, encoding="utf-8")
        return run(f"verify claims.toml {flags}")

    return go


def verdicts(result):
    return [claim["verdict"] for claim in result.json["claims"]]


@pytest.mark.parametrize(
    "text",
    [
        r"\subfile{part}" + numbered(TRUE),
        r"\input part " + numbered(TRUE),
        r"\newcommand{\n}{2} {\renewcommand{\n}{1}}" + numbered(r"c = \frac{\n}{1+b}"),
        r"\def\n{1} \def\m{2} \let\n\m" + numbered(r"c = \frac{\n}{1+b}"),
        r"\newif\ifold \ifold" + numbered(TRUE) + r"\fi" + numbered(FALSE),
        r"\newcommand{\cut}[1]{} \cut{" + numbered(TRUE) + "}" + numbered(FALSE),
        rf"\begin{{Verbatim}} {numbered(TRUE)} \end{{Verbatim}}" + numbered(FALSE),
        rf"\def\nn{{\nonumber}} \begin{{align}} {TRUE} \nn \\ {FALSE} \end{{align}}",
        numbered(r"\begin{aligned}[b] 1/b &= c/q \cdot 2 \end{aligned}"),
        r"\begin{align} c &= \frac{1}{1+b} \\ \hspace{2em} &- 1 \nonumber \end{align}",
        r"\def\D{1+2b+b^2}" + numbered(r"c = \frac{1}{\sqrt\D + b}"),
        r"\def\D{1+7b} " + numbered(r"\sqrt[3]\D = 1+7b \text{ for } b > 1"),
        r"\mathtoolsset{showonlyrefs} \def\by#1{\overset{\eqref{#1}}{=}}"
        + numbered(FALSE + r"\label{a}")
        + numbered(TRUE + r"\label{b}")
        + r"\eqref{b} \[ c \by{a} q \]",
    ],
)
def test_the_equation_that_is_printed_is_the_one_judged(verify, text):
    Path("part.tex").write_text(numbered(FALSE))
    assert verdicts(verify(text)) == ["refuted"]


@pytest.mark.parametrize(
    "text",
    [
        r"\documentclass{article} \begin{document}" + numbered(FALSE + r"\nonumber"),
        rf"\begin{{gather}} \begin{{align}} {TRUE} \\ {FALSE} \end{{align}} \end{{gather}}",
    ],
)
def test_a_count_that_latex_may_not_share_is_not_used(verify, text):
    assert "not certain which equation" in verify(text + numbered(TRUE)).err


def test_an_equation_with_a_typed_number_is_still_counted(verify):
    text = numbered(TRUE + r"\qquad (7)") + numbered(FALSE) + numbered(TRUE)
    assert verdicts(verify(text, "id = '7'", "id = '2'")) == ["proved", "refuted"]


@pytest.mark.parametrize(
    ("rows", "verdict"),
    [
        (r"c &= \frac12 \\ \Leftrightarrow b &= 1 \nonumber", "proved"),
        (r"c = \frac12 ⟺ \nonumber \\ b = 1", "proved"),
        (r"c(1+b) &= 1 \\ \Longleftrightarrow c &= \frac{1}{b} \nonumber", "refuted"),
        (r"c = \frac12 \text{ for } \nonumber \\ b = 1", "proved"),
        (r"c &= \frac12 \\ \textit{as long as } b &= 1 \nonumber", "proved"),
        (r"\text{if } b = 1 \nonumber \\ \text{then } c = \frac12", "proved"),
        (r"c = \frac12 \\ (b = 1) \nonumber", "proved"),
        (r"& c = \frac{1}{1+b} \\ & \overset{(a)}{=} q \nonumber", "refuted"),
        (r"c = \frac{1}{1+b} \\ \displaystyle \color{red} = q \nonumber", "refuted"),
        (r"c &= \frac{1}{1+b} \\ q &\defeq b", "proved"),
        (r"c = \frac{1}{1+b} \\ \defeq b \nonumber", "refuted"),
    ],
)
def test_rows_are_joined_by_every_spelling_that_joins_formulas(verify, rows, verdict):
    text = rf"\newcommand{{\defeq}}{{:=}} \begin{{align}} {rows} \end{{align}}"
    assert verdicts(verify(text)) == [verdict]


@pytest.mark.parametrize("start", ["1", r"1 \nonumber \\ + b"])
def test_a_row_that_may_be_subtracted_is_not_judged_alone(verify, start):
    result = verify(rf"\begin{{align}} {start} \nonumber \\ - q &= c \end{{align}}")
    assert result.status == 2 and "paper.tex:1" in result.err


def test_a_label_goes_to_the_row_that_has_the_number(verify):
    text = rf"\begin{{align}}\label{{call}} \nonumber 1 - c &= bc \\ {FALSE} \end{{align}}"
    assert verdicts(verify(text, "id = 'call'")) == ["refuted"]


def test_a_label_may_stand_in_braces(verify):
    assert verdicts(verify(numbered(r"{\label{call}}" + TRUE), "id = 'call'")) == ["proved"]


def test_words_still_point_at_a_formula_that_is_edited(verify):
    claim = "id = 'call'\nafter = 'The king calls'"
    assert verdicts(verify(rf"The king calls \[ {TRUE} \]", claim)) == ["proved"]
    assert verdicts(verify(rf"The king calls \[ {FALSE} \]", claim)) == ["refuted"]


@pytest.mark.parametrize(
    ("rows", "more", "verdict"),
    [
        (r"c &= \frac12 \label{it} \tag*{for $b = 1$}", "", "proved"),
        (r"q &> 0 \\ \intertext{and if $b = 1$,} c &= \frac12 \label{it}", "", "proved"),
        (r"q &> 0 \\ \intertext{taking $b = 1$ here} c &= \frac12 \label{it}", "", "undecided"),
        (r"q &> 0 \\ \intertext{as $q < 1$ shows} c &= 2 \label{it}", "where = []", "refuted"),
    ],
)
def test_a_true_equation_is_not_refuted_for_a_condition_beside_it(verify, rows, more, verdict):
    result = verify(rf"\begin{{align}} {rows} \end{{align}}", f"id = 'it'\n{more}")
    assert verdicts(result) == [verdict]


def test_a_stray_mark_gives_a_warning_and_hides_nothing(verify):
    text = f"A slip $$\n\n$$ {FALSE} \\tag{{1}} $$\n\nMore $$\n\n$$ {TRUE} \\tag{{2}} $$"
    result = verify(text, "id = '2'", name="post.md", flags="")
    assert "post.md:1: this $$" in result.err
    assert "post.md:3: no claim covers equation (1)" in result.out


@pytest.mark.parametrize(
    ("second", "message"),
    [
        ("id = '2'", r"paper.tex:2: halfstreet does not read the command \log"),
        ("id = '9'", 'has no equation "9"'),
        ("id = 'x'\nafter = 'not there'", "does not have the words"),
        ("id = 'x'\nequation = '1'\nwhere = 'b < 0'", "no values satisfy"),
    ],
)
def test_a_faulty_claim_leaves_the_others_judged(verify, second, message):
    result = verify(numbered(FALSE) + "\n" + numbered(r"c = \log b"), "id = '1'", second)
    assert (result.status, verdicts(result)) == (2, ["refuted", "undecided"])
    assert message in result.err and message in result.json["claims"][1]["error"]
    with pytest.raises(halfstreet.InputError):
        halfstreet.verify("claims.toml")
    assert halfstreet.verify("claims.toml", keep_going=True)[0].verdict == "refuted"


def test_a_statement_that_was_not_read_shows_no_reading(verify):
    verify(numbered(FALSE) + "\n" + numbered(r"c = \log b"), "id = '1'", "id = '2'")
    verdicts = halfstreet.verify("claims.toml", keep_going=True)
    before, after = str(verdicts).split("could not be judged")
    assert "Read as" in before and "Read as" not in after


def test_the_summary_counts_the_statements_and_lists_the_others(verify):
    text = f"{numbered(TRUE)}\n\\[ q < 1 \\]\nWith $q$,\n$c < 1$ and \\[ c \\]\n{numbered(FALSE)}"
    assert verify(text, flags="").out.splitlines()[-4:] == [
        "paper.tex: the claims check 1 of 3 displayed and 0 of 1 inline statements.",
        'paper.tex:2: no claim covers the display "q < 1"',
        "paper.tex:5: no claim covers equation (2)",
        "paper.tex: inline statements are not checked on line 4",
    ]
    [coverage] = verify(text).json["coverage"]
    assert (coverage["checked"], coverage["statements"]) == (1, 4)
    assert [formula["line"] for formula in coverage["unchecked"]] == [2, 4, 5]


@pytest.mark.parametrize(
    "rows",
    [
        r"\intertext{If $b \le 1$,} c &= \frac12 \\ \intertext{and if $b \ge 1$,} &= \frac{b}{2}",
        r"c &= \frac12 \tag*{if $b \le 1$} \\ &= \frac{b}{2} \tag*{if $b \ge 1$}",
        r"c &= \frac12 \text{ if } b \le 1 \\ &= \frac{b}{2} \text{ if } b \ge 1",
        r"c &= \frac{1}{1+b} \text{ for } b \le 1 \\ &= b",
        r"c &= \frac12 \quad (b \le 1) \\ &= \frac{b}{2} \quad (b \ge 1)",
    ],
)
def test_conditions_on_two_rows_of_a_chain_are_not_taken_together(verify, rows):
    result = verify(rf"\begin{{align}} {rows} \label{{it}} \end{{align}}", "id = 'it'")
    assert result.status == 2 and "paper.tex:1" in result.err


def test_a_display_does_not_go_on_from_the_condition_of_the_one_before(verify):
    text = numbered(TRUE + r"\text{ for } b \le 1") + numbered("= b")
    assert "reads in two ways" in verify(text, "id = '2'").err


@pytest.mark.parametrize(
    "rows",
    [
        r"&\text{for } b < 1 \nonumber \\ &c < 1/2 \\ &\text{for } b > 1 \nonumber \\ &c > 1/2",
        r"&\text{for } b = 1 \nonumber \\ &c = 1/2",
        r"&c < 1/2 \\ &\text{If } b > 1 \nonumber \\ &c > 0",
        r"&c < 1/2 \\ &\text{for } b > 1: \nonumber \\ &c > 0",
    ],
)
def test_a_condition_that_may_head_the_next_row_is_not_given_to_the_last(verify, rows):
    result = verify(rf"\begin{{align}} {rows} \end{{align}}")
    assert "above it or below it" in result.err


@pytest.mark.parametrize(
    "rows",
    [
        r"b &> 1 \nonumber \\ b &< 2 \nonumber \\ \implies c &< 1/2",
        r"c &> 0 \nonumber \\ \intertext{In the case $b > 1$ we get} c &< 1/2",
    ],
)
def test_a_row_is_not_restricted_to_what_the_rows_above_may_assume(verify, rows):
    assert verdicts(verify(rf"\begin{{align}} {rows} \end{{align}}")) == ["undecided"]


def test_an_arrow_does_not_reach_over_a_statement_in_the_text(verify):
    arrow = numbered(r"\implies c = b/(1+b)")
    assert "or from the text" in verify(rf"\[b = 1.\] In general $c > 0$, and {arrow}").err


@pytest.mark.parametrize(
    "between",
    [
        r"\] and $q$ is then",
        r"\] and $q = bc$, which is",
        r".\] Next, $q = bc$:",
        r"\] and for $q$",
    ],
)
def test_a_display_does_not_go_on_from_the_last_one_if_the_text_names_a_subject(verify, between):
    text = rf"\[{TRUE}{between} {numbered('= 1/(1+b)')}"
    assert "or from the text" in verify(text).err


@pytest.mark.parametrize(
    ("text", "name", "said"),
    [
        (numbered(TRUE) + " $+ q$", "paper.tex", "may go on"),
        (rf"\begin{{tabular}}{{l}} ${TRUE}$ \\ $+ q$ \end{{tabular}}", "paper.tex", "may go on"),
        (f"\n\n$${TRUE}$$\n\n×\n\n$$q$$", "post.md", "may go on"),
        (rf"${TRUE}$ \* 2", "post.md", "may go on"),
        (rf"${TRUE}$ \+ 2", "post.md", "may go on"),
        (rf"\[{TRUE}\] = 1/3", "post.md", "may go on"),
        ("$c < 30 %$", "post.md", "%"),
        ("$q = b$ x $c$", "post.md", "may go on"),
        (r"$c > 1/3 \iff b < 2$ or $b > 5$", "paper.tex", "one of its sides"),
        (r"$c > 1/3 \iff b < 2$ and $b > 1$", "paper.tex", "one of its sides"),
        (r"$c > 1/3 \iff b < 2$ and $q > 1/2 \iff b > 1$", "paper.tex", "proved"),
        (r"$cq = 2/9 \implies b = 2$ or $b = 1/2$", "paper.tex", "undecided"),
        (r"$c > 1/3 \iff b < 2$ **or** $b > 5$", "post.md", "one of its sides"),
        (r"\[ c < 1/2 \iff b > 1 \] and $b > 2$", "paper.tex", "one of its sides"),
        (r"$cq = 2/9 \iff b = 2$ \quad or \quad $1/2$", "paper.tex", "one of its sides"),
        (r"$c < 1/2 \iff b > 1$, and $q = 1 - c$", "paper.tex", "proved"),
        (rf"${TRUE}$\* and so", "post.md", "proved"),
        (f"${TRUE}$ → $c$ falls", "post.md", "proved"),
        (r"$c = 1/2$ \emph{provided that} $b = 1$", "paper.tex", "undecided"),
        ("$c = 1/2$ when $b = 1$", "paper.tex", "undecided"),
        (f"${FALSE}$ and $q > 0$", "paper.tex", "refuted"),
        (r"\[ c = 1 \]\nopagebreak\[ - q \]", "paper.tex", "undecided"),
        (r"$c = 1$ \\[2pt] $- q$", "paper.tex", "proved"),
    ],
)
def test_a_statement_that_may_go_on_is_not_cut_short(verify, text, name, said):
    result = verify(f"King calls {text}", "id = 'it'\nafter = 'King calls'", name=name)
    assert said in result.err or said in verdicts(result)


def aligned(rows):
    return rf"\begin{{align}} {rows} \end{{align}}"


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        (aligned(r"c < 1/2 \iff b &> 1 \\ \text{and } b &< 2"), "refuted"),
        (aligned(r"&1/3 < c < 1/2 \iff b > 1 \\ &\land b < 2"), "proved"),
        (aligned(r"&c > 1/3 \text{ if } b > 1 \\ &\text{and } b < 2"), "proved"),
        (aligned(r"c &< 1 \\ \text{and } q &= 2"), "proved"),
        (aligned(r"c < 1/2 \iff b &> 1, \\ b &< 2"), "undecided"),
        (aligned(r"c &= 1/(2+b) \\ \therefore c &= 1/(1+b)"), "refuted"),
        (aligned(r"c &< 1/2, \\ q &> 1/2, \\ &\text{for } b > 1"), "undecided"),
        (aligned(r"c &< 1 \\ \intertext{if and only if} b &> 1"), "undecided"),
        (r"\[ c < 1 \tag*{iff $b>1$} \]", "undecided"),
        (r"\[ c < 1/2 \iff b > 1 \] \[ \text{and } b < 2 \]", "undecided"),
        ("\\[ c < 1/2 \\iff b > 1 \\]\n\nor\n\n\\[ b < 1/2 \\]", "undecided"),
        (r"\[ c < 1 \] \[ \Updownarrow \] \[ b > 1 \]", "refuted"),
        *((f"$c < 1$ {x}", "undecided") for x in ("⇔ b > 1", "iff we overbet")),
        ("$c < 1$ <=> $b > 1$", "refuted"),
        ("$c < 1/2$ holds exactly when $b > 1$", "undecided"),
        ("$cq = 2/9$ iff $b = 2$ or $b = 1/2$.", "undecided"),
        ("$c < 1$ if (and only if) $b > 0$ and $b < 2$.", "undecided"),
        ("$c < 1$ iff $b > 0$, as $q < 0$ shows.", "proved"),
        ("$c = 1/2$ only if $b < 2$.", "undecided"),
        *(
            (f"$c < 1${x} $b > 1$.", "undecided")
            for x in (
                r"\footnote{A note.} if and only~if",
                r" \noindent\textsc{IFF}",
                " occurs iff",
            )
        ),
        (aligned(r"c &< 1 \\ \text{exactly when } b &> 1"), "undecided"),
        (aligned(r"c &< 1/2 \\ \text{s.t.} \quad b &> 1"), "undecided"),
        (aligned(r"c &< 1/2, \\ b &> 1"), "undecided"),
        (aligned(r"c &= 2 \\ \text{Bluffs: } q &> 0"), "refuted"),
        *((f"$c < 1/2${x} $b > 1$.", "undecided") for x in (" for each", ",", " as long as")),
        (r"\[ c = 1/2 \] at a size of $b = 1$.", "undecided"),
        (r"\[ c = 1/2. \] Next, $b = 1$.", "refuted"),
        ("$c = 2$ where $b > 0$.", "refuted"),
        *(
            (f"$q = 1$ when {x}.", "undecided")
            for x in (
                *(r"$b \to \infty$", r"$b = \infty$", r"$b \gg 1$", "b → ∞", "$b = 0$"),
                *(r"$b = \text{pot}$", r"$b \in \{1, 2\}$"),
            )
        ),
        *(
            (rf"\begin{{tabular}}{{lll}} $c + q = 1$ & {cells} \end{{tabular}}", verdict)
            for cells, verdict in (
                *(("$= 2$", "undecided"), ("$=$ & $2$", "undecided")),
                *(("$= 1$", "proved"), ("$=$ & $1$", "proved"), ("$q = 2$", "proved")),
            )
        ),
        (
            r"\def\n{2} \begin{tabular}{ll} \def\n{1} & $c + q = \n$ \end{tabular}",
            "undecided",
        ),
        (r"$c + q = 1$ ($50\%$)", "undecided"),
        *(
            (f"$c > 0${x} iff $b < 1$.", "undecided")
            for x in (" in Eq.~(3) for $b$", r"\footnote{As $q < 1$.}", " and $q > 0$")
        ),
        ("$c > 0$, so it folds more iff $b > 1$.", "proved"),
        ("$c = 1/2$ only if $q = 1/2$.", "undecided"),
        ("$c < 1/2$, by Eq. (3), if $q > 1/2$.", "undecided"),
        (r"$c \approx 30\%$ if $b = 2$.", "undecided"),
        (r"$c > 1/2$ unless $b \ge 1$.", "undecided"),
        (r"\[ c = 1/2 \] where: \begin{itemize} \item $b = 1$ \end{itemize}", "undecided"),
        (r"$c + q = 1$ (i.e., about $33\%$)", "undecided"),
        (r"$c + q = 2$ (about 33\%)", "refuted"),
        (r"$c + q = 100$\% + 10\%", "undecided"),
        ("$c < 1$, but only if $b > 1$.", "undecided"),
        (r"$c + q = 1$, or 43\%; he folds with the rest.", "undecided"),
        (aligned(rf"{TRUE} \\ \text{{(by Lemma 2)}} \quad &= b"), "refuted"),
        (aligned(rf"{TRUE} \\ (\text{{by symmetry}}) &= 1 - q"), "proved"),
        ("$c + q = 1$ (50 percent)", "undecided"),
        ("$c < 1$ is only true if $b > 1$.", "undecided"),
        (r"\[ c = 2/3 \tag{at half pot} \]", "undecided"),
        (r"\[ c = 2/3 \quad \text{(half pot)} \]", "undecided"),
        (r"\[ c = 2/3 \tag{MDF} \]", "refuted"),
        (r"\[ c = 2/3 \quad \text{(by symmetry)} \]", "refuted"),
        ("$c < 1/2$ --- iff $b > 2$.", "undecided"),
        *(
            (f"$c + q = 1$ ({x})", "undecided")
            for x in (r"≈ 43\,\% of the time", r"$\approx$ 0.43", r"43\%", r"$\sim 43\%$")
        ),
        (rf"${TRUE}$ (= 50\% for a pot bet)", "proved"),
        (f"$1 - c = bc$ is equivalent to ${TRUE}$", "proved"),
        *((f"$c + q = 1$ {x}", "undecided") for x in ("($= 1/3$)", r"(≈ 33\%)")),
        *((f"$c + q = 1$ {x}", "proved") for x in ("($> 0$)", r"(= 100\%)")),
        *(
            (f"$c + q = 1${x}", "undecided")
            for x in (
                " (= ½)",
                r" (< 50\%)",
                " (i.e. $1/2$)",
                ", which equals $2c$.",
                " equals $b$",
                " in 3",
            )
        ),
        *((f"${TRUE}${x}", "proved") for x in (", which equals $1 - q$.", ", which is $c$'s aim")),
        *(
            (f"$c + q = 1$, which {verb} {value}.", verdict)
            for verb in ("equals", "simplifies to")
            for values, verdict in (("$2$ 2 $0.9$", "undecided"), (r"$1$ 1 $100$\%", "proved"))
            for value in values.split()
        ),
        (rf"\[{TRUE}\] $= 1 - b$.", "undecided"),
        (r"$b > 2 \implies c < 1/2$, and conversely.", "undecided"),
        (r"\[ c = 1/2 \tag{pot-sized} \]", "undecided"),
        ("$c > 0$ and $< 1/2$.", "undecided"),
        ("$c > 0$ and $< 1$.", "proved"),
        ("$c > 0$ for $b < 1$ only.", "undecided"),
        ("$c > 0$ if $b < 1$, and conversely.", "undecided"),
        ("$c > 0$ => $b < 1$.", "restricted"),
        *((f"$c = 1/2$ for {x}.", "undecided") for x in ("b = 1", "$b$ = 1")),
        *((f"$c < 5$ {x}", "restricted") for x in ("pct", r"(in \%)")),
        (r"\def\by#1{\text{(by #1)}}" + aligned(rf"{TRUE} \\ \by{{A}} &= b"), "refuted"),
    ],
)
def test_a_statement_is_not_judged_without_what_goes_on_from_it(verify, text, verdict):
    claims = ["id = 'it'\nafter = 'King calls'", "id = 'other'\nsays = '1 > 0'"]
    assert verdicts(verify(f"King calls {text}", *claims))[0] == verdict


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("$$c < 1$$ (1)\n\n$$\\iff b > 1$$ (2)", "refuted"),
        ("$$c < 1$$ (1)\n\nif and only if $b > 1$.", "undecided"),
        ("> $$c < 1 \\tag{1}$$\n> if and\n> only if $b > 1$.", "undecided"),
        ("$c = 1/2$ (1)\nwhen\n$b = 1$.", "undecided"),
        ("If $b = 1$, then\n\n$$c = 1/2$$ (1)", "undecided"),
    ],
)
def test_the_layout_of_markdown_does_not_hide_the_sentence(verify, text, verdict):
    assert verdicts(verify(text, name="post.md")) == [verdict]


@pytest.mark.parametrize(
    ("text", "nth", "verdict"),
    [
        ("Here we only have $c > 0$ if $b < 1$.", 1, "undecided"),
        ("Here, only if $b < 1$ do we have $c > 0$.", 2, "undecided"),
        ("Here only the king calls, so $c > 0$ if $b < 1$.", 1, "proved"),
        ("Here $c > 0$, and only the queen has $q < 1/2$.", 1, "proved"),
    ],
)
def test_only_may_stand_anywhere_in_the_clause(verify, text, nth, verdict):
    assert verdicts(verify(text, f"id = 'it'\nafter = 'Here'\nnth = {nth}")) == [verdict]


@pytest.mark.parametrize(("where", "verdict"), [("x > 0", "undecided"), ("b > 0", "refuted")])
def test_a_where_settles_only_the_conditions_on_its_own_symbols(verify, where, verdict):
    claim = f"id = 'it'\nafter = 'calls'\nsymbols = ['x']\nwhere = '{where}'"
    assert verdicts(verify("King calls $c = 1/2$ if $b = 1$.", claim)) == [verdict]


@pytest.mark.parametrize(
    ("text", "name", "sentence"),
    [
        ("No. It is false that ${}$ for $b$. Next", "a.tex", "It is false that [this] for $b$."),
        ("# Calls\nWe wrongly get\n\n$${}$$\n\nSo on.", "a.md", "We wrongly get [this]"),
        (r"We get \[{}.\] Next", "a.tex", "We get [this]"),
    ],
)
def test_a_verdict_shows_the_words_that_it_does_not_judge(verify, text, name, sentence):
    claim = f"id = 'it'\nafter = '{sentence.split(' [')[0]}'"
    assert verify(text.format(TRUE), claim, name=name).json["claims"][0]["sentence"] == sentence
    assert sentence in " ".join(run("verify claims.toml").out.split())
    run("report claims.toml -o report")
    assert sentence.split(" [")[0] in Path("report/report.tex").read_text(encoding="utf-8")


def test_a_claim_does_not_use_the_notation_of_the_formulas_beside_it(verify):
    verify(f"King calls ${TRUE}$, and $z > q$.", "id = 'it'\nafter = 'calls'\nnotation.z = '?'")
    (verdict,) = halfstreet.verify("claims.toml")
    assert verdict.verdict == "proved"
    assert [entry.key for entry, _ in verdict.claim.notation] == ["c"]


def test_the_second_side_of_an_equivalence_is_not_judged_alone(verify):
    text = f"$b > 1$ if and only if $c$ satisfies {numbered('c < 1')}"
    assert verdicts(verify(text)) == ["undecided"]


@pytest.mark.parametrize("key", ["iff", "where"])
def test_a_claim_may_give_the_condition_that_the_text_adds(verify, key):
    claim = f"id = 'it'\nafter = 'King calls'\n{key} = 'b > 1'"
    assert verdicts(verify("King calls $c < 1/2$ iff $b > 1$", claim)) == ["proved"]


def test_words_above_several_rows_may_speak_of_each(verify):
    rows = r"\intertext{If $b = 1$,} c &= \frac12 \\ q &= \frac12 \\ \intertext{Also} q &= 2"
    result = verify(rf"\begin{{align}} {rows} \end{{align}}", *(f"id = '{k}'" for k in "123"))
    assert verdicts(result) == ["proved", "undecided", "refuted"]


@pytest.mark.parametrize(
    ("text", "name", "verdict"),
    [
        *(
            (f"${TRUE}${gap}$+\\,b$", "paper.tex", "refuted")
            for gap in ("~", r"\,", r"\ ", r"\linebreak", r"\allowbreak{}", r"\newline ")
        ),
        (f"${TRUE}$ + $b$", "paper.tex", "refuted"),
        (f"${TRUE}$ / $q < 0$", "paper.tex", "proved"),
        (f"\n$${TRUE}$$<br>$$ + b $$", "post.md", "refuted"),
        (f"\n> $${TRUE}$$\n> $$ + b $$", "post.md", "refuted"),
        (r"$c = 50$\% of the time", "paper.tex", "proved"),
        (r"$c = 50$\,\%", "paper.tex", "proved"),
        ("$c = 50$ percent", "paper.tex", "proved"),
        (r"$c = 0.5$\%", "paper.tex", "refuted"),
        ("$c = 0.5$% a comment", "paper.tex", "proved"),
        ("$c = 50$%", "post.md", "proved"),
        (" $$c = 50$$% of kings", "post.md", "proved"),
        (f"\\[ {TRUE} \\] $-b$ is lost", "paper.tex", "proved"),
        (f"\\[ {TRUE}. \\] \\[ -b \\]", "paper.tex", "proved"),
        (f"${TRUE}$ \\section{{$-b$}}", "paper.tex", "proved"),
        (f"${TRUE}$\n\n**$+1$** is won", "post.md", "proved"),
        (f"\n$${TRUE}$$\n>$b$ is the bet", "post.md", "proved"),
        (f"${TRUE}$ $> 1$", "paper.tex", "refuted"),
        ("$c = 1$ &minus; $q$", "post.md", "proved"),
        (r"$q = b$ \texttimes{} $c$", "paper.tex", "proved"),
        (f"\n$${TRUE}$$\n$$+ q$$ in all", "post.md", "refuted"),
        (r"\[ c = 1 \] \[ - q = 1/2 \]", "paper.tex", "undecided"),
        (r"\begin{gather} c = 1 \\ - q = 1/2 \end{gather}", "paper.tex", "undecided"),
        (r"\begin{align} c &= 1 \\ -q &= -1/2 \end{align}", "paper.tex", "refuted"),
        ("$c = 1$ − $q = 1/2$", "post.md", "undecided"),
        ("$c = 1$\n- $q = 1/2$", "post.md", "refuted"),
        ("$c = 1$, $q = 1/2$", "post.md", "refuted"),
        ("$c = 1/3$ <=> $b = 2$", "post.md", "undecided"),
        (r"$c = 1/3$ $\text{for } b = 2$", "paper.tex", "undecided"),
        ("$c < 1$ ⇔ $b > 5$", "post.md", "refuted"),
        (f"${TRUE}$ ≠ $c$", "post.md", "refuted"),
        (f"\\begin{{tabular}}{{l}} ${TRUE}$ \\\\ $-b$ \\end{{tabular}}", "paper.tex", "proved"),
        (f"\n## ${TRUE}$\n$-b$ is lost", "post.md", "proved"),
        (f"${TRUE}$\n>$b$ is the bet", "post.md", "proved"),
        (" $$c = 0.5$$%", "post.md", "refuted"),
        (r"$c = 0.5$\textbf{\%}", "paper.tex", "refuted"),
        (r"$c = 50$\,\si{\percent}", "paper.tex", "proved"),
        (rf"${TRUE}$ \textbf{{$+ b$}}", "paper.tex", "refuted"),
        (f"${TRUE}$ **$+ b$**", "post.md", "refuted"),
        (f"${TRUE}$ <b>$+ b$</b>", "post.md", "refuted"),
        ("$c < 5$ per~cent", "paper.tex", "refuted"),
        (" **$c < 5$**%", "post.md", "refuted"),
        ("$c < 5$ &#37;", "post.md", "refuted"),
        (r" \\( c < 5\\% \\)", "post.md", "refuted"),
        (f"${TRUE}$ = $2b$", "paper.tex", "refuted"),
        (f"${TRUE}$\n= $2b = 2$", "paper.tex", "refuted"),
        ("$c = 1$\n/ $(1+b)$", "post.md", "proved"),
        ("\n$c = 50$\npercent of the time", "post.md", "proved"),
        (f"${TRUE}$\n$= 2q$.", "post.md", "refuted"),
        (f"${TRUE}$ of $K$", "post.md", "proved"),
        (f"${TRUE}$ - a bluff breaks even", "post.md", "proved"),
        (f"${TRUE}$\n- 2 bluffs", "post.md", "proved"),
        (f"${TRUE}$<br>", "post.md", "proved"),
        (f"${TRUE}$\n+ $b$ is the bet", "post.md", "proved"),
        (f"${TRUE}$ - $q < 0$", "post.md", "proved"),
        (rf"\footnote{{Roughly.}} ${TRUE}$", "paper.tex", "proved"),
    ],
)
def test_a_formula_is_read_with_what_the_page_joins_to_it(verify, text, name, verdict):
    claim = "id = 'it'\nafter = 'King calls'\nwhere = 'b = 1'"
    assert verdicts(verify(f"King calls{text}".replace("calls$", "calls $"), claim, name=name)) == [
        verdict
    ]


@pytest.mark.parametrize(
    ("text", "nth", "said"),
    [
        ("$c$ = $1$/2", 1, "may go on"),
        ("1 - $c$ = $q$", 2, "may start"),
        ("$1$ - $c = q$", 2, "may start"),
        ("$2$ $c = 1$", 2, "may start"),
        ("$c$ = $50$\\%", 1, "proved"),
        ("$c$ - $c = 1/2$", 2, "proved"),
    ],
)
def test_each_part_of_a_split_formula_stands_for_all_of_it(verify, text, nth, said):
    result = verify(
        f"King calls {text}", f"id = 'it'\nafter = 'calls'\nnth = {nth}\nwhere = 'b = 1'"
    )
    assert said in result.err or said in verdicts(result)


@pytest.mark.parametrize(
    "rest",
    [
        " - $q$",
        "/2",
        " + 1.",
        "/(1 + b)",
        " $(1-b)$",
        r"\,$q$",
        " $(b = 1)$",
        "\n= 0.75",
        " =\n.75",
        r" = \textbf{75}",
        " − b/2",
        " + b.",
        "\n+ 2",
        "<sup>2</sup>",
        "²",
        ":3",
        " : 3",
        ".5",
        "^2",
        "*$q$",
        " -- $q$",
        r" \emph{$(1-b)$}",
        " – $q$",
        " (1 - b)",
        " times the pot",
        " of $q$",
        " less $q$",
        ", minus $q$",
        " to 1",
        r" to $55\%$",
        " <= 0",
        " + EV",
        " - rake.",
        "x pot",
        r" \textpm{} 0.1",
    ],
)
def test_arithmetic_that_goes_on_outside_a_formula_is_not_passed_over(verify, rest):
    result = verify(f"King calls ${TRUE}${rest}", "id = 'it'\nafter = 'King calls'")
    assert "a formula may go on" in result.err


@pytest.mark.parametrize(
    "text",
    [
        *("1 - $c$ = $q$", "1 $- c = q$"),
        *(
            f"{s}${TRUE}$"
            for s in ("1 - ", "2", "q + ", "2 * ", "(1+b)", "pot + ", "-", r"50\% x ")
        ),
        *(f"{words} ${TRUE}$" for words in ("one minus", "twice", "half of", r"50\% of")),
    ],
)
def test_arithmetic_that_starts_before_a_formula_is_not_passed_over(verify, text):
    result = verify(f"King calls {text}", "id = 'it'\nafter = 'King calls'")
    assert "a formula may start" in result.err


@pytest.mark.parametrize(
    "text", [f"$${TRUE}$$/2 here", "1 - $$c = q$$ here", "$$c = 1$$ - $$q$$ so"]
)
def test_double_dollars_within_a_sentence_may_be_an_inline_formula(verify, text):
    result = verify(f"King calls {text}", "id = 'it'\nafter = 'King calls'", name="post.md")
    assert "a formula may" in result.err


@pytest.mark.parametrize(
    ("note", "name"),
    [
        (r"\footnote{Here $b>0$.}", "paper.tex"),
        (r"\footnote {\textbf{\emph{Note.}} \emph{Here $b>0$.}}", "paper.tex"),
        (r"\footnotetext{Here $b>0$.}", "paper.tex"),
        ("^[Here $b>0$.]", "post.md"),
        ("[^1]\n\n[^1]: Here $b>0$.\n", "post.md"),
        (r"\begin{figure}\caption[Calls]{Here $b>0$.}\end{figure}", "paper.tex"),
        ("<figure><figcaption>Here $b>0$.</figcaption></figure>", "page.html"),
        ('<span class="sidenote"><span>So.</span> Here $b>0$.</span>', "page.html"),
    ],
)
def test_a_formula_in_a_footnote_is_not_taken_for_the_next_one(verify, note, name):
    claims = [
        "id = 'unsure'\nafter = 'King calls'",
        "id = 'past'\nafter = 'King calls'\nnth = 2",
        "id = 'inside'\nafter = 'Here'",
    ]
    result = verify(f"King calls{note}\n$${FALSE}$$", *claims, name=name)
    assert verdicts(result) == ["undecided", "refuted", "proved"]
    assert "is in a footnote" in result.err


@pytest.mark.parametrize(("start", "end"), [("", ""), ("", "<br>"), ("For $b > 0$\n", "")])
def test_a_number_between_two_formulas_is_not_guessed_to_be_the_first_ones(verify, start, end):
    text = f"{start}(1){end}\n$${TRUE}$$\n(2){end}\n$${FALSE}$$"
    above = verify(text, "id = '2'", name="post.md")
    assert above.status == 2 and "(1) stands above its formula" in above.err
    below = verify(f"$${TRUE}$$\n(1)\n$${FALSE}$$\n(2)", "id = '1'", "id = '2'", name="post.md")
    assert verdicts(below) == ["proved", "refuted"]


def test_a_number_at_the_end_of_a_line_does_not_stand_above_the_next_formula(verify):
    text = f"So ${TRUE}$ **(1)**  \n${FALSE}$ **(2)**  \n$q < 1$ **(3)**"
    assert verdicts(verify(text, "id = '1'", "id = '2'", name="post.md")) == ["proved", "refuted"]


@pytest.mark.parametrize(
    "formula",
    [
        "${} $",
        '<script type="math/tex">{}</script>',
        '<script type="math/tex; mode=display">% <![CDATA[\n{} %]]></script>',
    ],
)
def test_a_formula_that_mathjax_shows_is_not_passed_over_for_the_next_one(verify, formula):
    text = f"For $5 = $b$ the King calls {formula.format(FALSE)}. Of course $c < 1$."
    claim = "id = 'it'\nafter = 'King calls'\nwhere = []"
    assert verdicts(verify(text, claim, name="post.md")) == ["refuted"]


@pytest.mark.parametrize("image", ["![a plot of ${}$](plot.png)", '<img src="a.png" alt="${}$">'])
def test_a_formula_that_describes_an_image_is_not_taken_for_the_next_one(verify, image):
    text = f"King calls {image.format(TRUE)}\n\nso that ${FALSE}$"
    refusal = verify(text, "id = 'it'\nafter = 'King calls'", name="post.md").err
    assert ("cannot read" if "<img" in image else "an image") in refusal
    assert verdicts(verify(text, "id = 'it'\nafter = 'so that'", name="post.md")) == ["refuted"]


@pytest.mark.parametrize(
    "struck", ["~~{}~~", "<del>{}</del>", "%% {} %%", "<div hidden><div>Old</div>{}</div>"]
)
def test_a_formula_that_is_struck_out_is_not_judged(verify, struck):
    text = f"King calls {struck.format(f'${TRUE}$')} that is ${FALSE}$ and ~~no~~"
    assert "struck out" in verify(text, "id = 'it'\nafter = 'King calls'", name="post.md").err
    assert verdicts(verify(text, "id = 'it'\nafter = 'that is'", name="post.md")) == ["refuted"]


@pytest.mark.parametrize(
    ("name", "unread"),
    [
        ("paper.tex", r"\begin{IEEEeqnarray*}{c} @ \end{IEEEeqnarray*}"),
        ("post.md", r"\begin{numcases}{} @ \end{numcases}"),
        ("post.md", "{math}`@`"),
        ("post.md", "<d-math>@</d-math>"),
        ("post.md", "{% katex %}@{% endkatex %}"),
    ],
)
def test_words_do_not_point_past_a_formula_that_is_not_read(verify, name, unread):
    text = f"The King calls {unread.replace('@', FALSE)}\n\nAnd of course $c < 1$."
    assert "cannot read" in verify(text, "id = 'it'\nafter = 'King calls'", name=name).err
    assert verdicts(verify(text, "id = 'it'\nafter = 'of course'", name=name)) == ["proved"]


@pytest.mark.parametrize(
    "text",
    [
        *(f"Δ${TRUE}$", f"½${TRUE}$", "$c = 1$ in $2$ hands", "$c = 1$ third", "$q = 2$-thirds"),
        *(r"\[ c = \frac{100}{1+b} \] percent", r"\[ c = 1 \] minus $q$", "$c = 1$ in $b + 1$"),
    ],
)
def test_a_sign_or_a_unit_beside_a_formula_is_not_dropped(verify, text):
    assert "a formula may" in verify(f"We find {text}.", "id = 'it'\nafter = 'We find'").err


@pytest.mark.parametrize(
    ("formula", "verdict"),
    [
        (r"\[ c &lt; 1 \tag{1} \]", "proved"),
        (r"\[ c &gt; 1 \tag{1} \]", "refuted"),
        (r"\[c &#60; 1\] (1)", "proved"),
        (r"\begin{align*} c &amp;= \frac{1}{1+b} \\ &amp;&lt; 1 \tag{1} \end{align*}", "proved"),
        (r"\begin{align*} c &amp;= \frac{1}{1+b} \\ &amp;&gt; 1 \tag{1} \end{align*}", "refuted"),
    ],
)
def test_a_saved_web_page_escapes_the_signs_in_its_formulas(verify, formula, verdict):
    assert verdicts(verify(f"<p>So</p>\n{formula}\n", name="page.html")) == [verdict]


@pytest.mark.parametrize("gap", ["&nbsp;" * 4, "&nbsp; &nbsp;", "\u00a0" * 3, "\u3000", "&emsp;"])
def test_a_number_that_is_set_off_with_other_spaces_is_no_factor(verify, gap):
    for formula, verdict in ((TRUE, "proved"), (r"c = \frac{1}{3(1+b)}", "refuted")):
        page = rf"<p>\[{formula}{gap}(3)\]</p>"
        assert verdicts(verify(page, "id = '3'", name="page.html")) == [verdict]
    page = rf"<p>We find</p><p>\[(3){gap}{TRUE}\]</p>"
    assert verify(page, "id = 'it'\nafter = 'We find'", name="page.html").status == 2


@pytest.mark.parametrize(
    ("page", "verdict"),
    [
        (r"<p>\[c = 1\]</p> <p>\[- \frac{b}{1+b}\]</p>", "proved"),
        (r'<div class="math">\[c = 1\]</div><div class="math">\[- \frac{b}{1+b}\]</div>', "proved"),
        (rf"<p>\[{TRUE}\]</p><p>\[+ b\]</p>", "refuted"),
        (rf"<ul><li>\({TRUE}\)</li><li>\(+b\) is won.</li></ul>", "proved"),
        (rf"<table><tr><td>\({TRUE}\)</td><td>\(= b\)</td></tr></table>", "undecided"),
        (rf"<table><tr><td>\({TRUE}\)</td><td>≈ 90%</td></tr></table>", "undecided"),
        (rf"<table><tr><td>\({TRUE}\)</td></tr><tr><td>\(b\)</td></tr></table>", "proved"),
        (f"<tr>\n<td><p>${TRUE}$</p></td>\n<td>$= b$</td>\n</tr>", "undecided"),
        (f"<tr>\n<td>${TRUE}$</td>\n<td>=</td>\n<td>$b$</td>\n</tr>", "undecided"),
        (f"| ${TRUE}$ | = $b$ |", "undecided"),
        ("<p>$c$\n+ $q = 1$.</p>", "proved"),
        (f"<p>\n\n      ${TRUE}$\n      + $q$.</p>", "refuted"),
        (f"$$<br />\n{TRUE}<br />\n$$", "proved"),
        (f'${TRUE}$ <strong style="color:red;">if and only if</strong> $b > 1$.', "undecided"),
        (f"<IMG CLASS=tex alt SRC=1.png> and ${TRUE}$", "refused"),
        (f'<span class="katex-eq">c = 1</span> and ${TRUE}$', "refused"),
        (f'<img src="1.png" alt="c = 1/(2+b)"> and ${TRUE}$', "refused"),
        (rf"\begin{{aligned}} c &= 1 \end{{aligned}} and ${TRUE}$", "refused"),
        (f"the ``call'' ${FALSE}$ and the ``bluff'' ${TRUE}$", "refuted"),
        (rf"\begin{{align}} {TRUE} \\ % odds<br>&amp;= b \end{{align}}", "refuted"),
        (f"[tex]c = 1[/tex] and ${TRUE}$", "refused"),
        (f'<span style="display: none">${FALSE}$</span>', "refused"),
        (r"<nobr>\(c < 100\)</nobr>%", "proved"),
        (r"<font color=red>\(c > 1/2\)</font>/2", "refused"),
        (rf'<del datetime="2020">\({FALSE}\)</del> <ins>\({TRUE}\)</ins>', "refused"),
        (rf'<span style="text-decoration: line-through">\({FALSE}\)</span>', "refused"),
        (rf'<img class="latex" src="1.png" alt="c = 1"> and \({TRUE}\)', "refused"),
        (rf"![](https://example.org/latex?c=1) and \({TRUE}\)", "refused"),
        (rf'<span class="math inline"><em>c</em> = 1</span> and \({TRUE}\)', "refused"),
        (rf'<img src="cards.png"> <span class="math inline">\({TRUE}\)</span>', "proved"),
    ],
)
def test_a_web_page_is_read_as_it_is_laid_out(verify, page, verdict):
    found = verify(f"We find {page}", "id = 'it'\nafter = 'We find'", name="page.html")
    assert (verdicts(found) if found.out else ["refused"]) == [verdict]


@pytest.mark.parametrize(
    ("name", "layout"),
    [
        ("page.html", "<p>{}</p>\n<p>$${}$$</p>\n<p>{}</p>"),
        ("page.html", '<p>{}</p>\n<div class="math">\n\\[{}\\]</div>\n<p>{}</p>'),
        ("page.html", "<p>{}</p>\n<center>${}$</center>\n<p>{}</p>"),
        ("page.html", "<p>{}</p>\n<ol>\n<li>${}$</li>\n</ol>\n{}"),
        ("page.html", "<td><p>{}</p></td>\n<td><p>${}$</p></td>\n<td><p>{}</p></td>"),
        ("paper.tex", r"{} \begin{{center}}${}$\end{{center}} {}"),
        ("post.md", "{}\n\n$${}$$ as usual\n\n{}"),
        ("post.md", "{}\n\n${}$\n\n{}"),
        *(("post.md", f"{{}}:\n\n{mark} ${{}}$\n\n{{}}") for mark in ("1.", "*", "-", "a.")),
    ],
)
@pytest.mark.parametrize(
    "parts",
    [
        ("We see $b > 1$ if and only if", "c < 1", ""),
        ("If $b = 1$, then we see", r"c = \frac12", ""),
        ("We see", r"c < \frac12", "for all $b > 1$."),
    ],
)
def test_a_sentence_goes_on_round_a_formula_that_is_set_apart(verify, name, layout, parts):
    words = parts[0].split("$")[-1].strip(", ")
    found = verify(layout.format(*parts), f"id = 'it'\nafter = '{words}'", name=name)
    assert verdicts(found) == ["undecided"]


@pytest.mark.parametrize("name", ["paper.tex", "post.md"])
@pytest.mark.parametrize(
    "source",
    [r"Eq.~\eqref{a},", r"Eq. \ref{a}", r"Chen et al.~\cite{a},", r"Obs.~\ref{a},", "Obs.\n3"],
)
def test_an_abbreviation_does_not_end_a_sentence(verify, name, source):
    text = rf"With $b = 1$ in {source} we find $c = \frac12$."
    assert verdicts(verify(text, "id = 'it'\nafter = 'we find'", name=name)) == ["undecided"]


@pytest.mark.parametrize(
    "aside",
    [
        " (i.e., $q > 0$)",
        r" (by Eq.~\eqref{a})",
        " (and hence $q > 0$)",
        " (Chen (2006); Sigma)",
        " [@chen; @sigma]",
        ", and so OOP folds,",
        ", that is $q > 0$,",
    ],
)
def test_an_aside_does_not_hide_an_equivalence(verify, aside):
    claim = "id = 'it'\nafter = 'We find'"
    for text, verdict in (
        (f"We find $c < 1${aside} if and only if $b > 1$.", "undecided"),
        (f"We find $c < 1${aside} if and only if $b > 0$.", "proved"),
        (f"We find $c < 1${aside} here. OOP folds if and only if $b > 1$.", "proved"),
    ):
        assert verdicts(verify(text, claim, name="post.md")) == [verdict]
    text = f"We find $b > 1${aside} if and only if $c < 1$."
    claim = "id = 'it'\nafter = 'only if'"
    assert verdicts(verify(text, claim, name="post.md")) == ["undecided"]


@pytest.mark.parametrize(
    "start",
    [r"\begin{align} q &> 0 \\ \end{align}", "<script>MathJax = {tex: {tags: 'all'}}</script>"],
)
def test_no_number_is_counted_where_mathjax_counts_otherwise(verify, start):
    page = f"{start}\n{numbered(TRUE) * 3}"
    assert "not certain which equation" in verify(page, "id = '3'", name="page.html").err


@pytest.mark.parametrize(
    "unseen",
    ['<meta name="description" content="{}">', "<title>{}</title>", "<PRE>{}</PRE>"],
)
def test_an_equation_that_the_page_does_not_show_takes_no_number(verify, unseen):
    page = unseen.format(numbered(TRUE)) + numbered(TRUE) + numbered(FALSE)
    assert verdicts(verify(page, "id = '2'", name="page.html")) == ["refuted"]


@pytest.mark.parametrize("unsure", ["---\nsummary: {}\n---\n", "<p hidden>{}</p>"])
def test_an_equation_that_may_not_be_shown_leaves_the_count_in_doubt(verify, unsure):
    page = unsure.format(numbered(TRUE)) + numbered(TRUE) + numbered(FALSE)
    assert "not certain which equation" in verify(page, "id = '2'", name="post.md").err


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        (rf"${TRUE}$, which equals $\frac14 = 25\%$.", "undecided"),
        (rf"${TRUE}$, which equals $\frac13 \approx 33\%$.", "proved"),
        (rf"${TRUE}$, which simplifies to $1 - q$ (≈ 25%).", "undecided"),
        (rf"${TRUE}$, which simplifies to $1 - q$ (≈ 33%).", "proved"),
        (r"$c = \frac13$ (≈ 33%), which in turn equals $q$.", "undecided"),
        (rf"${TRUE}$, or $\frac{{1}}{{4}}$.", "undecided"),
        (rf"${TRUE}$, or $\frac13$.", "proved"),
        (rf"${TRUE}$ (or $\tfrac14 = 25\%$).", "undecided"),
        (f"${TRUE}$, and this equals exactly 1/4.", "undecided"),
        (f"${TRUE}$, namely 25%.", "undecided"),
        (f"${TRUE}$ ($1/4$).", "undecided"),
        (f"${TRUE}$ of the time, a mere 25%.", "undecided"),
        (f"${TRUE}$ (the MDF) — only 0.25.", "undecided"),
        (f"${TRUE}$, which leaves 67% to fold.", "proved"),
        (f"${TRUE}$ and folds 67% of the time.", "proved"),
        (f"${TRUE}$ against a bet of $> 1$.", "proved"),
        (f"${TRUE}$ is always $> 1/2$.", "undecided"),
        (f"${TRUE}$ is always $< 1/2$.", "proved"),
        (f"${TRUE}$ (≈ 25%) iff $b > 0$.", "undecided"),
        ("$c < 1$ <code>iff</code> $b < 2$.", "undecided"),
        ("$c < 1$ (as $K$ knows. See below) iff $b < 2$.", "undecided"),
        ("$c < 1$ holds in equil. $E$ iff $b < 2$.", "undecided"),
        *(
            (f"${TRUE}$, which equals {value}.", "undecided")
            for value in ("$1$ - $c$", "$1-q$/2", "$c$ times $b$", "1/(2+b)", "1/3²")
        ),
        *(
            (f"${TRUE}${value}\nof the time.", "undecided")
            for value in (", or −33%", " (≈ 0,25)", " (0.5)", r", or $\mathbf{50\%}$")
        ),
        *((f"${TRUE}$, which equals {value}.", "proved") for value in ("1/(1+b)", "$1$ - $q$")),
        ("$c < 30$&#160;%.", "refuted"),
        ("$c < 40$&#x25;.", "proved"),
        ("$c > 0$ w.r.t. OOP iﬀ $b < 2$.", "undecided"),
        (f"${TRUE}$ ~~$= q$~~.", "refused"),
        (r"$c = 0.333$\dots", "refused"),
        ("$c = 1$-in-3.", "refused"),
        ("$c = 33$ 1/3%.", "refused"),
        ("$q - c < 10$ percentage points.", "refused"),
    ],
)
def test_all_that_a_sentence_adds_to_a_value_counts(verify, text, verdict):
    found = verify(f"We find {text}", "id = 'it'\nafter = 'We find'\nwhere = 'b = 2'", name="a.md")
    assert (verdicts(found) if found.out else ["refused"]) == [verdict]


def test_a_relation_at_the_start_of_a_line_is_no_quotation_mark(verify):
    text = "We get\n$$\nq\n> 0\n$$\nand then\n$$\nq = b\n> c\n$$\n"
    assert verdicts(verify(text, "id = 'it'\nafter = 'and then'", name="post.md")) == ["refuted"]


@pytest.mark.parametrize(
    "text",
    [
        "If $b$ > 1, we see $q > c$.",
        r"For $b \nleq 1$, we see $q > c$.",
        "With $b = 1$, we see a call with prob. $c = 1/2$.",
        "With $b = 1$, we see a call with chc.~$c = 1/2$.",
        "With $b = 1$, we see a call with probab. $c = 1/2$.",
        "If $b = 1$ (the pot. See above), we see $c = 1/2$.",
        "So $b > 2$ if and only if we see a call with freq. $c < 1$.",
        "So we see that b > 2 if and only if $c < 1$.",
    ],
)
@pytest.mark.parametrize("name", ["paper.tex", "post.md"])
def test_the_start_of_a_sentence_is_not_lost(verify, text, name):
    assert verdicts(verify(text, "id = 'it'\nafter = 'we see'", name=name)) == ["undecided"]


@pytest.mark.parametrize(
    "gap",
    [
        "\\\n",
        "[1,5ex]",
        "\u200b",
        *(
            rf" \{x} "
            for x in ("vspace{2mm}", r"noalign{\smallskip}", "mbox{}", "pause", "enspace")
        ),
    ],
)
@pytest.mark.parametrize("rows", [(TRUE, "&= b"), ("c &< 1", r"\iff b &> 1")])
def test_a_row_goes_on_past_what_does_not_print(verify, gap, rows):
    text = rf"We find \begin{{align*}} {rows[0]} \\{gap}{rows[1]} \end{{align*}}"
    found = verify(text, "id = 'it'\nafter = 'We find'", name="post.md")
    assert found.status == 2 or verdicts(found) == ["refuted"]


@pytest.mark.parametrize("step", [r"\\ \indent $= b$", r"\hl{$= b$}", r"{\large $= b$}"])
def test_an_inline_chain_goes_on_past_a_command(verify, step):
    found = verify(f"We find ${TRUE}$ {step}", "id = 'it'\nafter = 'We find'")
    assert "may go on" in found.err


@pytest.mark.parametrize("space", ["\u00a0", "&thinsp;", "  ", r"\, "])
def test_a_percent_sign_after_a_space_starts_no_comment_in_markdown(verify, space):
    found = verify(f"We find $c < 40{space}%$.", "id = 'it'\nafter = 'We find'", name="post.md")
    assert r"Write \%" in found.err


@pytest.mark.parametrize(
    "text",
    ["$c > 1/2$ for b ∈ (0, 1).", "$c < 1$ (and $> 1/2$).", "$c < 1$, which is always $< 1/2$."],
)
def test_a_bound_in_the_text_counts(verify, text):
    found = verify(f"We find {text}", "id = 'it'\nafter = 'We find'", name="post.md")
    assert verdicts(found) == ["undecided"]


NOTE = r"\footnote{The pot is $1$ here.}"


@pytest.mark.parametrize(
    "text",
    [
        r"$b = 1 \implies q = 1/2$, so we see $c = 1/2$.",
        r"So we see \[ c = 1/2 \] and \[ q = 1/2 \quad \text{for } b = 1. \]",
        f"For $b = 1$,{NOTE} OOP calls, and we see $c = 1/2$.",
        f"We have $b > 1${NOTE} if and only if we see $c < 1$.",
        f"So we see ${TRUE}$,{NOTE} which equals $b$.",
        r"So we see $c = 1/2$.\footnote{For $b = 1$.} Next we turn to the queen.",
        r"So we see $c + q = 1$ (\SI{25}{\percent}).",
        f"For $b = 1$, with {'$A$ or $Q$ against $K$, ' * 4} we see $c = 1/2$.",
        "If $b = 1$, as for B. Chen, we see $c = 1/2$.",
    ],
)
def test_a_sentence_is_read_past_its_other_formulas(verify, text):
    assert verdicts(verify(text, "id = 'it'\nafter = 'we see'")) == ["undecided"]


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        (r"\begin{align*} b &> 1 \eqv \\ c &< 1 \end{align*}", "refuted"),
        (r"\begin{align*} b &> 1 \eqv \\ c &< 1/2 \end{align*}", "proved"),
        (r"\[ c < 1 \] \[ \eqv b > 1 \]", "refuted"),
    ],
)
def test_an_arrow_in_a_macro_links_formulas(verify, text, verdict):
    text = rf"\newcommand{{\eqv}}{{\;\Longleftrightarrow\;}} We find {text}"
    assert verdicts(verify(text, "id = 'it'\nafter = 'We find'")) == [verdict]


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        (f"$${TRUE}$$\n\n## Example\n\nFor a pot-sized bet, ${TRUE}$ = $1/2$.", "proved"),
        ("$c = 1$ at first.\n\nIn fact $c = 1$ − $q$.", "refuted"),
        ("$c < 1$ if and only if it is an overbet. Suppose $c < 1$.", "undecided"),
        ("$c > 1/2$ when b < 1. Since $c > 1/2$, most hands call.", "undecided"),
    ],
)
def test_a_formula_that_is_repeated_is_a_statement_of_its_own(verify, text, verdict):
    found = verify(f"We find {text}", "id = 'it'\nafter = 'We find'", name="post.md")
    assert verdicts(found) == [verdict]


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("IP overbets if and only if we see $c < 1/2$.", "undecided"),
        ("IP overbets if and only if we see $c < 1$.", "undecided"),
        ("IP bets the pot if and only if we see $c = 1/2$.", "undecided"),
        (f"The gain is zero if and only if we see ${TRUE}$.", "proved"),
        (f"The queen is indifferent exactly when we see ${FALSE}$.", "refuted"),
        (f"This is equivalent to what we see: ${FALSE}$.", "refuted"),
        ("So $b > 1$ if and only if\n\n- $q > 0$, and\n- we see $c < 1$.", "undecided"),
        ("So $b > 1$ if and only if (i) $q > 0$; and (ii) we see $c < 1$.", "undecided"),
        ("So $b > 1$ if and only if it folds so often that we see $c < 1$.", "undecided"),
        *(
            (f"So we see $c < 1$ if and only if{side}.", "undecided")
            for side in (
                *(" $q > 0$, or equivalently $b > 1$", " $q > 0$ (i.e. $b > 1$)"),
                *(":\n\n- $b > 0$\n- $b < 1$", " $b > 0$ but $b < 1$"),
            )
        ),
        ("So we see $c < 1$ if and only if $q > 0$, or equivalently $b > 0$.", "proved"),
        (r"So we see $c < 1$, $\text{iff}$ $b > 1$.", "undecided"),
        ("So we see $c < 1$; this holds if and only if $b > 1$.", "undecided"),
    ],
)
def test_no_side_of_an_equivalence_is_lost(verify, text, verdict):
    assert verdicts(verify(text, "id = 'it'\nafter = 'we see'", name="post.md")) == [verdict]


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        *((f"For {x}, we see @.", "undecided") for x in ("0<b<2", "2 > b", "2b = 2", "b ⩽ 1")),
        ("So we see @ if:\n\n- b = 1", "undecided"),
        ("If $b = 1$, then:\n\n- It bluffs.\n- And we see @.", "undecided"),
        ("If $b = 1$, then:\n\n- It bluffs.\n\nAnd for any bet.\n\n- And we see @.", "refuted"),
        ("If $b = 1$, we see the following.\n\n$@$", "undecided"),
        ("So we see @.[^a]\n\nMore.\n\n[^a]: For $b = 1$.", "undecided"),
        ("So we see @.[^a]\n\nMore.[^b]\n\n[^a]: See $K$.\n[^b]: For $b = 1$.", "refuted"),
    ],
)
def test_a_condition_counts_however_it_is_set(verify, text, verdict):
    text = text.replace("@", "$c = 1/2$")
    assert verdicts(verify(text, "id = 'it'\nafter = 'we see'", name="post.md")) == [verdict]


def verdict_on(verify, text, name="paper.tex"):
    result = verify(text, "id = 'it'\nafter = 'we see'", name=name)
    return verdicts(result)[0] if result.out else "refused"


@pytest.mark.parametrize(
    "text",
    [
        *("pot $+ 2b = 1 + 2b$", "MDF $+ c = 1 - q$", "pot $-$ $c = q$", "equity $- c = q$"),
        *("pot $-c = q$", "the rest ${} + c = 1$", "pot\n$− c = q$"),
        *(f"$q = b${gap}/{gap}(1+b)" for gap in (r"\,", r"\;", r"\ ", r"\thinspace ", "\u200b")),
        r"1\,--\,$c = \frac{1}{1+b}$",
        r"\begin{align*} & \frac12 \\ & (1+q) = \frac{1+2b}{2+2b} \end{align*}",
        rf"${TRUE}$, or $\frac{{b}}{{1+b}}$.",
        rf"${TRUE} \; (3-1)$",
        rf"${TRUE} \; (b)$",
        rf"${TRUE}^{{[2]}}$",
    ],
)
def test_no_operand_is_lost_or_made_up(verify, text):
    assert verdict_on(verify, f"So we see {text}") in ("undecided", "refused")


def test_a_minus_may_start_a_statement(verify):
    assert verdict_on(verify, "So we see that $-c = q - 1$.") == "proved"


@pytest.mark.parametrize(
    ("sign", "true", "false"),
    [
        *((sign, "1 - b + b @ q", "1 - q @ 1") for sign in ("-", "−", "–")),
        *((sign, r"\frac{2}{1+b} @ \frac12", "(1 - q) @ 2") for sign in ("*", r"\ast", "∗", "×")),
    ],
)
@pytest.mark.parametrize(
    "layout", [r"\begin{align*} c &= A \\ & @ B \end{align*}", r"\[ c = A @ \] \[ B \]"]
)
def test_no_spelling_of_a_sign_cuts_a_formula(verify, layout, sign, true, false):
    for formula, verdict in ((true, "proved"), (false, "refuted")):
        first, second = formula.split("@")
        text = layout.replace("A", first).replace("B", second).replace("@", sign)
        assert verdict_on(verify, f"So we see {text}") in (verdict, "refused")


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("The following are equivalent:\n\n1. $b > 1$.\n2. Here we see $c < 1/2$.", "undecided"),
        ("The following are equivalent:\n\n1. Here we see $c < 1$.\n2. $b > 1$.", "undecided"),
        ("So we see $c < 1/2$ and $b > 1$ are equivalent.", "undecided"),
        ("So $b > 1$ and, we see, $c < 1$ are equivalent.", "undecided"),
        (r"So we see $$\begin{gathered} b = 1 \\ \Downarrow \\ c = 1/2 \end{gathered}$$", "proved"),
        (rf"$${TRUE}.$$ The bluffing rate we see $$= \frac{{b}}{{1+b}}$$", "refused"),
        (rf"$${TRUE}.$$ Rewriting this, we see $$= \frac{{b}}{{1+b}}$$", "refuted"),
    ],
)
def test_words_and_arrows_between_statements_are_heeded(verify, text, verdict):
    assert verdict_on(verify, text, "post.md") == verdict


@pytest.mark.parametrize(
    ("words", "verdict"),
    [
        *((x, "undecided") for x in (" (rounded).", ", to two decimal places.", " or less.")),
        *((x, "undecided") for x in (" (percent).", ", approximately.")),
        *((x, "undecided") for x in (", give or take.", " or thereabouts.", " to within $0.01$.")),
        *((x, "undecided") for x in (" to within 0.01.", " to first order in $b$.")),
        (", at least in this game.", "refuted"),
    ],
)
def test_words_after_an_equation_may_loosen_it(verify, words, verdict):
    claim = "id = 'it'\nafter = 'we see'\nwhere = 'b = 2'"
    assert verdicts(verify(f"So we see $c = 0.33${words}", claim)) == [verdict]


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        *(
            (f"$c = 1$ {x}.", "refused")
            for x in ("of every 3", "in one hundred", "cent", "basis point")
        ),
        *((f"$c = 33$ {x}.", "refused") for x in ("per 100 hands", "bb/100", "mbb/hand", "pp")),
        ("$c = 2$ in this game.", "refuted"),
        ("$c = 2$ per hand.", "refuted"),
    ],
)
def test_words_after_a_number_may_give_it_a_scale(verify, text, verdict):
    assert verdict_on(verify, f"So we see {text}") == verdict


KUHN = """id = 'it'\ngame = 'kuhn'\nequilibria = 'some'
    notation = { a = "freq(Q, '', 'bet')", v = "freq(A, '', 'bet')" }"""


@pytest.mark.parametrize(("factor", "verdict"), [(2, "undecided"), (3, "proved")])
@pytest.mark.parametrize(
    "text",
    [
        r"For $a \in [0, 1/3]$ we see $v = Ka$.",
        r"With $a$ in $[0, 1/3]$ we see $v = Ka$.",
        r"With $a$ between $0$ and $1/3$ we see $v = Ka$.",
        r"For any $a$ we see $v = Ka$.",
        r"With $a$ in [0, 1/3] we see $v = Ka$.",
        r"Whatever $a$ is, we see $v = Ka$.",
        r"So we see $v = Ka$ for 0 ≤ a ≤ 1/3.",
        r"So we see $v = Ka$. Here $0 \le a \le 1/3$.",
        r"So we see $v = Ka$, where $a$ lies in the interval $[0, 1/3]$.",
        r"So we see $v = Ka$ as $a$ ranges over $[0, 1/3]$.",
        r"So we see $v = Ka$ for $a$ up to $1/3$.",
        r"So we see $v = Ka$, where $a$ is arbitrary.",
        r"So we see \begin{align} v &= Ka \\ 0 &\le a \le 1/3 \end{align}",
    ],
)
def test_a_range_of_play_in_the_text_may_mean_each_of_its_values(verify, text, factor, verdict):
    claim = f"{KUHN}\nafter = 'we see'"
    assert verdicts(verify(text.replace("K", str(factor)), claim)) == [verdict]


@pytest.mark.parametrize("factor", [2, 3])
@pytest.mark.parametrize("text", [r"$v = a + 2, 0 \le a \le 1/3$", "$v = a + 2$ for any $a$"])
def test_a_correction_must_hold_on_the_printed_range_of_play(verify, text, factor):
    claim = f"{KUHN}\nafter = 'we see'\nexpect = 'refuted'\ncorrection = 'v = {factor}a'"
    assert verify(f"So we see {text}.", claim).status == (0 if factor == 3 else 1)


@pytest.mark.parametrize("words", ["only if", "if and only if", "precisely when"])
@pytest.mark.parametrize(("bound", "verdict"), [(2, "undecided"), (1, "proved")])
def test_a_where_that_repeats_the_text_does_not_hide_the_converse(verify, words, bound, verdict):
    claim = f"id = 'it'\nafter = 'we see'\nwhere = '{bound} < b'"
    assert verdicts(verify(f"So we see $c < 1/2$ {words} $b > {bound}$.", claim)) == [verdict]


@pytest.mark.parametrize(
    ("text", "where", "verdict"),
    [
        ("$c = 1/(1+b)$ only when $b = 1$", ["b = 1"], "undecided"),
        ("$c = 1/2$ only when $b = 1$", ["b = 1"], "proved"),
        (r"$c \ge 1/4$ if and only if $b = 1$", ["b = 1"], "undecided"),
        ("$c < 1/2$ if and only if $b/2 > 1$", ["b > 2", "b < 9"], "undecided"),
        ("$c < 1/2$ if and only if $2b > 2$", ["b > 1", "b < 9"], "proved"),
        (r"$c \le 1/2$ if and only if $b \ge 2$", ["b > 2"], "undecided"),
        ("$c < 1/2$ only if $q > 2/3$", ["q > 2/3"], "undecided"),
        (r"$c < 1/2 \text{ for } b > 2$, and conversely", None, "undecided"),
    ],
)
def test_a_converse_is_tried_where_its_condition_can_fail(verify, text, where, verdict):
    claim = "id = 'it'\nafter = 'we see'" + (f"\nwhere = {where}" if where else "")
    assert verdicts(verify(f"So we see {text}.", claim)) == [verdict]


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        *((f"$v = 1$ {x}", "undecided") for x in ("whenever $a > 0$", "for $0 < a < 1$")),
        *((f"$v = 1$ {x}", "undecided") for x in ("for 0 ≤ a ≤ 1/3", "in every equilibrium")),
        *((x, "proved") for x in ("$v = 1$ in one equilibrium", "$v = a = 0$ here")),
    ],
)
def test_a_value_is_proved_from_one_equilibrium_only_if_no_more_is_said(verify, text, verdict):
    claim = f"{KUHN}\nafter = 'we see'"
    assert verdicts(verify(f"So we see {text}.", claim)) == [verdict]


def test_one_part_of_an_either_or_is_not_judged_alone(verify):
    text = r"So we see either $c < 1/2$ (an overbet) or $q \le 1/2$ (a small bet)."
    assert verdict_on(verify, text) == "undecided"


@pytest.mark.parametrize("words", ["for some size", "and $c = 1/3$ for one and two, respectively"])
def test_a_value_that_is_given_for_one_size_is_not_refuted_at_another(verify, words):
    assert verdict_on(verify, f"So we see $c = 1/2$ {words}.") == "undecided"


def empheq(options):
    return rf"\begin{{empheq}}[{options}]{{equation}} {TRUE} \end{{empheq}}"


@pytest.mark.parametrize(
    "text",
    [
        empheq(r"left=\empheqlbrace, right={\empheqrbrace \implies c = \frac{b}{1+b}}"),
        empheq("left={q=}"),
        rf"\begin{{align}} {TRUE} \nonumber \\[-8pt] \\[-8pt] {FALSE} \nonumber \end{{align}}",
        rf"\begin{{align*}} {TRUE} \\ \tag{{1}} \\ {FALSE} \end{{align*}}",
        numbered(r"2q = \frac{1}{1+b}\,\,(2b)"),
        numbered(TRUE + r"\quad (0.4)"),
    ],
)
def test_no_part_of_a_numbered_display_is_dropped(verify, text):
    result = verify(text)
    assert not result.out and "paper.tex:1" in result.err


def test_a_brace_or_a_box_round_a_display_adds_nothing(verify):
    assert verdicts(verify(empheq(r"left={\empheqlbrace\,}, box=\fbox"))) == ["proved"]


@pytest.mark.parametrize("number", [r"\tag{1}", r"\qquad (1)"])
def test_a_number_after_an_environment_stands_for_all_its_rows(verify, number):
    text = f"$$\n\\begin{{align*}}\n{FALSE} \\\\\n{TRUE}\n\\end{{align*}}\n{number}\n$$\n"
    assert verdicts(verify(text, name="post.md")) == ["refuted"]


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        (r"we see $c \neq 1/2$ except at $b = 1$.", "undecided"),
        (r"Otherwise we see $c \le 1/2$.", "undecided"),
        (r"And we see $c \le 1/2$ otherwise.", "undecided"),
        (f"So we see ${FALSE}$, since otherwise a bluff gains.", "refuted"),
    ],
)
def test_a_sentence_may_leave_a_case_out(verify, text, verdict):
    assert verdict_on(verify, text) == verdict


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        (r"$c > \frac12 \equiv b < 1$", "undecided"),
        (r"$c = 1 - q \equiv 1 - bc = \frac{1}{1+b}$", "proved"),
        (r"$c \equiv \frac{1}{2+b} < 1$", "refuted"),
        (r"$c = 0 \vee (1 - b) \ge 0$", "refused"),
        (rf"${TRUE} \wedge q < 1$", "proved"),
        (rf"${TRUE}$ → $1$ as $b \to \infty$.", "refused"),
        (f"${TRUE}$ → 1 as b → ∞.", "refused"),
        (f"${TRUE}$ → $K$ folds often.", "proved"),
        (r"$q = bc$ $\defeq \frac{b}{2+b}$", "refused"),
        (r"$q = bc$ $\eqby{1}$ $\frac{b}{2+b}$", "refused"),
        (r"$c = 1-q$ is $\frac{1}{2+b}$.", "undecided"),
        (r"that, to two decimal places, $c = 0.33$.", "undecided"),
        (r"$c \stackrel{(a)}{\le} 1 \hphantom{xx}$", "proved"),
    ],
)
def test_a_sign_with_two_meanings_is_not_guessed(verify, text, verdict):
    macros = r"\newcommand{\defeq}{\stackrel{\text{def}}{=}} \def\eqby#1{\overset{(#1)}{=}}"
    assert verdict_on(verify, f"{macros} So we see {text}") == verdict


@pytest.mark.parametrize(("pot", "verdict"), [(1, "proved"), (2, "undecided")])
def test_an_amount_in_pots_is_not_taken_for_chips(verify, pot, verdict):
    claim = f"id = 'it'\nafter = 'we see'\nwhere = 'b = 2'\nwith.pot = {pot}"
    assert verdicts(verify("So we see $b = 2$ pots.", claim)) == [verdict]


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        ("$V = 150$ percent of the pot.", ""),
        ("$V = 75$ percent of the starting pot.", ""),
        ("$V = 3/2$, or 150% of the pot.", ""),
        ("$V = 3/4$ (of the pot).", ""),
        (r"$V = 3/2 \quad \text{(of the pot)}$.", ""),
        ("$V > 1$ of the pot if and only if $b > 0$.", "iff = 'b > 0'"),
        *((f"$c = 40$ percent {x}.", "") for x in ("(Rounded)", "of the time or less")),
    ],
)
def test_a_unit_or_a_loosening_is_seen_past_other_words(verify, text, keys):
    claim = "id = 'it'\nafter = 'we see'\nwhere = 'b = 2'\nwith.pot = 2\nnotation.V = 'ev(ip)'\n"
    assert verdicts(verify(f"So we see {text}", claim + keys, name="post.md")) == ["undecided"]


def test_a_pot_that_grows_is_no_harmless_unit_for_a_size(verify):
    Path("two.toml").write_text(
        'stack = 4\nstreets = 2\nchoose = ["x", "y"]\noop.range = "K"\n'
        'ip = { range = { A = 1, Q = 9 }, bets = [["x"], ["y"]] }'
    )
    claim = "id = 'it'\nafter = 'bets'\ngame = 'two.toml'\nnotation.R = 'best(y)'"
    assert verdicts(verify(r"It bets $R = 300\%$ of the pot.", claim)) == ["undecided"]
    assert verdicts(verify(r"It bets $R = 3$ chips.", claim)) == ["proved"]


@pytest.mark.parametrize(
    "rows", [r"c &> 0 \\ &< 0.6", r"c &> 0 \\ &\ne 1/2", r"c &< 1 + q \\ &> q"]
)
def test_a_row_that_turns_back_is_refused(verify, rows):
    assert "compared in two ways" in verify(numbered(rf"\begin{{split}} {rows} \end{{split}}")).err


@pytest.mark.parametrize(
    "unit",
    [
        *("of the pot size", "the pot", "the size of the Pot", "of this 2-chip pot"),
        *("of the stack", "(as a fraction of pot)"),
    ],
)
def test_a_unit_is_seen_in_any_wording(verify, unit):
    claim = (
        "id = 'it'\nafter = 'we see'\ngame = ''\nnotation.W = \"best_ev(ip, game='von-neumann')\""
    )
    assert verdicts(verify(f"So we see $W = 10/9$ {unit}.", claim)) == ["undecided"]
    assert verdicts(verify("So we see $W = 10/9$, as the pot is 2.", claim)) == ["proved"]


@pytest.mark.parametrize(
    "text",
    [
        r"$c = 1/3$, or 25\% when IP bets.",
        r"$c = 1/3$ (≈ 25\% against a 2x pot bet).",
        r"$c + q = 1$, which equals 50\% for every bet size.",
        rf"${TRUE}$, or 25\% for the bettor in this spot.",
    ],
)
def test_a_value_is_not_dropped_for_the_words_after_it(verify, text):
    claim = "id = 'it'\nafter = 'we see'\nwhere = 'b = 2'"
    assert verdicts(verify(f"So we see {text}", claim)) == ["undecided"]


def test_a_fallback_for_a_package_s_fraction_is_not_relied_on(verify):
    text = (
        r"\usepackage{nicefrac} \providecommand{\nicefrac}[2]{#1/#2} we see $c = \nicefrac1{1+b}$"
    )
    assert verdict_on(verify, text) == "refused"


@pytest.mark.parametrize(
    ("pot", "unit", "verdict"),
    [
        *((2, x, "undecided") for x in ("(in pots)", "relative to the pot", "pot-sized bets")),
        *((2, x, "undecided") for x in ("in pot units", "starting pots", "effective stacks")),
        *((1, x, "undecided") for x in ("of the final pot", "of the pot after the bet")),
        *((1, x, "proved") for x in ("(in pots)", "of the starting pot", "to win the pot")),
        *((2, x, "proved") for x in ("against a pot-sized bet", "in view of the pot odds")),
    ],
)
def test_only_a_starting_pot_of_one_is_a_harmless_unit(verify, pot, unit, verdict):
    claim = f"id = 'it'\nafter = 'we see'\nwhere = 'b = 2'\nwith.pot = {pot}"
    assert verdicts(verify(f"So we see $b = 2$ {unit}.", claim)) == [verdict]


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("So we see $B = 1$, expressed as a pot fraction.", "undecided"),
        ("So we see $B = 2$, with the pot as the unit.", "undecided"),
        ("As a fraction of the pot, we see $B = 1$.", "undecided"),
        (r"So we see $B = 200\%$.", "undecided"),
        ("With a pot of 2, we see $B = 2$, a pot-sized bet.", "proved"),
    ],
)
def test_an_amount_may_be_in_pots_wherever_its_sentence_says_so(verify, text, verdict):
    claim = "id = 'it'\nafter = 'we see'\ngame = 'von-neumann'\nnotation.'B^*' = 'best(B)'"
    assert verdicts(verify(text.replace("$B", "$B^*"), claim)) == [verdict]


@pytest.mark.parametrize(
    ("between", "verdict"),
    [
        ("while IP bluffs with $q = bc$, which gives", "refused"),
        ("and $q = bc$, that is,", "refused"),
        ("and using $q = bc$, this gives", "proved"),
    ],
)
def test_a_display_may_go_on_from_a_statement_in_the_text(verify, between, verdict):
    text = rf"\[ c = 1 - q, \] {between} we see \[ = \frac{{1}}{{1+b}} \]"
    assert verdict_on(verify, text) == verdict


@pytest.mark.parametrize(
    ("words", "verdict"),
    [
        ("and the bluffing frequency is", "refused"),
        ("and with a pot-sized bet", "undecided"),
        ("and so", "refuted"),
    ],
)
def test_words_between_rows_may_change_the_subject_or_the_case(verify, words, verdict):
    text = rf"we see \begin{{align*}} c &= 1 - q \\ \intertext{{{words}}} &= 1/2 \end{{align*}}"
    assert verdict_on(verify, text) == verdict


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        (r"So $q$, we see $c \in (0, 1)$.", "proved"),
        (r"So $q$, $c \in (0, 1)$.", "proved"),
        (r"So $q$, $c \le \frac{1}{1+b}$.", "undecided"),
        (r"So $2c$ and $c < 1$.", "undecided"),
        ("For each $b$, $c < 1$.", "proved"),
        (f"Given $q$, ${TRUE}$.", "proved"),
    ],
)
def test_a_name_before_a_bound_may_share_it(verify, text, verdict):
    claim = "id = 'it'\nafter = 'Now'\nnth = 2"
    assert verdicts(verify(f"Now look. {text}", claim)) == [verdict]


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("In percent, we see that it is $c = 100/3$.", "undecided"),
        ("To two decimal places, we see that it is $c = 0.33$.", "undecided"),
        ("In this game, we see that it is $c = 0.33$.", "refuted"),
        ("So we see $c = 1/3$, or 1 in 4.", "undecided"),
        ("So we see $c = 1/3$, that is, 1 time out of 3.", "proved"),
    ],
)
def test_a_sentence_may_loosen_a_value_or_give_it_again(verify, text, verdict):
    assert verdicts(verify(text, "id = 'it'\nafter = 'we see'\nwhere = 'b = 2'")) == [verdict]


@pytest.mark.parametrize(
    ("row", "verdict"),
    [("& $= 1/b$", "undecided"), ("& $= 1 - q$", "proved"), ("bluff & $= 1/b$", "proved")],
)
def test_a_chain_may_go_on_in_the_next_row_of_a_table(verify, row, verdict):
    text = rf"we see \begin{{tabular}}{{ll}} call & ${TRUE}$ \\ {row} \end{{tabular}}"
    assert verdict_on(verify, text) == verdict


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        (r"$$\frac13 = 0.33 \tag{approx.}$$", "undecided"),
        (r"$$\frac13 = \underbrace{0.33}_{\text{rounded}}$$", "undecided"),
        (r"$$\frac13 = 0.33 \tag{call}$$", "refuted"),
        (r"$$c = \underbrace{\frac12}_{\text{if the bet is pot}}$$", "undecided"),
        (r"$$c = 1 - \underbrace{\frac12}_{\text{pot won}}$$", "refuted"),
        ("$c > 1/2$ until $b = 1$.", "undecided"),
        ("$c > 1/2$ for all $b$ in $(0, 1)$.", "undecided"),
        ("$c > 1/2$ in terms of $b$.", "restricted"),
        (r"$c > 0$ and less than $\frac12$.", "undecided"),
        ("$c = 1 - q$, which is less than 1/2.", "undecided"),
        ("$c > 0$ and is less than $1$.", "proved"),
    ],
)
def test_labels_and_bounds_in_words_count(verify, text, verdict):
    assert verdict_on(verify, f"So we see {text}", "page.md") == verdict


@pytest.mark.parametrize(
    ("text", "nth", "verdict"),
    [
        ("the ratio of bluffs $q$ to calls $c = 2$.", 2, "undecided"),
        ("the sum of $q$ and $c = 1$.", 2, "undecided"),
        ("at least one of $c = 1$ and $q = 2/3$ holds.", 1, "undecided"),
        ("at least one of $q = 2/3$ and $c = 1$ holds.", 2, "undecided"),
        ("the derivative of $c = -1/9$.", 1, "undecided"),
        ("$c = 1/3$, or simply $q$.", 1, "undecided"),
        ("$c = 1/3$ by indifference, $= 1 + q$ by algebra.", 1, "undecided"),
        ("$c = 1/3$, or in other words $q$.", 1, "undecided"),
        ("$c = 1/3$, and so equals $q$.", 1, "undecided"),
        ("$c = 1/3$, or simply $1 - q$.", 1, "proved"),
        ("the sum of $q$ and $c$ is 1, and $c = 1$.", 3, "refuted"),
        ("$c = 1$ against one of the bets.", 1, "refuted"),
    ],
)
def test_words_may_hold_a_part_of_a_side(verify, text, nth, verdict):
    claim = f"id = 'it'\nafter = 'Now'\nnth = {nth}\nwhere = 'b = 2'"
    assert verdicts(verify(f"Now {text}", claim)) == [verdict]


def verdict_on_row(verify, rows, keys=""):
    result = verify(rf"\begin{{align}} {rows} \end{{align}}", f"id = 'x'\n{keys}")
    return verdicts(result)[0] if result.out else "refused"


@pytest.mark.parametrize(
    "reason",
    [
        *(r"\text{simplifying:}\quad &", r"\text{simplifying} \quad &", r"\textit{Step 2:} &"),
        *(r"\text{by } \eqref{x} &", r"(\text{by } \eqref{x}) &", r"\eqref{x} &", "(2) &"),
        *(r"[\text{indifference}] &", r"(q = bc) \quad &", r"\text{as } q = bc, &", "(*) &"),
        *(r"\text{Step 2:}", r"\text{indifference} &&", r"\text{expanding}: \; &"),
        *(
            r"\text{which simplifies to} &",
            r"\text{after simplifying} &",
            r"\because q = bc \quad &",
            "2. &",
        ),
    ],
)
def test_a_reason_before_a_step_does_not_end_the_chain(verify, reason):
    start = rf"c &= \frac{{1}}{{1+b}} \label{{x}} \\ {reason} = 1 - q"
    assert verdict_on_row(verify, start) in ("proved", "refused")
    assert verdict_on_row(verify, rf"{start} \\ {reason} = 1 - b") != "proved"


@pytest.mark.parametrize(
    "row",
    [
        *("(1+b)q &= 7", "(1+b) &= 7", r"\text{EV} &= 7", r"\text{EV}(b=1) &= 7", "q :&= 7"),
        *(r"\text{By \eqref{x}:} \quad q &= 7", r"\text{Bluffs} \quad q &= 7"),
    ],
)
def test_a_left_side_is_no_reason(verify, row):
    assert verdict_on_row(verify, rf"c &= \frac{{1}}{{1+b}} \label{{x}} \\ {row}") == "proved"


@pytest.mark.parametrize(
    "row",
    [
        *(rf"{words} c &= 1/2" for words in (r"b = 1:\quad", r"(b=1)\quad", r"b=1,\quad")),
        *(r"\text{Let } b &= 1", r"\text{Suppose } b &= 1.", "&b = 1:", "b &= 1."),
        *(r"&\textbf{Case 1: } b = 1", r"&\textbf{Case 1 ($b = 1$)}", r"&\text{Case b = 1:}"),
        *(r"&\underline{\text{Case } b = 1}", r"&(\text{case } b = 1)", r"&b \to 1:"),
        *(
            "[b = 1]",
            r"\boxed{b = 1:}",
            r"&\textbf{A pot-sized bet}",
            r"\text{Small bets:} \quad c &= 1/2",
        ),
    ],
)
def test_a_condition_in_an_earlier_row_may_hold_for_the_rest(verify, row):
    rows = rf"{row} \\ q &= 1/2 \label{{x}}"
    assert verdict_on_row(verify, rows) == "undecided"
    assert verdict_on_row(verify, rows, "where = 'b = 1'") == "proved"
    assert verdict_on_row(verify, rows, "where = []") == "refuted"


def test_a_condition_in_a_later_row_excuses_only_what_holds_under_it(verify):
    rows = r"c &= VALUE \label{x} \\ q &= 1/2 \quad \text{at } b = 1"
    assert verdict_on_row(verify, rows.replace("VALUE", "1/2")) == "undecided"
    assert verdict_on_row(verify, rows.replace("VALUE", "1/3")) == "refuted"
    tagged = r"c &= 1/2 \label{x} \\ q &= 1/2 \tag{at $b = 1$}"
    assert verdict_on_row(verify, tagged) == "undecided"


@pytest.mark.parametrize(
    "hidden",
    [
        *("[//]: # (old: $X$)", "[comment]: <> ($X$)", '[//]: # "$X$"', "[//]: # (a\n$X$)"),
        *("{/*\n$$X$$\n*/}", "{{/* $X$ */}}", "{::comment}\n$$X$$\n{:/}", "{# $X$ #}", "% $X$"),
        *("{%- comment -%} $X$ {%- endcomment -%}", "{{< comment >}} $X$ {{< /comment >}}"),
        *("::: {.content-hidden}\n$$X$$\n:::", "{-- $X$ --}", "{>> $X$ <<}"),
    ],
)
def test_a_formula_in_a_comment_is_not_taken_for_the_printed_one(verify, hidden):
    comment = hidden.replace("X", TRUE)
    assert verdict_on(verify, f"So we see\n\n{comment}\n\n$${FALSE}$$", "a.md") != "proved"
    assert verdict_on(verify, f"{comment}\n\nSo we see\n\n$${TRUE}$$", "a.md") == "proved"


@pytest.mark.parametrize(
    ("block", "verdict"),
    [
        ("```{important}\nX\n```", "refuted"),
        ("~~~{admonition} The result\n:class: tip\nX\n~~~", "refuted"),
        ("````{prf:theorem}\n```{note}\nX\n```\n```python\n$x = 1$\n```\n````", "refuted"),
        ("> ```ad-note\n> X\n> ```", "refuted"),
        ("```{=latex}\nX\n```", "refused"),
        ("```{tab-item} First\nX\n```", "refused"),
        ("```{code-cell} python\nX\n```", "proved"),
        ("```latex\nX\n```", "proved"),
    ],
)
@pytest.mark.parametrize("claim", ["id = '1'", "id = 'it'\nafter = 'we see'"])
def test_a_fence_that_prints_its_formula_is_no_code(verify, block, verdict, claim):
    text = f"So we see\n\n{block.replace('X', numbered(FALSE))}\n\nThen\n\n{numbered(TRUE)}"
    result = verify(text, claim, name="a.md")
    assert (verdicts(result)[0] if result.out else "refused") == verdict


@pytest.mark.parametrize(
    "form",
    ["```katex\nX\n```", "{% math %}X{% endmath %}", "[; X ;]", "{{< math >}}X{{< /math >}}"],
)
def test_words_do_not_point_past_the_formula_of_a_site_generator(verify, form):
    text = f"So we see\n\n{form.replace('X', FALSE)}\n\nThen\n\n$${TRUE}$$"
    assert verdict_on(verify, text, "a.md") in ("refuted", "refused")


def test_a_labelled_display_may_have_a_number(verify):
    result = verify(f"$${FALSE}$$ {{#eq-call}}\n\n{numbered(TRUE)}", name="a.qmd")
    assert "labelled display" in result.err


def test_a_value_in_the_limit_is_not_refuted(verify):
    assert verdict_on(verify, "So we see $c = 0$ in the limit.") == "undecided"


@pytest.mark.parametrize("name", ["a.md", "a.tex"])
@pytest.mark.parametrize(
    "text",
    [
        *(f"{side} $X$" for side in ("MDF =", "**MDF** =", "MDF >", "EV ≈", "1 - MDF =", "E[V] =")),
        *(f"{side} $X$" for side in ("V' =", "c² =", "c<sub>K</sub> =", "call rate=", "EV >=")),
        *("c =\n\n$$X$$\n", r"MDF = \[ X \]", "MDF$(1+b) = 1+b$", "\n$$X$$\n= MDF"),
    ],
)
def test_a_side_that_is_typed_outside_the_formula_is_not_dropped(verify, text, name):
    assert verdict_on(verify, f"So we see {text.replace('X', TRUE)}.", name) == "refused"


@pytest.mark.parametrize(
    "lead", ["this\n====\n", "this:\n\n> ", "this -> ", "this<br> ", "==key== "]
)
def test_markup_before_a_formula_is_no_relation(verify, lead):
    assert verdict_on(verify, f"So we see {lead}${TRUE}$.", "a.md") == "proved"


@pytest.mark.parametrize(
    ("kind", "rows", "verdict"),
    [
        ("multline", r"q = \frac{b}{1+b} \\ \left(1+b\right) > 0", "refused"),
        ("multline", r"q = \frac{1}{1+b} \\ \frac{b}{1} = bc", "refused"),
        ("equation", r"\begin{split} q = \frac{b}{1+b} \\ (1+b) > 0 \end{split}", "refused"),
        ("align", r"q &= \frac{b}{(1+b)^2} \\ &\qquad \left(1+b\right) \\ &= bc", "refused"),
        ("align", r"q &= \frac{b}{1+b} \\ &\qquad (1+b) > 0", "refused"),
        ("multline", r"q = \frac{b}{1+b}, \\ (1+b) c = 1", "proved"),
        ("multline", r"q = \frac{b}{(1+b)^2} \\ \cdot (1+b) = bc", "proved"),
        ("multline", r"q = \frac{b}{1+b} \\ (b > 1)", "proved"),
        ("align", r"q &= \frac{b}{1+b} \\ &\qquad (b > 1)", "proved"),
        ("equation", r"\begin{aligned} q &= bc \\ (1+b) c &= 1 \end{aligned}", "proved"),
        ("equation", r"\begin{aligned} &q = bc \\ &(1+b) c = 1 \end{aligned}", "proved"),
    ],
)
def test_a_row_that_may_go_on_with_a_product_is_no_new_statement(verify, kind, rows, verdict):
    assert verdict_on(verify, rf"So we see \begin{{{kind}}} {rows} \end{{{kind}}}") == verdict


@pytest.mark.parametrize(
    "text",
    [
        *(numbered(rf"c = \frac{{100}}{{1+b}} \tag{{{tag}}}") for tag in (r"in \%", r"\%")),
        *(r"that it is (in \%) \[ c = \frac{100}{1+b} \]", r"$c \ge 50$ (as a percentage)."),
        *(f"$c = 0.67$ ({x})." for x in ("to the nearest hundredth", "up to rounding")),
        *(
            "$c = 0.67$ when rounded.",
            "around $c = 0.67$.",
            "nearly $c = 0.67$.",
            "approx. $c = 0.67$.",
            "$c = 0.66667$ to five decimal places.",
        ),
        *(r"$c \ge 1/2$, unless of course $b > 1$.", r"that if not, then $c \ge 1/2$."),
    ],
)
def test_a_unit_or_an_exception_in_words_excuses_a_failure(verify, text):
    assert verdict_on(verify, f"So we see {text}") == "undecided"


@pytest.mark.parametrize(
    "text",
    [r"Unless $b > 1$, we see $c \ge 1/2$.", r"If $b > 1$ it folds, else we see $c \ge 1/2$."],
)
def test_a_condition_in_the_sentence_may_be_negated(verify, text):
    assert verdicts(
        verify(text, "id = 'it'\nafter = 'we see'\nwhere = 'x > 0'\nsymbols = ['x']")
    ) == ["undecided"]
    assert verdict_on(verify, text) == "undecided"


@pytest.mark.parametrize(
    ("rows", "verdict"),
    [
        (r"q &= bc \label{x} \intertext{and} (1+b)c &= 1", "proved"),
        (r"c &\le 1/2, \label{x} \shortintertext{and if $b > 1$,} q &> 1/2", "undecided"),
        (r"c &= 1/(1+b) \label{x} \intertext{which is} &= 1 - b", "refuted"),
        (
            r"\begin{aligned} q &= bc \end{aligned} \begin{aligned} c &< 1 \end{aligned} \label{x}",
            "proved",
        ),
    ],
)
def test_a_row_may_end_without_a_row_break(verify, rows, verdict):
    assert verdict_on_row(verify, rows) == verdict


@pytest.mark.parametrize(
    ("steps", "verdict"),
    [
        (r"c &= 1 - \frac{b}{1+b} = \frac{b}{1+b}", "undecided"),
        (r"1 - c &= \frac{1}{1+b}", "undecided"),
        (r"c &= 1 - q = \frac{1}{1+b}", "proved"),
        (r"c &= q", "proved"),
    ],
)
def test_each_general_step_before_an_example_is_judged(verify, steps, verdict):
    rows = rf"{steps} \nonumber \\ \intertext{{and for $b = 1$ this is}} &= \frac12 \label{{x}}"
    assert verdict_on_row(verify, rows) == verdict


@pytest.mark.parametrize(
    ("text", "keys", "verdict"),
    [
        (r"So we see $(1-c) - bc > 0$ if $c < \frac{1}{1+b}$.", "", "undecided"),
        ("If $c = 0$, then we see $(1-c) - bc = 1$.", "", "undecided"),
        ("If $b = 1$ and $c = 0.4$, we see $1 - 2c = 0.2$.", "where = 'b = 1'", "undecided"),
        ("So $c = 0.4$, and we see $q = 0.6$.", "where = 'b = 1'", "refuted"),
        ("If $c = 0.5$, we see $q = 0.6$.", "where = 'b = 1'", "refuted"),
        (
            "For $x = 1$ and $b = 1$ we see $c = x/2$, unlike for $b = 2$.",
            "symbols = ['x']",
            "undecided",
        ),
    ],
)
def test_a_sentence_may_suppose_other_play_or_give_two_examples(verify, text, keys, verdict):
    assert verdicts(verify(text, f"id = 'it'\nafter = 'we see'\n{keys}")) == [verdict]


@pytest.mark.parametrize("words", ["if and only if", "exactly when", "only if"])
@pytest.mark.parametrize(("sign", "verdict"), [(r"\le", "proved"), (r"\ge", "undecided")])
def test_an_inequality_that_is_solved_in_words_must_be_solved_rightly(verify, words, sign, verdict):
    text = rf"So we see $1 - c \ge bc$ {words} $c {sign} \frac{{1}}{{1+b}}$."
    assert verdict_on(verify, text) == verdict


KUHN_FAMILY = f"{KUHN}\nsymbols = ['t']"


@pytest.mark.parametrize(
    "text",
    [
        r"With $a = t$ we see $v = Kt$.",
        r"So we see $v = Kt$, and $a = t$.",
        r"So we see \begin{align} v &= Kt \\ a &= t \end{align}",
        r"So we see $(a, v) = (t, Kt)$.",
    ],
)
@pytest.mark.parametrize("factor", ["3", "2", ""])
def test_the_rows_of_a_family_with_a_parameter_are_about_one_member(verify, text, factor):
    place = "equation = '1'" if "align" in text else "after = 'we see'"
    claim = f"{KUHN_FAMILY}\n{place}\nwhere = '0 <= t <= 1/3'"
    assert (verdicts(verify(text.replace("K", factor), claim)) == ["proved"]) == (factor == "3")


@pytest.mark.parametrize(
    ("formula", "where", "verdict"),
    [
        ("a = t", "'0 <= t <= 1/3'", "proved"),
        ("v = 2t", "'0 <= t <= 1/3'", "undecided"),
        ("v = 2t", "['a = t', '0 < t <= 1/3']", "refuted"),
        ("v = 3t", "['a = t', '0 <= t <= 1/3']", "proved"),
        ("v = 3t", "['a = t', '0 <= t <= 1/2']", "undecided"),
        (r"v = 3t \text{ for } a = t,\ 0 \le t \le 1/2", "[]", "undecided"),
        (r"v = 3t \text{ for } t = a,\ 0 \le t \le 1/3", "[]", "proved"),
    ],
)
def test_a_parameter_must_be_tied_to_the_play_and_fill_its_range(verify, formula, where, verdict):
    claim = f"{KUHN_FAMILY}\nafter = 'we see'\nwhere = {where}"
    assert verdicts(verify(f"So we see ${formula}$.", claim)) == [verdict]


@pytest.mark.parametrize(
    ("definition", "where"),
    [
        (r"\quad\text{where } t = \frac{b}{1+b}$", ""),
        (r"\quad\text{where } t = 1 - u,\ u = \frac{1}{1+b}$", ""),
        (r"$, where $t = \frac{b}{1+b}$", ""),
        (r"$, where $t = \frac{b}{1+b}$", "where = 't = b/(1+b)'"),
        (r"$, where $t = 1 - \frac{1}{1+b}$", "where = 't = b/(1+b)'"),
    ],
)
@pytest.mark.parametrize(
    ("slope", "verdict"),
    [("= 1 - t", "undecided"), ("= (1 - t)^2", "undecided"), (r"\le b + 1 - t", "proved")],
)
def test_a_symbol_that_the_page_defines_may_move_in_a_partial_derivative(
    verify, definition, where, slope, verdict
):
    text = rf"So we see $\frac{{\partial}}{{\partial b}}[b(1 - t)] {slope} {definition}."
    claim = f"id = 'it'\nafter = 'we see'\nsymbols = ['t', 'u']\n{where}"
    assert verdicts(verify(text, claim)) == [verdict]


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        (r"We see $f(1-f)^2 = \frac{b}{(1+b)^3}$.", "undecided"),
        (r"We see $f^2(1+b) = bf$.", "undecided"),
        (r"We see $f\left(\frac{1+b}{b}\right) = 1$.", "undecided"),
        (r"We see $f(1-f) = \frac14 \implies b = 1$.", "undecided"),
        (r"We see $f(1+b) < 1 \implies b < 1$.", "undecided"),
        (r"We see $f(1-f) = \frac14, \quad b = 1$.", "undecided"),
        (r"We see $f(1-f) = \frac14$ when $b = 1$.", "undecided"),
        (r"We see $b = 1$ if $f(1-f) = \frac14$.", "undecided"),
        (r"We see $f(1+b) = \frac{1+b}{2+b}$.", "proved"),
        (r"We see $f(1+b)^2 = b$.", "refuted"),
        (r"We see $f(2) = 2f$.", "refuted"),
    ],
)
def test_a_name_that_is_a_function_too_may_be_a_factor_in_every_reading(verify, text, verdict):
    claim = """id = 'it'\nafter = 'We see'\nnotation = { 'f(x)' = "x/(1+x)", f = "f(b)" }"""
    assert verdicts(verify(text, claim)) == [verdict]


@pytest.mark.parametrize(
    ("text", "where", "verdict"),
    [
        (r"For $p = 1/8$ we see $$V = \frac9{16}, \quad b = 1.$$", "", "undecided"),
        (r"At $b = 1$ we see \[ V = \frac9{16}, \quad p = \frac18 \]", "", "undecided"),
        (r"For $p = 1/8$ we see $$V = \frac7{16}, \quad b = 1.$$", "", "refuted"),
        (r"So we see $j = \frac{b^*}{1+b^*}$.", "where = '0 < p < 1/4'", "undecided"),
        (r"So we see $b^* = 1, \quad j = \frac12$.", "where = 'p = 1/8'", "undecided"),
        (r"So we see $b^* = 1 \implies j = \frac12$.", "where = 'p = 1/8'", "undecided"),
        (r"So we see $j = \frac{b^*}{2+b^*}$.", "where = '0 < p < 1/4'", "refuted"),
        (r"So we see $b = b^*$.", "where = 'p = 1/8'", "refuted"),
    ],
)
def test_an_example_may_leave_its_conditions_in_several_places(verify, text, where, verdict):
    claim = f"""id = 'it'\nafter = 'we see'\ngame = 'akqj'\n{where}
        notation = {{ V = "ev(ip)", 'b^*' = "best(b)", j = "freq(J, 'check', 'bet')" }}"""
    assert verdicts(verify(text, claim)) == [verdict]


@pytest.mark.parametrize(
    ("note", "verdicts_for_chips_and_pots"),
    [
        *(
            (note, ["undecided", "undecided"])
            for words in (
                "pots",
                "pot units",
                "normalised by the pot",
                "per unit pot",
                "pot fraction",
            )
            for note in (rf"\quad \text{{({words})}}", rf"\tag{{{words}}}")
        ),
        (r"\quad \text{(value of the game)}", ["proved", "refuted"]),
    ],
)
def test_a_remark_or_tag_may_give_the_unit(verify, note, verdicts_for_chips_and_pots):
    claim = """id = 'it'\nafter = 'we see'\ngame = 'von-neumann'\nwhere = []
        notation = { V = "best_ev(ip)" }"""
    texts = (rf"So we see \[ V = {value} {note} \]" for value in ("10/9", "5/9"))
    assert [verdicts(verify(text, claim))[0] for text in texts] == verdicts_for_chips_and_pots


TEX_QUOTES = (
    f"The ``catcher'' calls with\n{numbered(FALSE)}\nand the ``air'' with\n{numbered(TRUE)}"
)


@pytest.mark.parametrize("name", ["paper.Rnw", "paper.txt", "paper"])
def test_a_latex_document_is_read_as_one_under_any_name(verify, name):
    text = f"% A draft\n\\documentclass{{article}}\n% {numbered(TRUE).strip()}\n{TEX_QUOTES}"
    assert verdicts(verify(text, name=name)) == ["refuted"]


@pytest.mark.parametrize("claim", ["id = '1'", "id = 'it'\nafter = 'calls with'"])
@pytest.mark.parametrize("text", [TEX_QUOTES, TEX_QUOTES.replace("``", "`").replace("''", "'")])
def test_quotations_that_hide_a_formula_as_code_give_a_message(verify, text, claim):
    result = verify(text, claim, name="paper.md", flags="")
    assert result.status == 2
    assert ("cannot read" if "after" in claim else "may open a quotation") in result.err


@pytest.mark.parametrize(
    "formula",
    [
        '<InlineMath math="c = 2" />',
        "[imath]c = 2[/imath]",
        '<mjx-container jax="SVG"><svg></svg></mjx-container>',
    ],
)
def test_after_does_not_skip_a_formula_in_a_component_or_a_forum_tag(verify, formula):
    text = f"So we see {formula}, and later ${TRUE}$."
    assert verify(text, "id = 'it'\nafter = 'we see'", name="paper.md").status == 2
