"""The numbers and labels of an article's equations are those of a real LaTeX run."""

import re
import shutil
import subprocess

import pytest

from halfstreet.article import read_article

pytestmark = pytest.mark.skipif(not shutil.which("pdflatex"), reason="LaTeX is not installed")

# Each @ becomes an equation with a label of its own, and each ! a label.
ARTICLE = r"""
\documentclass{article}
\usepackage{amsmath,amsthm,empheq,verbatim,alltt,mine}
\newcommand{\nn}{\nonumber\\}
\newcommand{\be}{\begin{equation}} \newcommand{\ee}{\end{equation}}
\newcommand{\eq}[2][x]{\begin{equation}#1 = #2\end{equation}}
\newcommand{\ignore}[1]{}
\newcommand{\twice}[1]{\[#1\]\begin{equation}#1\end{equation}}
\newcommand\numberthis{\addtocounter{equation}{1}\tag{\theequation}}
\newenvironment{myeq}{\begin{equation}}{\end{equation}}
\newenvironment{rows}{\align}{\endalign}
\newenvironment{hidden}{\comment}{\endcomment}
\newenvironment{inner}{\begin{aligned}}{\end{aligned}}
\NewDocumentCommand{\shown}{m}{\begin{gather}#1\end{gather}}
\newtheorem{fact}[equation]{Fact}
\newif\iflong \newif\ifshort \shorttrue
\let\oldsection\section \renewcommand{\section}{\bigskip\oldsection}
\def\version{2}
\begin{document}
@ 50\% % @
\begin{align}! \nonumber a &= 1 \\ b &= 2 \\ c &= 3 \nn d &= 4 ! \\ \end{align} @
\begin{gather}! \notag a = 1 \\ b = 2 \\ c = 3 \tag{T} ! \end{gather}
\begin{eqnarray} a &=& 1 ! \nonumber \\ b &=& 2 \\ c &=& 3 ! \end{eqnarray}
\begin{align} \begin{split} a &= 1 \\ &= 2 \end{split} ! \\ b &= \begin{cases} 1 \\ 2 \end{cases} !
\end{align}
\begin{align*} a &= 1 \\ b &= 2 \numberthis ! \end{align*}
\begin{alignat}{2} a &= 1 & b &= 2 ! \\ \intertext{and $x$} c &= 3 ! \end{alignat}
\begin{align} a &= 1 ! \intertext{and} b &= 2 \nonumber \intertext{so}\intertext{then} c &= 3 !
\\ \noalign{\smallskip} \intertext{and} d &= 4 ! \\ \nonumber \intertext{and} e &= 5 ! \end{align}
\begin{gather} \intertext{First} a = 1 ! \intertext{and} b = 2 ! \end{gather}
\begin{multline} a = 1 \\ + 2 ! \end{multline}
\begin{equation}{!} \begin{inner} a &= 1 \\ b &= 2 \end{inner} \end{equation}
\begin{equation} a = 1 \notag \end{equation}
\be a = 1 ! \ee \eq{1 !} \eq[y]{2 !} \twice{a = 1} \shown{a = 1 \\ b = 2 !} \packaged{a = 1 !}
\begin{myeq} a = 1 ! \end{myeq}
\begin{rows} a &= 1 \\ b &= 2 ! \end{rows}
\begin{empheq}[left=\empheqlbrace]{align} a &= 1 ! \\ b &= 2 ! \end{empheq}
\ignore{@} \iffalse @ \ifx a b \else \fi @ \else @ \fi
\iflong @ \else @ \fi {\longtrue \iflong @ \fi} \iflong @ \fi \ifshort @ \else @ \fi
\ifnum\version>1 @ \else @ \fi \unless\iflong @ \fi \ifdefined\version @ \else @ \fi
\if0 @ \fi
\begin{hidden}
@
\end{hidden}
\begin{verbatim*}
@
\end{verbatim*}
\verb|\begin{equation}| $a$$b$ $\text{if $a$}$ @
\begin{fact} @ \end{fact}
\begin{subequations} @ \begin{align} a &= 1 ! \\ b &= 2 ! \end{align} \end{subequations} @
\input part
{\renewcommand{\[}{\begin{equation}} \renewcommand{\]}{\end{equation}} \[ a = 1 ! \]} \[ b \]
\stepcounter{equation} @ \setcounter{equation}{70} @
\numberwithin{equation}{section} \section{a} @ \section*{b} @ \section[c]{c} @
\appendix \section{d} @
\renewcommand{\theequation}{S\Roman{equation}} \addtocounter{equation}{7} @
\end{document}
@
"""
BOOK = r"""
\documentclass{book} \usepackage{amsmath}
\begin{document}
\frontmatter \chapter{a} @ \mainmatter \chapter{b} @ \section{c} @ \chapter*{d} @ \chapter{e} @
\numberwithin{equation}{section} \section{f} @ \appendix \chapter{g} \section{h} @
\backmatter \chapter{i} @
\end{document}
"""
ONLY_REFERENCED = r"""
\documentclass{article} \usepackage{mathtools} \mathtoolsset{showonlyrefs}
\begin{document}
\begin{equation} a = 1 \end{equation} \begin{equation} a = 1 \label{unused} \end{equation}
\begin{align} a &= 1 \\ b &= 2 \label{one} \end{align} \eqref{two}
\begin{equation} a = 1 \label{two} \end{equation} \eqref{one}
\end{document}
"""
PARTS = r"""
\documentclass{article} \usepackage{amsmath,subfiles,import,comment,environ}
\excludecomment{draft} \includecomment{final}
\NewEnviron{rows}{\begin{align}\BODY\end{align}} \NewEnviron{gone}{}
\begin{document}
@ \subfile{sub/part} @ \import{sub/}{plain} @
\begin{draft}
@
\end{draft}
\begin{final}
@
\end{final}
\begin{rows} a &= 1 \\ b &= 2 ! \end{rows} \begin{gone} @ \end{gone} @
\end{document}
"""
OTHER_FILES = {
    "part.tex": "@ \\endinput @\n@",
    "mine.sty": r"\newcommand{\packaged}[1]{\begin{equation}#1\end{equation}}",
    "sub/part.tex": "\\documentclass[../main]{subfiles}\n\\begin{document} @ \\input{inner}\n"
    "\\end{document}\n@",
    "sub/inner.tex": "@",
    "sub/plain.tex": r"@ \subimport{deep/}{last}",
    "sub/deep/last.tex": "@",
}


