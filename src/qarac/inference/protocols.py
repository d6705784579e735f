"""What qarac asks of each model. `Index` takes any object that fits one of these."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Protocol

from qarac.inference.runtime.checkpoint import Floats


class Encoder(Protocol):
    """Turns texts into vectors, whose cosines rank passages for a query."""

    @property
    def name(self) -> str:
        """The name that an index records, and that messages use."""

    @property
    def identity(self) -> str:
        """A string that changes whenever the vectors would."""

    @property
    def is_multilingual(self) -> bool:
        """Whether a text and its translation get similar vectors."""

    def embed_queries(self, texts: Iterable[str]) -> Floats:
        """Return a row for each question or query."""

    def embed_texts(self, texts: Iterable[str]) -> Floats:
        """Return a row for each passage or sentence."""

    def knows_word(self, word: str) -> bool:
        """Tell whether a word is common enough to be in the model's vocabulary."""


class AnswerSpan(NamedTuple):
    """The likeliest answer in a passage, as character offsets.

    Attributes:
        margin: Its start and end logits, less those of "this passage has no answer".
        certainty: Its probability among all the passage's spans.
    """

    start: int
    end: int
    margin: float
    certainty: float


class Reader(Protocol):
    """Finds the words of a passage that answer a question."""

    def read(self, question: str, passage: str, *, skip: int = 0) -> AnswerSpan | None:
        """Return the best span of whole words, if any. The first `skip` characters are only context."""

    def knows_word(self, word: str) -> bool:
        """Tell whether a word is common enough to be in the model's vocabulary."""


class Reranker(Protocol):
    """Scores passages by reading each together with the question."""

    def logits(self, question: str, passages: Sequence[str]) -> list[float]:
        """Return the log-odds that each passage answers the question."""


class Entailment(NamedTuple):
    """The probabilities of the three NLI classes, which sum to 1, and that both texts are on one subject."""

    contradiction: float
    entailment: float
    neutral: float
    same_matter: float = 1.0


class Verifier(Protocol):
    """Decides whether one text entails another, contradicts it or does neither."""

    @property
    def identity(self) -> str:
        """A string that changes whenever the results would."""

    def classify(self, pairs: Sequence[tuple[str, str]]) -> list[Entailment]:
        """Return the relation of each premise to its hypothesis."""
