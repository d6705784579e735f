"""Beam search: from one vector to the likeliest tokens."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from qarac.inference.encoder.architecture import MAX_WORDING_TOKENS
from qarac.inference.encoder.spelling import Spelling
from qarac.inference.encoder.wording import (
    GATE_SCALE,
    GUESSES,
    TokenSupport,
    Wording,
    evidence,
    terms,
)
from qarac.inference.runtime.checkpoint import Floats
from qarac.inference.runtime.network import Network

Ids = NDArray[np.int64]

_BEAMS = 4
_MAX_PASSES = 4
# A beam this many nats behind the best is dropped, so a sure decoder runs just one.
_BEAM_MARGIN = 6.0
_VERBATIM_GATES = np.isin(TokenSupport._fields, ("left", "pair", "triple")).astype(np.float32)


class CodeReader:
    """Follows the beams through a wording code: what each has left, and what was suggested to it.

    Args:
        verbatim: The code is of one text, all of which is to be written. The learned gates would
            skip ahead at a repeated phrase, as they do to join two premises, so fixed ones serve.
    """

    def __init__(self, wording: Wording, code: Floats, shortlist: Ids, *, verbatim: bool) -> None:
        self._verbatim = verbatim
        self._wording = wording
        self._code = self._rest = code[None, None]
        self._shortlist = shortlist
        self._c_all, self._b1_all = wording.c[shortlist], wording.b1[shortlist]
        self._guesses = np.zeros((1, 0, GUESSES), np.int64)
        self._support = np.zeros((1, 0, GUESSES, len(TokenSupport._fields)), np.float32)
        self._written = np.zeros((1, 0, len(TokenSupport._fields)), np.float32)

    def logits(self, network: Network, ids: Ids, meaning: Floats) -> Floats:
        found = evidence(
            self._code,
            self._rest,
            *self._keys(ids),
            c_all=self._c_all,
            b1_all=self._b1_all,
            b1_start=self._wording.b1[ids[0, 0]],
        )
        table = self._table = np.stack(found, axis=-1)
        best = np.argsort(-found.likelihood, axis=-1, kind="stable")[..., :GUESSES]
        self._guesses = np.concatenate([self._guesses, self._shortlist[best]], axis=1)
        support = np.take_along_axis(table, best[..., None], 2)
        self._support = np.concatenate([self._support, support], axis=1)
        feedback = {"written": self._written} if network.config["qarac"].get("feedback") else {}
        output = network.call(
            ids=ids, meaning=meaning, guesses=self._guesses, support=self._support, **feedback
        )
        gates = _VERBATIM_GATES if self._verbatim else output["gates"][:, None]
        output["logits"][:, self._shortlist] += GATE_SCALE * (table[:, 0] * gates).sum(axis=2)
        return output["logits"]

    def cost_of_ending(self) -> Floats:
        """Return each beam's penalty in nats. A token's term has a mean square of 3, and the end is one."""
        unwritten = (np.square(self._rest[:, 0]).mean(axis=1) / 3 - 1).clip(min=0)
        cost: Floats = self._verbatim * _BEAM_MARGIN * unwritten.round().clip(max=2)
        return cost

    def advance(self, parents: Ids, ids: Ids) -> None:
        """Move on to the beams `ids`, each of which is one token longer than its parent."""
        written = terms(self._wording.c[ids[:, -1:]], *self._keys(ids[:, :-1]))
        self._rest = self._rest[parents] - written
        self._guesses, self._support = self._guesses[parents], self._support[parents]
        is_last = ids[:, -1:, None] == self._shortlist
        support = is_last.astype(np.float32) @ self._table[parents, 0]
        self._written = np.concatenate([self._written[parents], support], axis=1)

    def _keys(self, ids: Ids) -> tuple[Floats, Floats]:
        return self._wording.b1[ids[:, -1:]], self._wording.b2[ids[:, -2:][:, :1]]


def transcribe(
    write: Callable[[CodeReader], list[int]], wording: Wording, code: Floats, shortlist: Ids
) -> list[int]:
    """Decode the ids of a single text, and decode again for as long as that explains more of its code.

    A long text's own noise can keep one of its tokens off the shortlist. What a reading leaves
    unexplained has far less noise, and so shows the tokens that it missed.
    """
    best: list[int] = []
    least = np.inf
    for _ in range(_MAX_PASSES):
        ids = write(CodeReader(wording, code, shortlist, verbatim=True))
        rest = code - wording.words(ids)
        unexplained = np.square(rest).mean()
        if unexplained >= least:
            break
        best, least = ids, unexplained
        if unexplained < 1:
            break
        shortlist = np.union1d(ids, wording.shortlists(rest[None])[0])
    return best


def search(
    network: Network, spelling: Spelling, meaning: Floats, reader: CodeReader | None
) -> list[int]:
    """Find the ids, from start token to end token, with the best mean log-probability."""
    ids = np.array([[spelling.start]])
    scores = np.zeros(1)
    finished: list[tuple[float, list[int]]] = []
    floor = -np.inf
    limit = min(MAX_WORDING_TOKENS, network.max_tokens)
    while len(ids) and ids.shape[1] < limit:
        vectors = np.tile(meaning, (len(ids), 1, 1))
        if reader:
            logits = reader.logits(network, ids, vectors)
        else:
            logits = network.call(ids=ids, meaning=vectors)["logits"]
        logits -= logits.max(axis=1, keepdims=True)
        totals = logits + (scores - np.log(np.exp(logits).sum(axis=1)))[:, None]
        if reader:
            totals[:, spelling.end] -= reader.cost_of_ending()
        best = np.argpartition(totals, -_BEAMS, axis=None)[-_BEAMS:]
        parents, tokens = np.unravel_index(best, totals.shape)
        ids, scores = np.column_stack([ids[parents], tokens]), totals[parents, tokens]

        kept = scores > max(floor, scores.max()) - _BEAM_MARGIN
        ended = kept & (tokens == spelling.end)
        finished += zip(scores[ended] / ids.shape[1], ids[ended].tolist(), strict=True)
        floor = scores[ended].max(initial=floor)
        alive = kept & ~ended
        if len(finished) >= _BEAMS:
            alive &= scores > floor
        ids, scores = ids[alive], scores[alive]
        if reader:
            reader.advance(parents[alive], ids)
    return max(finished)[1] if finished else [*ids[scores.argmax()].tolist(), spelling.end]
