"""The trainer model: QE, AE and D, with the four objectives that each step trains together."""

from dataclasses import dataclass
from functools import cached_property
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


@dataclass
class Outputs:
    """The four outputs for a batch, and the two topics that one compares. Each is computed at need."""

    encoders: Encoders
    decoder: Decoder
    batch: TrainerBatch

    @cached_property
    def encode_decode(self) -> Tensor:
        sentence = self.batch.sentence
        logits: Tensor = self.decoder(self.encoders.answer(sentence), sentence.written.ids[:, :-1])
        return logits

    @cached_property
    def question_answering(self) -> Tensor:
        return self.question - self.answer

    @cached_property
    def reasoning(self) -> Tensor:
        ae = self.encoders.answer
        total = ae(self.batch.premise0) + ae(self.batch.premise1)
        logits: Tensor = self.decoder(total, self.batch.conclusion.ids[:, :-1])
        return logits

    @cached_property
    def consistency(self) -> Tensor:
        stance = self.encoders.answer_stance
        return cosine_similarity(stance(self.batch.statement0), stance(self.batch.statement1))

    @cached_property
    def question(self) -> Tensor:
        return self.encoders.question_topic(self.batch.question)

    @cached_property
    def answer(self) -> Tensor:
        return self.encoders.answer_topic(self.batch.answer)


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
        return Outputs(self.encoders, self.decoder, batch)

    def forward(self, batch: TrainerBatch) -> dict[str, Tensor]:
        return losses(self.outputs(batch), batch)


def losses(outputs: Outputs, batch: TrainerBatch) -> dict[str, Tensor]:
    """Compute the loss of each objective that the batch has rows for."""
    found = {}
    if len(batch.sentence.read.ids):
        found["encode_decode"] = _next_token_loss(outputs.encode_decode, batch.sentence.written)
    if len(batch.question.ids):
        found["question_answering"] = outputs.question_answering.square().sum(dim=1).mean()
    if len(batch.conclusion.ids):
        found["reasoning"] = _next_token_loss(outputs.reasoning, batch.conclusion)
    if len(batch.agreement):
        found["consistency"] = (outputs.consistency - batch.agreement).square().mean()
    return found


def _next_token_loss(logits: Tensor, target: Tokens) -> Tensor:
    wanted = torch.where(target.mask[:, 1:], target.ids[:, 1:], -100)
    return cross_entropy(logits.flatten(0, 1), wanted.flatten(), ignore_index=-100)
