"""The shape of a QARAC model, which training and inference both build from."""

from dataclasses import dataclass

# What each part is multiplied by in a whole vector, so that the topic leads a cosine between two.
# Powers of two lose nothing when they are divided out again.
STANCE_SCALE = 2**-2
COUNT_SCALE = 2**-2
WORDING_SCALE = 2**-12

MAX_WORDING_TOKENS = 160


@dataclass(frozen=True, kw_only=True)
class Architecture:
    """The sizes of a QARAC model's parts. The defaults give the model of the original specification.

    Attributes:
        base: The pretrained transformer's folder or hub name.
        adapter_rank: Train low-rank updates of the base's matrices; 0 trains the base itself.
        unit_length: Scale the topic to length 1.
        stance_size: The width of a part that serves consistency alone; 0 uses the topic for that.
        stance_base: Give the stance its own copy of the base.
        wording_size: The width of the fixed code of the wording, a multiple of 16; 0 leaves it out.
        decoder_layers: How many of the base's layers the decoder keeps; 0 keeps all.
        feedback: Tell the decoder what the code said of each token that it wrote, so that it knows
            whether it has crossed from one premise to the other.
    """

    base: str
    adapter_rank: int = 0
    unit_length: bool = False
    stance_size: int = 0
    stance_base: bool = False
    wording_size: int = 0
    decoder_layers: int = 0
    feedback: bool = False

    def __post_init__(self) -> None:
        if self.wording_size % 16:
            raise ValueError("wording_size must be a multiple of 16")
        if self.feedback and not self.wording_size:
            raise ValueError("feedback needs a wording_size")

    def meaning_size(self, width: int) -> int:
        """Count the leading dimensions, which the decoder reads directly: topic, stance, sentence count."""
        return width + self.stance_size + bool(self.wording_size)

    def vector_size(self, width: int) -> int:
        """Count all dimensions: the meaning, the code of the words, and that of their forms at half size."""
        return self.meaning_size(width) + self.wording_size * 3 // 2
