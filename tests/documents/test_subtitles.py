import pytest
from hypothesis import given
from hypothesis import strategies as st

from qarac.documents import parse
from qarac.errors import UnreadableError

WORDS = st.sampled_from(["piano", "Zoë", "-20", "3-5", "250", "€1,250.50", "a<b", "R&D", "9:30"])
ASS = "[Script Info]\nScriptType: v4.00+\n\n[Events]\n"


def clock(seconds, fraction):
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}{fraction}"


def srt(*cues):
    return "\n".join(
        f"{number}\n{clock(start, ',000')} --> {clock(start + 2, ',000')}\n{text}\n"
        for number, (start, text) in enumerate(cues, 1)
    )


def vtt(*cues):
    return "WEBVTT\n\n" + "\n".join(
        f"{clock(start, '.000')} --> {clock(start + 2, '.000')} align:start\n{text}\n"
        for start, text in cues
    )


def ass(*cues, name=""):
    return ASS + "".join(
        f"Dialogue: 0,{clock(start, '.00')},{clock(start + 2, '.00')},Default,{name},0,0,0,,"
        + text.replace("\n", r"\N")
        + "\n"
        for start, text in cues
    )


@pytest.mark.parametrize("write", [srt, vtt, ass])
def test_a_sentence_has_the_time_of_the_cue_in_which_it_starts(load, write):
    cues = (721, "We meet in"), (723, "the chapel. Bring"), (728, "{\\i1}all\n250"), (4000, "Bye.")
    assert load(f"a.{write.__name__}", write(*cues)).located("time") == [
        ("0:12:01", "We meet in the chapel."),
        ("0:12:03", "Bring all 250"),
        ("1:06:40", "Bye."),
    ]


def test_paragraphs_break_at_pauses_and_changes_of_speaker(load):
    cues = [
        (0, "<v Ann Lee>The fee</v>"),
        (2, "<v Ann Lee>is &lt;5 &amp; falling.</v> <v.loud Tom>Good.</v>"),
        (4, "- <i>Ready?</i>\n- Yes."),
        (6, "EVA: It was"),
        (8, "EVA: only\n-20 outside."),
        (20, "Later."),
    ]
    assert load("a.vtt", vtt(*cues)).text.split("\n\n") == [
        *("Ann Lee: The fee is <5 & falling.", "Tom: Good.", "Ready?", "Yes."),
        *("EVA: It was only -20 outside.", "Later."),
    ]


def test_identifiers_and_comments_are_not_speech(load):
    text = "WEBVTT\n\nintro\n00:01.000 --> 00:02.000\nOne\n\nNOTE check\nthis\n\nab/7-0\n"
    captions = load("a.vtt", text + "00:02.000 --> 00:03.000\nline.\n")
    assert captions.quotes == ["One line."]
    assert captions.omissions == ("comments, which a player doesn't show",)


def test_substation_keeps_names_and_drops_drawings_and_layers(load):
    text = ass((0, r"{\p1}m 0 0 l 9 9"), (1, "Hello."), (1, r"{\blur2}Hello."), name="Ann")
    assert load("a.ass", text).quotes == ["Ann: Hello."]


def test_rolling_captions_are_read_once(load):
    first = "we<00:00:00.400><c> meet</c><00:00:00.900><c> in</c>"
    texts = [f" \n{first}", "we meet in\n ", "we meet in\nthe chapel", "the chapel\nat six"]
    assert load("a.vtt", vtt(*enumerate(texts))).quotes == ["we meet in the chapel at six"]


def test_a_line_that_is_said_twice_is_read_twice(load):
    assert load("a.srt", srt((0, "No."), (2, "No."), (4, "Never."))).text == "No. No. Never."


def test_a_file_without_cues_is_refused():
    with pytest.raises(UnreadableError, match="no text"):
        parse(b"Just some words.", ".srt")


@given(
    st.lists(
        st.tuples(st.lists(WORDS, min_size=1, max_size=5), st.sampled_from(" \n")), min_size=1
    ),
    st.sampled_from([srt, vtt, ass]),
    st.booleans(),
)
def test_every_word_and_number_comes_back(cues, write, is_styled):
    style = (r"{{\i1}}{}{{\i0}}" if write is ass else "<i>{}</i>") if is_styled else "{}"
    texts = [space.join([f"cue{n}", *words]) for n, (words, space) in enumerate(cues)]
    data = write(*((3 * n, style.format(text)) for n, text in enumerate(texts))).encode("utf-8-sig")
    assert parse(data, f".{write.__name__}").text.split() == " ".join(texts).split()
