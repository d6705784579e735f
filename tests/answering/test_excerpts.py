from itertools import combinations

import pytest

FILLER = "The committee met on the usual day and talked about the minutes of its last meeting. "
FAQ = f"""# Garden tools

## Sheds

{FILLER * 30}

## How do I sharpen the shears?

Fix the stone in the vice, and then run:

    hone --angle 25 \\
         --passes 10

Oil the blades afterwards.

## Fences

{FILLER * 30}
"""


def test_an_excerpt_is_one_entry_with_its_code(index, write):
    index.add(write("faq.md", FAQ))
    answer = index.ask("sharpening shears")
    first = answer.excerpts[0]
    assert (answer.kind, answer.text, answer.sources[0]) == ("excerpt", first.quote, first)
    assert first.quote.startswith("How do I sharpen the shears?")
    assert "hone --angle 25 \\\n     --passes 10" in first.quote
    assert first.quote.endswith("Oil the blades afterwards.")
    assert first.section == ("Garden tools", "How do I sharpen the shears?")


@pytest.mark.parametrize(
    "question", ["when did the committee meet", "What is the capital of Peru?"]
)
def test_every_reply_has_three_verbatim_excerpts_that_do_not_overlap(index, write, question):
    index.add(path := write("faq.md", FAQ))
    excerpts = index.ask(question).excerpts
    assert len(excerpts) == 3
    for one in excerpts:
        assert one.quote == index.text(path)[one.start : one.end]
        assert len(one.quote) <= 1500
    assert all(a.end <= b.start or b.end <= a.start for a, b in combinations(excerpts, 2))


def test_the_best_words_are_marked(examples):
    first = examples.ask("drains upkeep").excerpts[0]
    ((start, end),) = first.marks
    assert first.quote.startswith("4. Repairs.")
    assert first.quote[start:end].endswith("the ovens and the drains.")


def test_the_contents_rank_below_the_text(index, write):
    contents = "Contents\n========\n\nDescaling the kettle . . . . . . . 4\n\n"
    index.add(write("a.txt", f"{contents}Care\n====\n\nTo descale the kettle, boil vinegar in it."))
    assert "vinegar" in index.search("descaling the kettle")[0].passage


def test_not_found_mentions_the_files_that_were_skipped(index, docs, write):
    write("bins.txt", "Bins go out on Tuesdays.")
    write("tax.pdf", "Not a PDF at all.")
    index.add(docs)
    answer = index.ask("What was the tax refund?")
    assert (answer.kind, answer.reason, len(answer.excerpts)) == (None, None, 1)
    assert answer.notices == ("tax.pdf could not be read. `qarac status` says why.",)
