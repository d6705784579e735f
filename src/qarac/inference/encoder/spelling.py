"""The tokens that the decoder writes, and the way from them back to text.

An uncased vocabulary forgets capitals, spacing and accents. Here each token keeps a *form* for its
case and spacing, and a piece that no form can restore is spelled in bytes, with the vocabulary's
unused slots. A vocabulary without such slots, like RoBERTa's, is used as it is.
"""

from collections.abc import Callable, Sequence
from itertools import pairwise

from tokenizers import Tokenizer

Case = Callable[[str], str]

_CASES: Sequence[Case] = (str.lower, str.capitalize, str.upper)
FORMS = 2 * len(_CASES)
"""Form 0 is the usual one. Adding `len(_CASES)` flips whether a space comes before."""


class Spelling:
    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenizer = tokenizer
        self.start, self.end = tokenizer.encode("").ids
        slots = [tokenizer.token_to_id(f"[unused{value}]") for value in range(256)]
        self._byte_ids = [slot for slot in slots if slot is not None] if all(slots) else []
        self._byte_values = {token: value for value, token in enumerate(self._byte_ids)}

    def tokens(self, text: str) -> tuple[list[int], list[int]]:
        """Return a text's ids from the start token to the end token, and the form of each."""
        encoding = self._tokenizer.encode(text, add_special_tokens=False)
        if not self._byte_ids:
            return [self.start, *encoding.ids, self.end], [0] * (len(encoding) + 2)
        ids, forms = [self.start], [0]
        starts = [start for start, _ in encoding.offsets]
        for token, (start, end) in zip(encoding.ids, pairwise([*starts, len(text)]), strict=True):
            written = text[start:end].rstrip()
            spellings = [case(self._piece(token)) for case in _cases(len(ids))]
            if written in spellings:
                spelled, case = [token], spellings.index(written)
            else:
                spelled, case = [self._byte_ids[value] for value in written.encode()], 0
            joined = start > 0 and not text[start - 1].isspace()
            for piece in spelled:
                ids.append(piece)
                forms.append(case + len(_CASES) * (joined != self._usually_joined(piece)))
                joined = True
        return [*ids, self.end], [*forms, 0]

    def text(self, ids: Sequence[int], forms: Sequence[int]) -> str:
        if not self._byte_ids:
            return str(self._tokenizer.decode(list(ids))).strip()
        written = bytearray()
        for position, (token, form) in enumerate(zip(ids, forms, strict=True)):
            if token in (self.start, self.end):
                continue
            flipped, case = divmod(form, len(_CASES))
            written += b"" if self._usually_joined(token) != flipped else b" "
            if token in self._byte_values:
                written.append(self._byte_values[token])
            else:
                written += _cases(position)[case](self._piece(token)).encode()
        return written.decode(errors="replace").strip()

    def _piece(self, token: int) -> str:
        return str(self._tokenizer.id_to_token(token)).removeprefix("##")

    def _usually_joined(self, token: int) -> bool:
        piece = str(self._tokenizer.id_to_token(token))
        return token in self._byte_values or piece.startswith("##") or piece in ".,;:!?)%"


def _cases(position: int) -> Sequence[Case]:
    """Order the cases, the usual one first. So a premise's first word loses its capital in mid-conclusion."""
    return (_CASES[1], _CASES[0], _CASES[2]) if position == 1 else _CASES
