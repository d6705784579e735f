"""The writer of abstractive summaries."""

import os
import re

import torch

from qarac.aliases import StrPath
from qarac.errors import InputError
from qarac.inference.runtime.checkpoint import BART
from qarac.inference.runtime.options import Runtime
from qarac.lab.modules.seq2seq import Seq2Seq

_MAX_SUMMARY_TOKENS = 160
_MIN_COMPRESSION = 3  # A summary that is forced to be longer than a third of its source invents.


class Seq2SeqWriter:
    """Writes abstractive summaries with an encoder-decoder. Pass it as `summarize(writer=...)`.

    Args:
        name: The folder or hub name of a checkpoint such as PEGASUS's, or a folder that
            `qarac train summaries` wrote.
        beams: The width of the beam search. More write a little better, and take longer in proportion.
        runtime: Its backend decides whether the model runs on a GPU.
    """

    def __init__(
        self, name: StrPath = BART, *, beams: int = 1, runtime: Runtime | None = None
    ) -> None:
        on_gpu = (runtime or Runtime()).backend == "cuda" and torch.cuda.is_available()
        self._model = Seq2Seq.named(os.fspath(name), "summaries").to("cuda" if on_gpu else "cpu")
        self._beams = beams
        prefix = self._model.tokenizer(self._model.prefix).input_ids
        self.limit = self._model.max_tokens - len(prefix)

    def count(self, text: str) -> int:
        """Count the tokens of `text`."""
        return len(self._model.tokenizer(text, add_special_tokens=False, verbose=False).input_ids)

    def write(self, text: str) -> str:
        """Summarise `text`, which may have at most `limit` tokens."""
        if (size := self.count(text)) > self.limit:
            raise InputError(f"A sentence has {size:,} tokens, and the writer reads {self.limit:,}")
        usual = self._model.base.generation_config.min_length or 0
        (summary,) = self._model.generate(
            self._model.tokens([text], self._model.max_tokens),
            num_beams=self._beams,
            do_sample=False,
            no_repeat_ngram_size=5,  # The usual 3 misspells a long name at its second use.
            min_length=min(usual, size // _MIN_COMPRESSION),
            max_length=min(_MAX_SUMMARY_TOKENS, self._model.max_tokens),
        )
        return _as_prose(summary)


def _as_prose(text: str) -> str:
    """Tidy a summary: PEGASUS parts its sentences with <n>, and T5 writes "like this . and this ."."""
    text = re.sub(r" (?=[.,](?: |$))", "", text.replace("<n>", " ").strip())
    return re.sub(r"(?:^|(?<=\w{3}[.!?] ))[a-z]", lambda letter: letter[0].upper(), text)
