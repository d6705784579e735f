"""What LaTeX's commands stand for."""

from docutils.utils.math import tex2unichar


def _pairs(table: str) -> dict[str, str]:
    return dict(pair.split("=", 1) for pair in table.split())


SYMBOLS: dict[str, str] = {
    **tex2unichar.mathalpha,
    **tex2unichar.mathbin,
    **tex2unichar.mathclose,
    **tex2unichar.mathop,
    **tex2unichar.mathopen,
    **tex2unichar.mathord,
    **tex2unichar.mathrel,
    **{name: name for name in ("TeX", "LaTeX", "BibTeX", *"%&$#_{}")},
    **dict.fromkeys(
        (*" ,;:\n\t", "quad", "qquad", "thinspace", "enspace", "hfill", "newline"), " "
    ),
    **dict.fromkeys("-!/@", ""),
    "and": ", ",
    **_pairs(r"""
        ss=ß ae=æ AE=Æ oe=œ OE=Œ o=ø O=Ø aa=å AA=Å l=ł L=Ł i=i j=j S=§ P=¶ dots=… ldots=… cdots=… slash=/
        euro=€ texteuro=€ EUR=€ pounds=£ textsterling=£ textyen=¥ textdollar=$ textcent=¢ textmu=µ upmu=µ
        textdegree=° degree=° celsius=°C textcelsius=°C textpm=± texttimes=× textminus=− textperthousand=‰
        textendash=– textemdash=— textless=< textgreater=> textbar=| textbackslash=\ textasciitilde=~
        textunderscore=_ textonehalf=½ textonequarter=¼ textthreequarters=¾ copyright=© textregistered=®
        texttrademark=™ textbullet=• textquotesingle=' le=≤ ge=≥ ne=≠ neq=≠ to=→ circ=∘ cdot=· ohm=Ω
    """),
}
ACCENTS = _pairs("""
    `=\u0300 '=\u0301 ^=\u0302 ~=\u0303 u=\u0306 .=\u0307 "=\u0308 r=\u030a H=\u030b v=\u030c c=\u0327
    k=\u0328 hat=\u0302 tilde=\u0303 bar=\u0304 dot=\u0307 vec=\u20d7 not=\u0338 overline=\u0304
""") | {"=": "\u0304"}
_PREFIXES = _pairs(
    "pico=p nano=n micro=µ milli=m centi=c deci=d hecto=h kilo=k mega=M giga=G tera=T"
)
UNITS = _PREFIXES | _pairs("""
    gram=g kilogram=kg
    metre=m meter=m second=s minute=min hour=h day=d litre=L liter=L ampere=A kelvin=K mole=mol hertz=Hz
    newton=N pascal=Pa joule=J watt=W volt=V ohm=Ω farad=F tesla=T coulomb=C tonne=t byte=B decibel=dB
    degreeCelsius=°C celsius=°C degree=° percent=% electronvolt=eV angstrom=Å per=/ squared=^2 cubed=^3
""")
PREFIXES = frozenset(_PREFIXES) | {"per", "mu"}
LIGATURES = {"--": "–", "---": "—", "``": "“", "''": "”", "`": "‘"}

# Commands that print nothing, or only their last argument, with how many arguments to pass over.
SKIPPED = {
    name: count
    for count, names in enumerate(
        (
            """maketitle tableofcontents listoffigures listoftables appendix centering raggedright noindent
            raggedleft indent newpage clearpage cleardoublepage bigskip medskip smallskip vfill hline toprule
            midrule bottomrule addlinespace endhead endfirsthead endfoot endlastfoot bf it em rm sf tt sc sl
            bfseries itshape ttfamily rmfamily sffamily scshape normalfont tiny scriptsize footnotesize small
            normalsize large Large LARGE huge Huge left right big Big bigl bigr displaystyle nonumber notag
            limits protect relax xspace makeatletter makeatother frontmatter mainmatter backmatter pagebreak
            linebreak nobreak allowbreak sloppy pause titlepage printbibliography fi else selectfont""",
            """documentclass usepackage label index vspace hspace pagestyle thispagestyle pagenumbering color
            bibliographystyle bibliography addbibresource includegraphics graphicspath hypersetup geometry
            textcolor colorbox cellcolor rowcolor cline cmidrule phantom hphantom vphantom nocite parbox
            scalebox raisebox rotatebox sisetup lstset captionsetup linespread usetheme newlength newcounter
            selectlanguage foreignlanguage markright hyphenation sout""",
            """setlength addtolength setcounter addtocounter rule resizebox fontsize newtheorem markboth
            multicolumn multirow fcolorbox let""",
            "definecolor addcontentsline newenvironment renewenvironment",
        )
    )
    for name in names.split()
}
