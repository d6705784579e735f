"""The writer of abstractive summaries."""

import os
import re

import torch

from qarac.aliases import StrPath
from qarac.errors import InputError
from qarac.inference.runtime.checkpoint import BART
from qarac.inference.runtime.options import Runtime
from qarac.lab.modules.seq2seq import Seq2Seq

_LONGEST = 160  # Tokens written for one piece.
_SHORT = 3  # A summary isn't forced to be longer than this share of its source: it would invent.


class Seq2SeqWriter:
    """For `summarize(writer=...)`.

    Args:
        name: The folder or hub name of a checkpoint such as PEGASUS's, or a folder that
            `qarac train summaries` wrote.
        beams: More write a little better, and take longer in proportion.
    """

    def __init__(
        self, name: StrPath = BART, *, beams: int = 1, runtime: Runtime | None = None
    ) -> None:
        on_gpu = (runtime or Runtime()).backend == "cuda" and torch.cuda.is_available()
        self._model = Seq2Seq.named(os.fspath(name), "summaries").to("cuda" if on_gpu else "cpu")
        self._beams = beams
        self.limit = self._model.max_tokens - len(
            self._model.tokenizer(self._model.prefix).input_ids
        )

    def count(self, text: str) -> int:
        return len(self._model.tokenizer(text, add_special_tokens=False, verbose=False).input_ids)

    def write(self, text: str) -> str:
        if (size := self.count(text)) > self.limit:
            raise InputError(f"A sentence has {size:,} tokens, and the writer reads {self.limit:,}")
        usual = self._model.base.generation_config.min_length or 0
        (summary,) = self._model.generate(
            self._model.tokens([text], self._model.max_tokens),
            num_beams=self._beams,
            do_sample=False,
            no_repeat_ngram_size=5,  # The usual 3 misspells a long name at its second use.
            min_length=min(usual, size // _SHORT),
            max_length=min(_LONGEST, self._model.max_tokens),
        )
        return _as_prose(summary)


def _as_prose(text: str) -> str:
    """PEGASUS parts its sentences with <n>, and T5 writes "like this . and this ."."""
    text = re.sub(r" (?=[.,](?: |$))", "", text.replace("<n>", " ").strip())
    return re.sub(r"(?:^|(?<=\w{3}[.!?] ))[a-z]", lambda letter: letter[0].upper(), text)
