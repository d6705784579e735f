"""The trainer model: QE, AE and D, with the four objectives that each step trains together."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import cosine_similarity, cross_entropy

from qarac.inference.encoder.architecture import Architecture
from qarac.inference.runtime.checkpoint import Weights
from qarac.lab.modules.decoder import Decoder
from qarac.lab.modules.encoders import Encoders
from qarac.lab.modules.tokens import Texts, Tokens
from qarac.lab.modules.wording import WordingCode


class TrainerBatch(NamedTuple):
    """Rows for all four objectives. `agreement` is +1, 0 or −1 for each pair of statements."""

    sentence: Texts
    question: Tokens
    answer: Tokens
    premise0: Texts
    premise1: Texts
    conclusion: Tokens
    statement0: Tokens
    statement1: Tokens
    agreement: Tensor


class Outputs(NamedTuple):
    """The four outputs, then the two vectors whose difference is the second."""

    encode_decode: Tensor
    question_answering: Tensor
    reasoning: Tensor
    consistency: Tensor
    question: Tensor
    answer: Tensor


class TrainerModel(nn.Module):
    """The two encoders and the decoder, trained on four objectives.

    | Objective          | Output                | Loss                                 |
    |--------------------|-----------------------|--------------------------------------|
    | encode_decode      | `D(AE(S))`            | cross-entropy against `S`            |
    | question_answering | `QE(Q) − AE(A)`       | squared Euclidean length             |
    | reasoning          | `D(AE(P0) + AE(P1))`  | cross-entropy against the conclusion |
    | consistency        | `cos(AE(s0), AE(s1))` | squared error against +1, 0 or −1    |
    """

    def __init__(self, *, weights: Weights, shape: Architecture) -> None:
        super().__init__()
        size, vocabulary = shape.wording_size, weights.config["vocab_size"]
        wording = WordingCode(vocabulary=vocabulary, size=size) if size else None
        self.encoders = Encoders(weights=weights, shape=shape, wording=wording)
        self.decoder = Decoder(weights=weights, shape=shape, wording=wording)

    def outputs(self, batch: TrainerBatch) -> Outputs:
        ae, stance, d = self.encoders.answer, self.encoders.answer_stance, self.decoder
        question = self.encoders.question_topic(batch.question)
        answer = self.encoders.answer_topic(batch.answer)
        return Outputs(
            encode_decode=d(ae(batch.sentence), batch.sentence.written.ids[:, :-1]),
            question_answering=question - answer,
            reasoning=d(ae(batch.premise0) + ae(batch.premise1), batch.conclusion.ids[:, :-1]),
            consistency=cosine_similarity(stance(batch.statement0), stance(batch.statement1)),
            question=question,
            answer=answer,
        )

    def forward(self, batch: TrainerBatch) -> dict[str, Tensor]:
        return losses(self.outputs(batch), batch)


def losses(outputs: Outputs, batch: TrainerBatch) -> dict[str, Tensor]:
    return {
        "encode_decode": _next_token_loss(outputs.encode_decode, batch.sentence.written),
        "question_answering": outputs.question_answering.square().sum(dim=1).mean(),
        "reasoning": _next_token_loss(outputs.reasoning, batch.conclusion),
        "consistency": (outputs.consistency - batch.agreement).square().mean(),
    }


def _next_token_loss(logits: Tensor, target: Tokens) -> Tensor:
    wanted = torch.where(target.mask[:, 1:], target.ids[:, 1:], -100)
    return cross_entropy(logits.flatten(0, 1), wanted.flatten(), ignore_index=-100)
