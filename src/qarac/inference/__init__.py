"""Every model that the product runs, without torch."""

from qarac.inference.protocols import AnswerSpan, Encoder, Entailment, Reader, Reranker, Verifier

__all__ = ["AnswerSpan", "Encoder", "Entailment", "Reader", "Reranker", "Verifier"]
