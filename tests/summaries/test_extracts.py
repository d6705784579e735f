import pytest

import qarac

REPORT = """# The bridge

The council will close the harbour bridge for repairs in March. Engineers found cracks in the bridge's
main beam last autumn. "I had a lovely lunch," said the mayor. The harbour bridge will be closed by the
council for repairs in March. Repairs to the bridge will cost £2 million. A ferry will carry traffic
across the harbour during the repairs. It rained on Tuesday.
"""


def test_the_principal_sentences_are_quoted_in_order_without_repeats(write):
    path = write("report.md", REPORT)
    summary = qarac.summarize(path, sentences=3)

    texts = [sentence.text for sentence in summary.sentences]
    assert texts[0].startswith("The council will close")
    assert len(texts) == 3
    assert not any(word in summary.text for word in ("lunch", "rained", "will be closed"))
    sources = [sentence.sources[0] for sentence in summary.sentences]
    assert [" ".join(source.quote.split()) for source in sources] == texts
    assert [source.start for source in sources] == sorted(source.start for source in sources)
    assert (sources[0].path, sources[0].line, sources[0].heading) == (str(path), 3, "The bridge")


def test_another_figure_is_no_repeat(write):
    path = write(
        "rent.txt", "The rent for the shop is £900 a month. The rent for the shop is £950 a month."
    )
    assert len(qarac.summarize(path).sentences) == 2


@pytest.mark.parametrize("words", [12, 25, 40])
def test_the_length_can_be_set_in_words(write, words):
    assert (
        words - 12 < len(qarac.summarize(write("a.md", REPORT), words=words).text.split()) <= words
    )


def test_a_folder_gives_each_document_a_turn_and_copies_count_once(write, docs):
    write("a.md", REPORT)
    write("copy.md", REPORT)
    write("b.txt", "The library opens a new reading room in May. The room has forty seats.")
    write("empty.txt", "")
    summary = qarac.summarize(docs, sentences=2)

    assert [len(sentence.sources) for sentence in summary.sentences] == [2, 1]
    assert [sentence.label for sentence in summary.sentences] == ["a.md", "b.txt"]
    assert "empty.txt: empty file" in summary.notices[0]


def test_the_end_of_a_long_file_is_reached(write):
    filler = " ".join(f"Item{n} goes beside thing{n} on shelf{n}." for n in range(3000))
    ending = "In summary, the flood barrier protects the town from the river."
    assert ending in qarac.summarize(write("long.txt", f"{filler}\n\n{ending}")).text


def test_any_language_is_quoted(write):
    text = "市议会将在三月关闭大桥进行维修。工程师去年发现大桥有裂缝。渡轮将在维修期间运送车辆。"
    assert qarac.summarize(write("zh.txt", text), sentences=1).text in text


def test_a_question_narrows_the_summary(examples):
    summary = examples.summarize("How can the lease be ended?", sentences=2)
    assert "six months" in summary.text
    assert examples.summarize("the mating habits of emperor penguins").text is None
    within = examples.summarize(within="oven.html")
    assert all(one.sources[0].path.endswith("oven.html") for one in within.sentences)
    assert within.sentences


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("blank.txt", {}, "nothing to summarise.*no text"),
        ("absent.txt", {}, "no file or folder"),
        ("blank.txt", {"sentences": 0}, "from 1 to 500 sentences"),
    ],
)
def test_bad_input_is_named(write, docs, name, options, message):
    write("blank.txt", " \n")
    with pytest.raises(qarac.InputError, match=message):
        qarac.summarize(docs / name, **options)
