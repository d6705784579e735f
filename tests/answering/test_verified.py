import pytest

from qarac.text.questions import is_polar


@pytest.mark.parametrize(
    ("question", "text"),
    [
        ("Does the landlord maintain the roof?", "yes"),
        ("Does the tenant maintain the roof?", "no"),
        ("Is Jupiter larger than Saturn?", None),
    ],
)
def test_yes_or_no(examples, question, text):
    answer = examples.ask(question, min_confidence=0.7)
    assert (answer.text, bool(answer.sources)) == (text, bool(text))


@pytest.mark.parametrize(
    "question",
    ["Is the rent weekly or monthly?", "Can you tell me the rent?", "Will Smith won what?"],
)
def test_other_questions_can_open_with_a_verb(question):
    assert not is_polar(question)


def test_incompatible_answers_are_all_given(index, docs, write):
    write("a.txt", "The warranty lasts two years.")
    write("b.txt", "The warranty lasts five years.")
    index.add(docs)
    answer = index.ask("How long does the warranty last?")
    given = {found.text: found.sources[0].path[-5:] for found in (answer, *answer.alternatives)}
    assert given == {"two years": "a.txt", "five years": "b.txt"}


def test_equal_answers_are_no_alternatives(index, docs, write):
    write("a.txt", "The trail is 1.5 km long.")
    write("b.txt", "The trail is 1,500 m long.")
    index.add(docs)
    answer = index.ask("How long is the trail?")
    assert (answer.text.startswith(("1.5 km", "1,500 m")), answer.alternatives) == (True, ())


def test_each_document_answers_for_itself(index, docs, write):
    write("a.txt", "Tenant: Ann Lee\n\nThe rent is £900 a month.")
    write("b.txt", "Tenant: Bob Ray\n\nThe rent is £750 a month.")
    write("c.txt", "Bins go out on Tuesdays.")
    index.add(docs)
    texts = [row.answer.text for row in index.ask_each("How much is the rent?")]
    assert [text and text[:4] for text in texts] == ["£900", "£750", None]
    assert index.ask("How much is Bob Ray's rent?").alternatives == ()


def test_two_statements_are_joined_and_both_cited(index, docs, write):
    write("a.txt", "Differential heating of air produces wind.")
    write("b.txt", "Wind is used for producing electricity.")
    index.add(docs)
    question = "What can differential heating of air be used for?"
    answer = index.ask(question)
    assert answer.inferred
    assert "electricity" in answer.text
    assert sorted(source.path[-5:] for source in answer.sources) == ["a.txt", "b.txt"]
    assert not index.ask(question, infer=False).inferred