@pytest.mark.parametrize(
    "change",
    [
        r"\let\old\section \def\zero{\setcounter{equation}{0}} \renewcommand{\section}{\zero\old}",
        r"\pretocmd{\section}{\setcounter{equation}{0}}{}{}",
        r"\let\c@equation\c@thm",
        r"\let\c@figure=\c@equation",
        r"\newaliascnt{thm}{equation}",
        r"\advance\c@equation 1",
        r"\value{equation}=1",
        r"\@input{part}",
        r"\foreach\i in {1,2}{\input{part}}",
        r"\begin{align}\input{part}\end{align}",
        r"\begin{tcolorbox}[ams equation] y = 1 \end{tcolorbox}",
        r"\newtcolorbox{key}{colback=white, ams align}",
        r"\newmdtheoremenv{theorem}[equation]{Theorem}",
        r"\newtheorem{fact}[equation]{Fact} \newmdtheoremenv{theorem}[fact]{Theorem}",
        r"\newtcbtheorem[use counter=equation]{theorem}{Theorem}{}{th}",
        r"\begin{list}{(\theequation)}{\usecounter{equation}} \item a \end{list}",
        r"\begin{tabular}{>{\refstepcounter{equation}}r} a \\ b \end{tabular}",
        r"\begin{equation} y \tag*{\textbf{\textsf{\textit{(A)}}}} \end{equation}",
        r"\let\nonumber\relax",
        r"\usepackage{endfloat}",
        r"\numberwithin{equation}{section} \addsec{Notes}",
        r"\titleformat\section{}{}{0pt}{\setcounter{equation}{0}}",
        r"\numberwithin{equation}{section} \begin{appendices} \section{b} \end{appendices}",
    ],
)
def test_a_count_that_is_not_followed_is_not_trusted(tmp_path, change):
    assert last_equation(tmp_path, change).miscount


