"""What LaTeX's common commands and environments do with the text that they are given."""


def _commands(names: str) -> frozenset[str]:
    return frozenset(rf"\{name}" for name in names.split())


def _words(names: str) -> frozenset[str]:
    return frozenset(names.split())


#: Environments whose contents are not read as LaTeX, or are not printed.
HIDING = _words(
    "verbatim Verbatim BVerbatim LVerbatim SaveVerbatim VerbatimOut verbatimtab spverbatim "
    "boxedverbatim lstlisting minted tcblisting filecontents comment CCSXML pycode sagesilent "
    "sageblock luacode"
)
#: Environments that print their contents once.
PRINTING = _words(
    "document abstract itemize enumerate description list center flushleft flushright quote "
    "quotation minipage figure table subfigure wrapfigure tabular tabularx longtable proof theorem "
    "lemma proposition corollary definition remark example claim conjecture note frame block "
    "columns column multicols small footnotesize scriptsize large samepage sloppypar spacing "
    "tcolorbox mdframed framed shaded adjustwidth appendix appendices subequations fleqn landscape "
    "widetext algorithm algorithmic titlepage frontmatter"
)
#: Environments that print apart from the running text.
FIGURES = _words("figure wrapfigure marginfigure tikzpicture")
#: Displays that take numbers by rules of their own.
OTHER_DISPLAYS = _words(
    "IEEEeqnarray numcases subnumcases dgroup dseries darray subeqnarray xxalignat mathdisplay"
)
#: Commands that print what follows them in braces, or that take no argument.
PRINTS = _commands(
    "textbf textit textsl textsc textsf texttt textrm textnormal text emph underline mbox fbox "
    "makebox framebox parbox vbox hbox colorbox fcolorbox textcolor color resizebox scalebox "
    "raisebox centerline centering footnote footnotetext caption item par noindent indent newline "
    "newpage clearpage smallskip medskip bigskip vspace hspace hfill quad qquad paragraph "
    "subparagraph title author thanks abstract maketitle tiny scriptsize footnotesize small "
    "normalsize large Large LARGE huge bf it em rm bfseries itshape allowdisplaybreaks relax "
    "setlength multicolumn frametitle \\"
)
#: Commands whose argument is not printed, with the number of such arguments.
SILENT = dict.fromkeys(
    _commands(
        "label index cite citep citet ref pageref cref Cref autoref includegraphics phantom "
        "hphantom vphantom typeout message hypersetup bibliography bibliographystyle vspace hspace "
        "color textcolor @gobble"
    ),
    1,
) | {r"\setlength": 2, r"\@gobbletwo": 2}
#: Commands that make sense only within a formula.
MATHEMATICAL = _commands("frac dfrac tfrac sqrt nonumber notag tag")
#: Commands that keep text in a box, which may be printed any number of times.
BOXING = _commands("setbox sbox savebox")
#: Packages that number equations by rules of their own, or move them to the end.
RENUMBERING = _words("autonum endfloat apxproof proof-at-the-end")
#: Packages and classes that are known to load amsmath.
WITH_AMSMATH = _words("amsmath mathtools empheq physics amsart amsbook amsproc acmart beamer")
#: Classes that number equations within chapters.
BOOKS = _words("book report scrbook scrreprt memoir extbook extreport")
