import pytest
import transformers

import qarac
from qarac.lab.modules.writer import Seq2SeqWriter

STORY = """Maria Lopez won the Lisbon marathon on Sunday in a record time. She beat 4,000 other runners.
The race was organised by Peter Brown. Heavy rain fell on the course all morning."""
TRUE = "Maria Lopez won the Lisbon marathon on Sunday."


class Scripted:
    limit = 100

    def __init__(self, text):
        self.text, self.read = text, []

    def count(self, text):
        return len(text.split())

    def write(self, text):
        self.read.append(text)
        return self.text


@pytest.mark.parametrize(
    "false",
    [
        "She beat 9,000 other runners.",
        "The race was organised by Anna Smith.",
        "The race was organised by Maria Lopez.",
        "The sun shone on the course all morning.",
    ],
)
def test_an_unsupported_sentence_is_dropped_or_marked(write, false):
    path, writer = write("race.txt", STORY), Scripted(f"{TRUE} {false}")

    summary = qarac.summarize(path, writer=writer)
    assert summary.text == TRUE
    assert summary.sentences[0].sources[0].quote.startswith("Maria Lopez won")
    assert [sentence.text for sentence in summary.dropped] == [false]

    marked = qarac.summarize(path, writer=writer, keep_unsupported=True)
    assert [sentence.supported for sentence in marked.sentences] == [True, False]


def test_the_writer_is_given_the_chosen_points_in_pieces(write):
    text = " ".join(f"The crate number {n} holds apples." for n in range(200))
    path, writer = write("crates.txt", text), Scripted("The crate number 3 holds apples.")
    summary = qarac.summarize(path, sentences=20, writer=writer)
    assert " ".join(writer.read) == qarac.summarize(path, sentences=40).text
    assert max(map(writer.count, writer.read)) <= writer.limit
    assert [sentence.label for sentence in summary.sentences] == ["crates"]


def test_what_could_not_be_checked_is_not_written(write):
    path = write(
        "de.txt", "Die Miete beträgt zweitausend Euro im Monat und ist im Voraus zu zahlen."
    )
    with pytest.raises(qarac.InputError, match="not all in English"):
        qarac.summarize(path, writer=Scripted(TRUE))


def test_a_pegasus_folder_writes(tiny, tmp_path):
    tokenizer = tiny()[1]
    transformers.PreTrainedTokenizerFast(
        tokenizer_object=tokenizer, pad_token="[PAD]", eos_token="[SEP]"
    ).save_pretrained(tmp_path)
    sizes = dict.fromkeys(("d_model", "encoder_ffn_dim", "decoder_ffn_dim"), 16)
    config = transformers.PegasusConfig(
        vocab_size=tokenizer.get_vocab_size(),
        encoder_layers=1,
        decoder_layers=1,
        max_position_embeddings=40,
        **sizes,
    )
    transformers.PegasusForConditionalGeneration(config).save_pretrained(tmp_path)

    writer = Seq2SeqWriter(tmp_path)
    assert (writer.limit, writer.count("ab c")) == (38, 3)
    assert isinstance(writer.write("ab c"), str)
    with pytest.raises(qarac.InputError, match="the writer reads 38"):
        writer.write("a " * 39)


def test_an_encoder_is_no_writer(tiny):
    with pytest.raises(qarac.InputError, match="can't be used as an encoder-decoder"):
        Seq2SeqWriter(tiny()[2])
