import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from qarac.documents.reading import parse
from qarac.errors import UnreadableError

BIG = "123456789012345678901234567890"


def test_json_is_headings_fields_and_tables(load):
    source = f"""{{
      "shop": {{"version": 1.10, // frozen
        "tags": ["a", "b"]}},
      "id": {BIG},
      "staff": [{{"name": "Ann", "age": 30}},
                {{"name": "Bo", "age": 4.5}},],
      "about": "We sell bread. It is baked daily."
    }}"""
    assert load("a.json", source).located("line") == [
        (4, f"id: {BIG}"),
        (7, "about"),
        (7, "We sell bread."),
        (7, "It is baked daily."),
        (2, "shop"),
        (2, "frozen"),
        (2, "shop.version: 1.10"),
        (3, "shop.tags: a, b"),
        (5, "staff"),
        (5, "name: Ann; age: 30"),
        (6, "name: Bo; age: 4.5"),
    ]
    (table,) = parse(source.encode(), ".json").tables
    assert [row.cells for row in table.rows] == [("Ann", 30), ("Bo", 4.5)]


def test_yaml_keeps_spellings_comments_and_merged_keys(load):
    source = """\
base: &base
  city: "Tromsø # 😀"
  # Whether to retry.
  retry: no
  mode: 010 # octal
  # port: 99
live:
  <<: *base
  retry: yes
---
other: 1.10
"""
    quotes = load("a.yaml", source).quotes
    assert quotes[2:6] == [
        "base.city: Tromsø # 😀",
        "Whether to retry.",
        "base.retry: no",
        "base.mode: 010 # octal",
    ]
    assert {"# port: 99", "live.retry: yes", "live.mode: 010", "other: 1.10"} < set(quotes)
    assert "live.retry: no" not in quotes


def test_yaml_aliases_stay_bounded(load, monkeypatch):
    monkeypatch.setattr("qarac.documents.formats.structured.yaml._MAX_REPEATED_CHARS", 10_000)
    levels = [f"k{n}: &k{n} [{', '.join([f'*k{n - 1}'] * 9)}]" for n in range(1, 12)]
    document = load("a.yaml", "\n".join(["k0: &k0 [ha]", *levels]))
    assert len(document.text) < 20_000
    assert document.omissions[0].startswith("what aliases repeat")


def test_toml_keeps_spellings_comments_and_lines(load):
    source = """\
mask = 0xFF # bits
[pool]
# How many at once.
size = 1_000
since = 2024-01-02 03:04:05
grid = [
  [1.10],
]
limits = { 10 = "a # b", x.y = 2 }
"""
    located = load("a.toml", source).located("line")
    assert {
        (1, "mask: 0xFF # bits"),
        (3, "How many at once."),
        (4, "pool.size: 1_000"),
        (5, "pool.since: 2024-01-02 03:04:05"),
        (7, "pool.grid: 1.10"),
        (9, "pool.limits.10: a # b"),
        (9, "pool.limits.x.y: 2"),
    } < set(located)


def test_one_long_remark_does_not_break_up_a_table():
    items = [{"n": 1, "note": "It came late and was wet."}, {"n": 2}, {"n": 3, "note": None}]
    (table,) = parse(json.dumps(items).encode(), ".json").tables
    assert [row.cells[0] for row in table.rows] == [1, 2, 3]


def test_an_xml_value_stays_with_its_attributes(load):
    assert load("a.xml", '<a><price unit="EUR">9</price></a>').quotes == ["price: 9; unit: EUR"]


def test_xml_data_is_a_table(load):
    source = """<a><books><book id="01"><price unit="EUR">9.50</price></book>
    <book id="02"><price>7</price></book></books></a>"""
    assert load("a.xml", source).located("line") == [
        (1, "books"),
        (1, "id: 01; price: 9.50; price.unit: EUR"),
        (2, "id: 02; price: 7"),
    ]


