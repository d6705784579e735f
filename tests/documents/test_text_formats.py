import json

import pytest

from qarac.documents import Kind


def test_plain_text_is_verbatim_with_each_sentence_on_its_line(load):
    text = (
        "Rules\n=====\n\nThe office opens at 8 and it is run by\nAnna Berg.  It shuts\nat 5. Go.\n"
    )
    document = load("a.txt", text)
    assert (document.text, document.title) == (text, "Rules")
    assert document.located("line") == [
        (1, "Rules"),
        (4, "The office opens at 8 and it is run by\nAnna Berg."),
        (5, "It shuts\nat 5."),
        (6, "Go."),
    ]
    assert {place.heading for place in document.places} == {"Rules"}


@pytest.mark.parametrize(
    "lines",
    [
        ["The Berlin office opens at 8", "The Paris office opens at 9"],
        ["owner: the facilities team on the second floor", "city: Paris"],
        ["2024-01-02 10:00:01 job started for", "2024-01-02 10:00:02 disk full"],
        ["milk", "eggs", "rye bread"],
        ["1. Open the door", "2. Walk in"],
    ],
)
@pytest.mark.parametrize("name", ["a.txt", "a.md"])
def test_separate_entries_are_separate_sentences(load, name, lines):
    assert load(name, "\n".join(lines)).quotes == lines


def test_bullets_stand_alone(load):
    document = load("a.txt", "Bring these\n- a hat that keeps\n  the sun off\n* water")
    assert document.quotes == ["Bring these", "a hat that keeps\n  the sun off", "water"]


MARKDOWN = """\
---
title: "Guide: one"
---
# Set *up*

Run `pip
install` and [read](
guide.md) it. Then **rest** ~~never~~ &amp;
sleep. Done.

```sh
make
```

| Plan | Price |
|---|---|
| Pro | 9 |

<div>
<p>Inside HTML.</p>
</div>
"""


def test_markdown_is_read_as_rendered(load):
    document = load("a.md", MARKDOWN)
    assert document.title == "Guide: one"
    assert document.located("line") == [
        (2, "title: Guide: one"),
        (4, "Set up"),
        (6, "Run pip install and read it."),
        (8, "Then rest & sleep."),
        (9, "Done."),
        (12, "make"),
        (17, "Plan: Pro; Price: 9"),
        (20, "Inside HTML."),
    ]
    assert document.kinds[5:7] == [Kind.CODE, Kind.ROW]
    assert {place.heading for place in document.places[1:]} == {"Set up"}


RST = """\
=====
Guide
=====

Call :func:`~run` or :ref:`the tool <tool>` in
|name|. It is *fast*.

.. |name| replace:: Acme
.. a comment

.. py:function:: run(job)
   :noindex:

   Starts a job.

.. code-block:: python
   :caption: Example

   run(1)

.. include:: {secret}

.. raw:: html
   :file: {secret}

.. csv-table::
   :file: {secret}

Prices
------

====  =====
Plan  Price
====  =====
Pro   9
====  =====

.. note:: Prices may change.

- One item

Like so::

    make all
"""


def test_rst_tolerates_sphinx_and_reads_no_other_file(load, tmp_path, capfd):
    secret = tmp_path / "other.txt"
    secret.write_text("From another file.")
    document = load("a.rst", RST.format(secret=secret))
    assert document.title == "Guide"
    assert document.located("line") == [
        (2, "Guide"),
        (5, "Call run or the tool in Acme."),
        (6, "It is fast."),
        (11, "run(job)"),
        (14, "Starts a job."),
        (19, "run(1)"),
        (29, "Prices"),
        (35, "Plan: Pro; Price: 9"),
        (38, "Prices may change."),
        (40, "One item"),
        (42, "Like so:"),
        (44, "make all"),
    ]
    assert capfd.readouterr() == ("", "")


def test_html_is_what_a_browser_shows_as_content(load):
    document = load(
        "a.html",
        """<title>Shop</title><style>p {color: red}</style><nav><p hidden>Menu</p></nav>
        <div><a href="/">Home</a> &gt; <a href="/shop">Shop</a></div>
        Bare text is <b>not</b> spl<i>it</i>.<script>run()</script><!-- comment -->
        <h2><a href="#hours">Hours</a></h2><p style="display: none">Hidden.</p>
        <ul><li><a href="#a">First</a><li><a href="#b">Second</a></ul>
        <ol start="3"><li><p>We sold 10<sup>6</sup></p></ol><pre>a\n  b</pre>""",
    )
    assert document.title == "Shop"
    assert document.quotes == ["Bare text is not split.", "Hours", "3. We sold 10^6", "a\n  b"]


def test_html_tables_spread_merged_cells_and_keep_their_caption_to_themselves(load):
    document = load(
        "a.html",
        """<h1>Report</h1><table><caption>Sales</caption>
        <tr><th rowspan=2>City<th colspan=2>Units<tr><th>May<th>June
        <tr><td>Oslo<td>1<td>2</table><p>After.</p>
        <table><tr><th>Born<td>Oslo<tr><th>Died<td>Rome</table>""",
    )
    assert document.located("heading")[2:] == [
        ("Sales", "City: Oslo; Units May: 1; Units June: 2"),
        ("Report", "After."),
        ("Report", "Born: Oslo"),
        ("Report", "Died: Rome"),
    ]


def test_jsonl_keeps_records_apart_and_names_malformed_lines(load):
    first = {
        "title": "Ducks",
        "text": "Ducks can swim. They fly.",
        "by": {"id": 7},
        "tags": ["a", "b"],
    }
    lines = [json.dumps(first), "", "{broken", json.dumps({"name": "x\ud800\0", "n": 2.0})]
    document = load("a.jsonl", "\n".join(lines))
    assert document.located("row") == [
        (1, "Ducks"),
        (1, "by.id: 7; tags: a, b"),
        (1, "Ducks can swim."),
        (1, "They fly."),
        (3, "name: x\ufffd; n: 2.0"),
    ]
    assert (document.places[-1].line, document.places[-1].heading) == (4, None)
    assert document.omissions == ("malformed JSON (line 3)",)
