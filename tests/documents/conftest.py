from itertools import pairwise

import pytest

from qarac.documents import read


class Reading:
    """A document with its sentences spelled out, checked against the contract of `Document`."""

    def __init__(self, document):
        self.text, self.title, self.omissions = document.text, document.title, document.omissions
        sentences = [sentence for block in document.blocks for sentence in block.sentences]
        self.quotes = [self.text[sentence.start : sentence.end] for sentence in sentences]
        self.places = [sentence.place for sentence in sentences]
        self.kinds = [block.kind for block in document.blocks for _ in block.sentences]
        assert all(block.sentences for block in document.blocks)
        assert all(first.end <= second.start for first, second in pairwise(sentences))
        assert all(quote == quote.strip() and 0 < len(quote) <= 600 for quote in self.quotes)
        assert b"\0" not in self.text.encode()

    def place(self, words):
        return next(self.places[i] for i, quote in enumerate(self.quotes) if words in quote)

    def located(self, field):
        return [(getattr(p, field), q) for p, q in zip(self.places, self.quotes, strict=True)]


@pytest.fixture(scope="session")
def load(tmp_path_factory):
    """Read `content`, given as text or bytes, as a file called `name`."""
    folder = tmp_path_factory.mktemp("documents")

    def load(name, content):
        path = folder / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return Reading(read(path))

    return load
