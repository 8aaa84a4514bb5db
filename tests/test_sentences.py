"""The layout of a sentence changes neither its conditions nor what it adds to a statement."""

import random
import re

import pytest

from halfstreet.article import read_article
from halfstreet.article.sentences import sentence_of
from halfstreet.article.sequels import sequels

OWN = "c < 1"
#: Each sentence has its statement at @, then what it adds, and then its conditions.
SENTENCES = [
    ("We see that @ if and only if $b > 1$ .", [r"\iff b > 1"], ["b > 1"]),
    ("We see that @ holds only when $b > 1$ .", [r"\implies b > 1"], ["b > 1"]),
    ("We see that $b > 1$ exactly when the king has @ .", [r"\iff b > 1"], ["b > 1"]),
    ("If $b = 2$ , then we see that @ .", [], ["b = 2"]),
    ("We see that @ for every $b > 1$ .", [], ["b > 1"]),
    ("We see that @ , which equals $2q$ .", ["= 2q"], []),
    ("We see that @ , or roughly 0.25 .", ["≈ 0.25"], []),
    ("We see that @ is always $> 1/2$ .", [r"\land c > 1/2"], ["> 1/2"]),
    ("We see that @ , so it folds iff $b > 1$ .", [], ["b > 1"]),
]
SHARED = [" ", "  ", "\n", "\u00a0", " (see above) ", " (as $K$ knows. See below) ", " (cf. Chen) "]
GAPS = {
    "paper.tex": [
        *("~", r"\ ", " % a comment. $b = 7$\n", r" \cite{chen} ", r"~\cite[p.~3]{chen} "),
        *(r"\footnote{A note. It has $K$ in {\em {\bf it}}.} ", r"\index{bluff!rate} "),
        *(r" \linebreak ", r"\label{here} ", r" \hspace{1em}", r"\marginpar{So. True.} "),
        *(r"\sidenote{So. True.} ", r" \parencite[Ch.~3; p.~4]{chen} ", " [1; 2] "),
        "\n" r"\begin{figure}\draw (0,0); Thus. \caption{Calls.}\end{figure}" "\n",
    ],
    "post.md": [
        *("[^1] ", "^[A note. It has $K$.] ", " [@chen, p. 3] ", " <!-- Check. $b = 7$ --> "),
        *("<br>\n", "&nbsp;", "<sup>1</sup> ", "  \n"),
    ],
    "page.html": [
        *("&nbsp;", "<br />", "\n      ", '<sup><a href="#n1">1</a></sup> '),
        '<span class="sidenote">So. <span class="math">$K$</span> folds.</span> ',
    ],
}
STYLES = {
    "paper.tex": [r"\emph{@}", r"\textbf{@}", r"{\itshape @}", r"\textcolor{red}{@}", r"\mbox{@}"],
    "post.md": ["*@*", "**@**", "_@_", "[@](https://example.org/a.html)", "<em>@</em>", "`@`"],
    "page.html": ["<b>@</b>", '<a href="a.html">@</a>', "<code>@</code>", "<kbd>@</kbd>"],
}


def read(tmp_path, name, text):
    path = tmp_path / name
    path.write_text(text.replace("@@", f"${OWN}$"), encoding="utf-8")
    article = read_article(path)
    sentence = sentence_of(article, next(f for f in article.formulas if f.text.startswith(OWN)))
    found = [" ".join(sequel.split()) for sequel in sequels(sentence)]
    return found, [condition.text for condition in sentence.conditions]


def laid_out(sentence, name, chance):
    text = ""
    for word in re.findall(r"\$[^$]*\$|\S+", sentence):
        gap = chance.choice(SHARED + GAPS[name]) if chance.random() < 0.3 else " "
        style = chance.choice(STYLES[name]) if word.isalpha() and chance.random() < 0.2 else "@"
        text += ("" if word in ".," else gap) + style.replace("@", word.replace("@", "@@"))
    return f"It pays when $b = 9$ holds. Thus it ends.{text} It bluffs iff $b = 8$."


@pytest.mark.parametrize("name", GAPS)
@pytest.mark.parametrize(("sentence", "added", "conditions"), SENTENCES)
def test_layout_changes_nothing(tmp_path, name, sentence, added, conditions):
    chance = random.Random(sentence)
    for _ in range(60):
        text = laid_out(sentence, name, chance)
        assert read(tmp_path, name, text) == (added, conditions), text
