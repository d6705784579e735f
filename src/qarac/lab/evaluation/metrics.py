"""The measures that evaluations share."""

import math
from collections import Counter
from collections.abc import Collection, Sequence

from qarac.errors import MissingExtraError
from qarac.text.words import normalise


def exact_match(prediction: str | None, answers: Sequence[str]) -> float:
    return float(prediction is not None and normalise(prediction) in map(normalise, answers))


def token_f1(prediction: str | None, answers: Sequence[str]) -> float:
    """Return SQuAD's F1: the word overlap with the closest accepted answer. Declining scores 0."""
    predicted = Counter(normalise(prediction or "").split())
    accepted = [Counter(normalise(answer).split()) for answer in answers]
    scores = (
        2 * (predicted & words).total() / max(1, predicted.total() + words.total())
        for words in accepted
    )
    return max(scores, default=0.0)


def precision_recall_f1(right: int, predicted: int, wanted: int) -> dict[str, float]:
    f1 = 2 * right / max(1, predicted + wanted)
    return {"precision": right / max(1, predicted), "recall": right / max(1, wanted), "f1": f1}


def tally(outcomes: Sequence[bool]) -> str:
    return f"{sum(outcomes)} of {len(outcomes)}"


def bleu(predictions: Sequence[str], references: Sequence[str]) -> float:
    """Return sacreBLEU over the whole corpus, lower-cased."""
    try:
        from sacrebleu.metrics.bleu import BLEU
    except ModuleNotFoundError as error:
        raise MissingExtraError("BLEU", "train") from error
    if not predictions:
        return 0.0
    return float(BLEU(lowercase=True, force=True).corpus_score(predictions, [references]).score)


def rouge(summary: str, references: Sequence[str]) -> dict[str, float]:
    """Return the stemmed F1 against the closest reference. ROUGE-L is by sentence, one on each line."""
    try:
        from rouge_score.rouge_scorer import RougeScorer
    except ModuleNotFoundError as error:
        raise MissingExtraError("ROUGE", "train") from error
    scorer = RougeScorer(["rouge1", "rouge2", "rougeLsum"], use_stemmer=True)
    return {kind: score.fmeasure for kind, score in scorer.score_multi(references, summary).items()}


def ndcg(ranking: Sequence[str], relevant: Collection[str], depth: int = 10) -> float:
    """Return the normalised discounted cumulative gain, for yes-or-no judgements."""
    discounts = [1 / math.log2(rank + 2) for rank in range(depth)]
    gain = sum(discounts[rank] for rank, name in enumerate(ranking[:depth]) if name in relevant)
    return gain / sum(discounts[: len(relevant)])


def calibration_error(confidences: Sequence[float], right: Sequence[bool], bins: int = 10) -> float:
    """Return the mean gap between confidence and accuracy, over equal bins of confidence."""
    gaps = [0.0] * bins
    for confidence, outcome in zip(confidences, right, strict=True):
        gaps[min(bins - 1, int(confidence * bins))] += confidence - outcome
    return sum(map(abs, gaps)) / max(1, len(confidences))


def average_precision(scores: Sequence[float], relevant: Sequence[bool]) -> float:
    """Return the mean of the precision at each relevant item. A tie counts against the relevant one."""
    ranking = sorted(zip(scores, relevant, strict=True), key=lambda item: (-item[0], item[1]))
    ranks = [rank for rank, (_, is_relevant) in enumerate(ranking, 1) if is_relevant]
    return sum(found / rank for found, rank in enumerate(ranks, 1)) / len(ranks)
