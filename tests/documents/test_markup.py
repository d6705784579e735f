import pytest

from qarac.documents import Kind
from qarac.errors import UnreadableError

LATEX = r"""\documentclass[11pt]{article}
\usepackage{siunitx} \newcommand{\dose}[1]{#1\,mg}
\title{Trial}
\begin{document}
\section{Method}\label{m} % a comment
Give \dose{5} for 3--5 days.\footnote{Or less.}
Caf\'e staff use \texttt{--all}.
\begin{enumerate}
\item Mix
\end{enumerate}
\begin{description}\item[Rest] Ten minutes.\end{description}
\begin{verbatim}
x = 5 % 2
\end{verbatim}
\begin{tabular}{lr}\toprule
Arm & Size \\ \cmidrule(lr){1-2}
\multirow{2}{*}{Drug} & 40 \\[2pt]
 & 1{,}200 \\ \bottomrule
\end{tabular}
\input{rest}
\end{document} Notes.
"""


def test_latex(load):
    document = load("a.tex", LATEX)
    assert (document.title, document.omissions) == ("Trial", ("included text (file rest)",))
    assert document.located("line") == [
        (3, "Trial"),
        (5, "Method"),
        (6, "Give 5 mg for 3–5 days.[1]"),
        (7, "Café staff use --all."),
        (6, "[1] Or less."),
        (9, "1. Mix"),
        (11, "Rest"),
        (11, "Ten minutes."),
        (13, "x = 5 % 2"),
        (17, "Arm: Drug; Size: 40"),
        (18, "Arm: Drug; Size: 1,200"),
    ]
    assert document.place("Ten").section == ("Trial", "Method", "Rest")


@pytest.mark.parametrize(
    ("name", "source", "text"),
    [
        ("a.tex", r"$2\times10^{6}$ or $10^{-3}$ at 50\%", "2×10^6 or 10^-3 at 50%"),
        (
            "a.tex",
            r"\SI{50}{\micro\gram} at \qty{9.8}{\metre\per\second\squared}",
            "50 µg at 9.8 m/s^2",
        ),
        (
            "a.tex",
            r"\SIrange{3}{5}{\kilo\watt\hour} in \SI{4}{\square\metre}",
            "3 to 5 kW h in 4 m^2",
        ),
        ("a.tex", r"$1\frac{1}{2}$ at $-20^\circ$C for \$5 \vspace{3mm}", "1 1/2 at -20°C for $5"),
        ("a.tex", r"\pair{1}{2} 10\textsuperscript{5} \vskip 2.5pt 7", "1 2 10^5 7"),
        (
            "a.org",
            r"10^{6} of CO_{2} is 50 \micro{}g[fn:1], +5 to 10+",
            "10^6 of CO2 is 50 µg[1], +5 to 10+",
        ),
        ("a.tex", r"It is \iffalse 4 \ifx ab \else 5\fi \else 6\fi", "It is 6"),
        ("a.org", "2*3*4 in /usr/bin/ls or a_b_c", "2*3*4 in /usr/bin/ls or a_b_c"),
        (
            "a.adoc",
            "10^6^ of H~2~O in 3--5 days, 2*3*4, 2**3**4",
            "10^6 of H2O in 3--5 days, 2*3*4, 2**3**4",
        ),
        (
            "a.adoc",
            "C++ and C++ take ~5 to ~10 s, +5 to 10+",
            "C++ and C++ take ~5 to ~10 s, +5 to 10+",
        ),
    ],
)
def test_numbers_are_never_changed(load, name, source, text):
    assert load(name, source).text == text


def test_macros_that_never_end_are_refused(load, monkeypatch):
    monkeypatch.setattr("qarac.documents.formats.latex.tokens._EXPANSION_ALLOWANCE", 1_000)
    with pytest.raises(UnreadableError, match="expands without end"):
        load("a.tex", r"\def\a{\b\b}\def\b{\a\a}\a")


ORG = """\
#+TITLE: Garden
# a comment
* TODO Beds :spring:
:PROPERTIES:
:Area: 12
:END:
Dig *deep
down*. See [[https://example.org][the plan]].
- Mulch :: Bark, spread
  in May.
2) Water
#+begin_src sh
,* echo
#+end_src
| Crop | Rows |
|------+------|
| Kale | -3   |
* COMMENT Draft
Hidden.
"""


def test_org(load):
    document = load("a.org", ORG)
    assert document.title == "Garden"
    assert document.located("line")[1:] == [
        (3, "TODO Beds"),
        (3, "Tags: spring"),
        (5, "Area: 12"),
        (7, "Dig deep down."),
        (8, "See the plan."),
        (9, "Mulch"),
        (9, "Bark, spread in May."),
        (11, "2) Water"),
        (13, "* echo"),
        (17, "Crop: Kale; Rows: -3"),
    ]
    assert document.place("Bark").section == ("Garden", "TODO Beds", "Mulch")
    assert document.place("Water").section == ("Garden", "TODO Beds")


ASCIIDOC = """\
= Pump
:limit: 40 bar

Options
-------
// a comment
--fast::
\tRuns at {limit}.
+
It is *loud*.

After that:

. Open
. Close

[source,sh]
----
pump *on*
----

[cols="2*",options="header"]
|===
|Part |Price
.2+|Seal
|4
|5
|===
include::more.adoc[]
"""


def test_asciidoc(load):
    document = load("a.adoc", ASCIIDOC)
    assert (document.title, document.omissions) == ("Pump", ("included text (file more.adoc)",))
    assert document.located("line")[1:] == [
        (4, "Options"),
        (7, "--fast"),
        (8, "Runs at 40 bar."),
        (10, "It is loud."),
        (12, "After that:"),
        (14, "1. Open"),
        (15, "2. Close"),
        (19, "pump *on*"),
        (25, "Part: Seal; Price: 4"),
        (27, "Part: Seal; Price: 5"),
    ]
    assert document.place("loud").section == ("Pump", "Options", "--fast")
    assert document.place("After").section == ("Pump", "Options")
    assert document.kinds[-3] is Kind.CODE
