import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

SCRIPTS = [
    ("10<sup>-3</sup> m", "10^-3 m"),
    ("x<sup>2</sup> and 2<sup>n+1</sup>", "x^2 and 2^(n+1)"),
    ("<b>10</b><sup>6</sup> cycles", "10^6 cycles"),
    ("in 2019<sup>3</sup> for $45<sup>2</sup>", "in 2019[3] for $45[2]"),
    ("the 3<sup>rd</sup> Acme<sup>®</sup>", "the 3rd Acme®"),
    ("CO<sub>2</sub> is 101<sub>2</sub>", "CO2 is 101_2"),
]


@pytest.mark.parametrize(("markup", "text"), SCRIPTS)
@pytest.mark.parametrize("name", ["a.html", "a.md"])
def test_scripts_never_run_into_a_number(load, name, markup, text):
    assert load(name, f"Say {markup}").text == f"Say {text}"


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        (
            'Sold 45<sup><a href="#n">2</a></sup> and 6<a href="#m"><sup>3</sup></a>',
            "Sold 45[2] and 6[3]",
        ),
        ('<h2>Up 45<a href="#n">2</a></h2>', "Up 45[2]"),
        ('<ol type="i" start="4"><li>x<li value="9">y</ol>', "iv. x\n\nix. y"),
        ('<ol type="A" reversed><li>x<li>y</ol>', "B. x\n\nA. y"),
        ("<math><mn>3</mn><mfrac><mn>1</mn><mn>2</mn></mfrac></math>", "3 1/2"),
        ("<math><msup><mn>10</mn><mrow><mo>-</mo><mn>6</mn></mrow></msup></math>", "10^-6"),
        ('<img alt="logo"><img alt="Sales < 40 in May">', "Sales < 40 in May"),
    ],
)
def test_html_spells_out_what_is_shown_by_position(load, markup, text):
    assert load("a.html", markup).text == text


def test_markdown_keeps_products_footnotes_and_descriptions(load):
    document = load(
        "a.md", "It is 2*3*4[^1] ![logo](a.png)\n\n![A map of Oslo](b.png)\n\n[^1]: Ibid."
    )
    assert document.located("line") == [
        (1, "It is 2*3*4[1]"),
        (3, "A map of Oslo"),
        (5, "[1] Ibid."),
    ]


def test_rst_scripts_and_marks(load):
    source = (
        "Use 10\\ :sup:`-3` of H\\ :sub:`2`\\ O in 45\\ [1]_ m\\ |2|\n\n.. |2| replace:: :sup:`2`"
    )
    assert load("a.rst", source).text == "Use 10^-3 of H2O in 45[1] m^2"


def test_front_matter_is_fields_and_leaves_the_title_to_the_heading(load):
    document = load(
        "a.md", "---\nowner: Ines\nbuild:\n  version: 1.10\ntags: [a, b]\n---\n# Shed\n"
    )
    assert document.title == "Shed"
    assert document.located("line")[:3] == [
        (2, "owner: Ines"),
        (4, "build.version: 1.10"),
        (5, "tags: a, b"),
    ]
    assert load("a.md", "---\nowner: a: b\n---\n").quotes == ["owner: a: b"]


def test_a_log_loses_its_colour_codes(load):
    document = load("a.log", "\x1b[1;31mERROR\x1b[0m disk \x1b[33m93\x1b[0m%\x1b[K\n" * 2)
    assert document.quotes == ["ERROR disk 93%"] * 2


STYLES = {
    "a.html": ["{}", "<b>{}</b>", "<i>{}</i>", "<p>{}</p>", "{}<br>"],
    "a.md": ["{}", "**{}**", "*{}*", "`{}`", "[{}](x)", "\n\n# {}\n\n", "\n\n- {}\n\n"],
    "a.rst": ["{}", "**{}**", "*{}*", "``{}``", ":ref:`{}`"],
    "a.log": ["{}", "\x1b[32m{}\x1b[0m", "{}\n"],
    "a.org": ["{}", "*{}*", "/{}/", "={}=", "[[x][{}]]", "\n* {}\n", "\n- {}\n", "\n: {}\n"],
    "a.adoc": ["{}", "*{}*", "_{}_", "`{}`", "link:x[{}]", "\n\n== {}\n\n", "\n\n* {}\n\n"],
    "a.tex": [
        "{}",
        r"\emph{{{}}}",
        r"{{\bf {}}}",
        "${}$",
        r"\section{{{}}}",
        r"\verb|{}|",
        "{} % no\n",
    ],
}
WORDS = st.from_regex(r"[a-z]{2,8}|-?[0-9]{1,6}(\.[0-9]{1,3})?", fullmatch=True)


@pytest.mark.parametrize("name", STYLES)
@settings(max_examples=20)
@given(st.lists(st.tuples(WORDS, st.integers(0, 9)), min_size=1, max_size=8))
def test_every_word_and_number_comes_back(load, name, words):
    styles = STYLES[name]
    source = " ".join(styles[style % len(styles)].format(word) for word, style in words)
    source = "\n".join(line.strip(" ") for line in f"Start {source}".split("\n"))
    assert load(name, source).text.split() == ["Start", *(word for word, _ in words)]
