"""Tests whether an encoder is multilingual, by having it match a few translations."""

from qarac.inference.encoder.geometry import unit
from qarac.inference.protocols import Encoder

# No pair shares a name or a cognate, so an English encoder can only guess.
_TRANSLATIONS = {
    "The dog is sleeping.": "El perro está durmiendo.",
    "I am hungry.": "J'ai faim.",
    "The shop is closed.": "Der Laden ist geschlossen.",
    "It is raining.": "Sta piovendo.",
    "She reads a book.": "Она читает книгу.",
    "We have no money.": "我们没有钱。",
    "The children play.": "As crianças brincam.",
    "Where is my car?": "Waar is mijn auto?",
}
_MIN_MATCHES = 6


def matches_translations(encoder: Encoder) -> bool:
    """Tell whether most of the sentences are nearest to their own translation."""
    english, foreign = (
        unit(encoder.embed_texts(texts)) for texts in (_TRANSLATIONS, _TRANSLATIONS.values())
    )
    nearest = (foreign @ english.T).argmax(axis=1).tolist()
    return sum(row == found for row, found in enumerate(nearest)) >= _MIN_MATCHES
