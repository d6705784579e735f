"""Keeping the sentences on which a model is scored out of its training."""

import re
from dataclasses import replace
from pathlib import Path

from qarac.errors import InputError
from qarac.lab.datasets import publishers
from qarac.lab.datasets.files import find
from qarac.lab.datasets.rows import Question, Row, Sentence


def tested_sentences(data: Path) -> set[str]:
    """Return WikiQA's test sentences in their `plain` form, if the folder has them."""
    try:
        find(data, "WikiQA-test.tsv")
    except InputError:
        return set()
    return {plain(text) for row in publishers.wikiqa(data, "test") for text in row.sentences}


def without(row: Row, tested: set[str]) -> Row | None:
    """Remove tested sentences from a row, or return None if it can't do without them."""
    if isinstance(row, Question):
        others = tuple(text for text in row.others if plain(text) not in tested)
        return None if plain(row.answer) in tested else replace(row, others=others)
    return None if isinstance(row, Sentence) and plain(row.text) in tested else row


def plain(text: str) -> str:
    return re.sub(r"\W", "", text.lower())