@pytest.mark.parametrize(
    "change",
    [
        r"\let\old\section \renewcommand{\section}{\clearpage\old}",
        r"\pretocmd{\section}{\clearpage}{}{} \setcounter{equation}{0}",
        r"\foreach\i in {1,2}{\draw (0,\i);}",
        r"\begin{document} \input{alone}",
        r"\crefname{equation}{Eq.}{Eqs.} \AtBeginEnvironment{equation}{\small}",
        r"\begin{tcolorbox}[ams equation*] y = 1 \end{tcolorbox}",
        r"\begin{equation} y \tag*{} \end{equation} \begin{equation} y \tag *{A} \end{equation}",
        r"\usepackage[showonlyrefs]{mathtools} \mathtoolsset{showonlyrefs=false}",
    ],
)
def test_the_count_survives_what_does_not_touch_it(tmp_path, change):
    last = last_equation(tmp_path, change)
    assert (last.text, last.number, last.miscount) == ("x = 1", "1", "")


@pytest.mark.parametrize(
    ("preamble", "body", "number"),
    [
        (r"\titlespacing\section{0pt}{2ex}{1ex}", "", "1.1"),
        (r"\titleformat{\section}{\bfseries}{\thesection}{1em}{}", "", "1.1"),
        (r"\sectionfont\section{\large} \pretocmd\appendix{\clearpage}{}{}", "", "1.1"),
        ("", r"\titlespacing*\section{0pt}{2ex}{1ex}", "1.1"),
        ("", r"\specialsection{b}", "2.1"),
    ],
)
def test_a_heading_that_is_only_named_starts_no_section(tmp_path, preamble, body, number):
    start = r"\documentclass{amsart} \numberwithin{equation}{section}"
    last = last_equation(tmp_path, rf"{start} {preamble} \begin{{document}} {body}")
    assert (last.number, last.miscount) == (number, "")


def last_equation(folder, change):
    (folder / "part.tex").write_text("y")
    (folder / "alone.tex").write_text(
        "\\documentclass{standalone}\n\\begin{document}\\end{document}"
    )
    (folder / "main.tex").write_text(change + r" \section{a} \begin{equation} x = 1 \end{equation}")
    return read_article(folder / "main.tex").equations[-1]


def test_a_class_of_the_authors_own_that_touches_the_count_gives_a_warning(tmp_path):
    (tmp_path / "own.cls").write_text(r"\LoadClass{article} \setcounter{equation}{1}")
    (tmp_path / "main.tex").write_text(r"\documentclass{own} \begin{document} \end{document}")
    assert "own.cls is not read" in read_article(tmp_path / "main.tex").warnings[0]


def latex_numbers(folder, runs):
    for _ in range(runs):
        command = ["pdflatex", "-draftmode", "-halt-on-error", "-interaction=nonstopmode", "main"]
        run = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
        assert run.returncode == 0, run.stdout[-2000:]
    found = re.findall(r"\\newlabel\{(.*?)\}\{\{+(.*?)\}", (folder / "main.aux").read_text())
    return {label: number for label, number in found if number}


@pytest.mark.parametrize(
    "main", [ARTICLE, BOOK, ONLY_REFERENCED, PARTS], ids=["article", "book", "refs", "parts"]
)
def test_numbers_agree_with_latex(tmp_path, main):
    lookup = subprocess.run(["kpsewhich", "subfiles.sty"], capture_output=True, check=False)
    if main is PARTS and lookup.returncode:
        pytest.skip("texlive-latex-extra is not installed")
    labels = iter(range(1000))
    for name, text in (OTHER_FILES | {"main.tex": main}).items():
        text = text.replace("@", r"\begin{equation} x = 1 ! \end{equation}")
        (tmp_path / name).parent.mkdir(exist_ok=True, parents=True)
        (tmp_path / name).write_text(re.sub("!", lambda _: rf"\label{{e{next(labels)}}}", text))
    article = read_article(tmp_path / "main.tex")
    ours = {label: e.number for e in article.equations for label in e.labels if e.number}
    assert ours == latex_numbers(tmp_path, runs=2 if main is ONLY_REFERENCED else 1)
    assert ours
    assert not article.warnings
    assert not any(equation.miscount for equation in article.equations)