def test_xml_text_is_paragraphs_under_titles_with_no_entity_resolved(load, tmp_path):
    (other := tmp_path / "other.txt").write_text("From another file.")
    source = f"""<!DOCTYPE article [<!ENTITY other SYSTEM "{other.as_uri()}">]>
    <article><title>Lamps</title><section><title>Life</title>
    <para>It lasts 10<superscript>5</superscript> <emphasis>cycles</emphasis> &other;</para>
    <itemizedlist><listitem><para>Keep it dry.</para></listitem></itemizedlist>
    <informaltable><tgroup><thead><row><entry>Lamp</entry><entry>W</entry></row></thead>
    <tbody><row><entry>Desk</entry><entry>9</entry></row></tbody></tgroup></informaltable>
    </section></article>"""
    document = load("a.xml", source)
    assert document.title == "Lamps"
    assert document.quotes[-3:] == [
        "It lasts 10^5 cycles &other;",
        "Keep it dry.",
        "Lamp: Desk; W: 9",
    ]
    assert document.place("dry").section == ("Lamps", "Life")


def test_a_feed_reads_the_html_in_its_items(load):
    item = "<item><title>{}</title><description>&lt;p&gt;Shut at {}.&lt;/p&gt;</description></item>"
    document = load(
        "a.xml", f"<rss><channel>{item.format('Pool', 5)}{item.format('Gym', 6)}</channel></rss>"
    )
    assert document.place("Shut at 6.").heading == "Gym"


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("a.json", '{"a": 1'),
        ("a.yaml", "a: [1"),
        ("a.toml", "a = "),
        ("a.xml", "<a>"),
        ("a.ipynb", "{"),
    ],
)
def test_malformed_files_are_named_as_such(load, name, source):
    with pytest.raises(UnreadableError, match="malformed"):
        load(name, source)


def notebook(*cells):
    return json.dumps({"cells": cells, "nbformat": 4})


def test_a_notebook_is_cited_by_cell(load):
    table = "<table><thead><tr><th>City<th>Rain</thead><tr><td>Oslo<td>7.50</table>"
    outputs = [
        {"output_type": "stream", "text": ["10%\r\x1b[32m100%\x1b[0m\n"]},
        {"output_type": "execute_result", "data": {"text/html": [table], "text/plain": "x"}},
        {"output_type": "display_data", "data": {"image/png": "AAAA", "text/plain": "<Figure>"}},
    ]
    long = [{"output_type": "stream", "text": [f"step {n}\n" for n in range(5_000)]}]
    document = load(
        "a.ipynb",
        notebook(
            {"cell_type": "markdown", "source": ["# Rain\n", "It *fell*."]},
            {"cell_type": "code", "source": "plot()", "outputs": outputs},
            {"cell_type": "code", "source": "fit()", "outputs": long},
        ),
    )
    assert document.located("part")[:5] == [
        ("cell 1", "Rain"),
        ("cell 1", "It fell."),
        ("cell 2", "plot()"),
        ("cell 2", "100%"),
        ("cell 2", "City: Oslo; Rain: 7.50"),
    ]
    assert document.omissions == ("pictures (cell 2)", "the middle of long outputs (cell 3)")
    assert document.text.endswith("step 4999")
    assert len(document.text) < 11_000


NUMBERS = st.from_regex(r"-?(0|[1-9][0-9]{0,24})(\.[0-9]{1,4})?(e[0-9])?", fullmatch=True)
WRITERS = {
    "a.json": lambda pairs: "{" + ",\n".join(f'"{k}": {{"x": [{v}]}}' for k, v in pairs) + "}",
    "a.jsonl": lambda pairs: "\n".join(f'{{"{k}": {{"x": {v}}}}}' for k, v in pairs),
    "a.yaml": lambda pairs: "\n".join(f"{k}:\n  x: {v}" for k, v in pairs),
    "a.toml": lambda pairs: "\n".join(f"[{k}]\nx = {v}" for k, v in pairs),
    "a.xml": lambda pairs: "<r>" + "".join(f'<{k} x="{v}"/>' for k, v in pairs) + "</r>",
    "a.ipynb": lambda pairs: notebook(
        *({"cell_type": "markdown", "source": f"*{k}*.x: {v}"} for k, v in pairs)
    ),
}


@pytest.mark.parametrize("name", WRITERS)
@settings(max_examples=20)
@given(st.dictionaries(st.text("abcno", min_size=1, max_size=4), NUMBERS, min_size=1, max_size=4))
def test_every_key_and_value_comes_back_as_written(load, name, fields):
    lines = load(name, WRITERS[name](fields.items())).text.split("\n")
    assert {f"{key}.x: {value}" for key, value in fields.items()} <= set(lines)
