"""What the reranker makes of a batch's questions, for the encoders to learn from."""

from collections.abc import Sequence
from functools import cache

import torch
from torch import Tensor

from qarac.inference.reranker import load_reranker
from qarac.lab.datasets.rows import Question

_TEMPERATURE = 2.0
_ANSWER_BONUS = 2.0  # In logits, for a text that the data says is the answer.


class Teacher:
    def __init__(self) -> None:
        reranker = load_reranker()
        # Alone, since int8 varies with the batch, and a resumed run must get the same logit.
        self._logit = cache(lambda question, text: reranker.logits(question, [text])[0])

    def relevance(self, rows: Sequence[Question], candidates: Sequence[str]) -> Tensor:
        """Share out each row's probability among those candidates that are its own texts."""
        answers = {(row.question, row.answer) for row in rows}

        def logit(row: Question, text: str) -> float:
            if text != row.answer and text not in row.others:
                return -torch.inf
            return self._logit(row.question, text) + _ANSWER_BONUS * (
                (row.question, text) in answers
            )

        logits = torch.tensor([[logit(row, text) for text in candidates] for row in rows])
        return (logits / _TEMPERATURE).softmax(dim=1)
