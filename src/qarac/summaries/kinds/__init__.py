"""Kinds of document, each with the questions that its reader would ask first. They are the files here."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from pydantic import ConfigDict, TypeAdapter, ValidationError, with_config

from qarac.aliases import StrPath
from qarac.errors import InputError
from qarac.inference import Encoder
from qarac.inference.encoder.geometry import unit
from qarac.search.recent import recent_vectors

FOLDER = Path(__file__).parent
NAMES = tuple(sorted(path.stem for path in FOLDER.glob("*.toml")))
MAX_POINTS = 50

_GENERAL = tomllib.loads((FOLDER.parent / "general.toml").read_text("utf-8"))
BOILERPLATE: Sequence[str] = _GENERAL["boilerplate"]
BOILERPLATE_COSINE = 0.55
BACK_MATTER = re.compile(rf"(?i)[\W\d]*(?:{_GENERAL['back_matter']})\W*")

_MIN_COSINE = 0.3


@with_config(ConfigDict(extra="forbid"))
@dataclass(frozen=True)
class Point:
    """One thing that a reader wants to know.

    Attributes:
        words: An answer has one of these, in any of its forms.
        like, unlike: Sentences worded as an answer would be, and look-alikes that don't answer.
        has_figure, near_start: An answer has a number or a date, or is usually early in the document.
        rows: The names of a financial statement's row that answers, if no sentence does so well.
        most: How many sentences may answer.
        threshold: The probability that an answer needs, in place of the usual one.
    """

    label: str
    question: str
    words: tuple[str, ...] = ()
    like: tuple[str, ...] = ()
    unlike: tuple[str, ...] = ()
    has_figure: bool = False
    near_start: bool = False
    rows: tuple[str, ...] = ()
    most: int = 1
    threshold: float | None = None


@with_config(ConfigDict(extra="forbid"))
@dataclass(frozen=True)
class Kind:
    """A kind of document. `about` has texts that resemble one, by which the encoder recognises it."""

    name: str
    points: tuple[Point, ...]
    about: tuple[str, ...] = ()

    @property
    def plural(self) -> str:
        return f"{self.name.removesuffix('s').capitalize()}s"


GENERAL = Kind("general", (), tuple(_GENERAL["about"]))


def load_kind(name: StrPath) -> Kind:
    """Return a built-in kind by its name, or read one from a TOML file."""
    if name == GENERAL.name:
        return GENERAL
    path = FOLDER / f"{name}.toml" if name in NAMES else Path(name).expanduser()
    if not path.is_file():
        choices = ", ".join([*NAMES, GENERAL.name])
        raise InputError(f"There is no kind {str(name)!r}. Give a TOML file, or one of: {choices}")
    try:
        settings = tomllib.loads(path.read_text("utf-8-sig"))
        kind = TypeAdapter(Kind).validate_python({"name": path.stem} | settings)
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(
            f"In {path}, {'.'.join(map(str, first['loc']))}: {first['msg']}"
        ) from error
    except ValueError as error:
        raise InputError(f"{path} can't be read as TOML: {error}") from error
    if len(kind.points) > MAX_POINTS:
        raise InputError(f"{path} has {len(kind.points):,} points, and the limit is {MAX_POINTS}")
    return kind


def recognised(sample: Sequence[str], outline: str, model: Encoder) -> Kind:
    """Choose the kind whose description is closest to some stretches of a document, or to its headings."""
    *stretches, headings = recent_vectors(model, [*sample, outline])
    centre = unit(np.mean(stretches, axis=0, keepdims=True))[0]

    def cosine(kind: Kind) -> float:
        about = recent_vectors(model, kind.about)
        return float(max((about @ centre).max(), (about @ headings).max() * bool(outline)))

    best = max(_built_in(), key=cosine)
    return best if cosine(best) >= max(_MIN_COSINE, cosine(GENERAL)) else GENERAL


@cache
def _built_in() -> Sequence[Kind]:
    return list(map(load_kind, NAMES))
