"""A recipe: everything that decides what a training run does, as a TOML file."""

import tomllib
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, TypeVar, get_origin, get_type_hints

from qarac.errors import InputError

T = TypeVar("T")

BUILT_IN = Path(__file__).with_name("recipes")


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """The settings of a run.

    Attributes:
        task: What is trained. Each task gives `model` and `batch` their meaning.
        sources: The data sets that the corpora are made from.
        losses: The weight of each loss.
        rates: Multiples of the learning rate, for parameters whose names start with each key.
        dropout: Whether the base keeps its own. It costs a CPU a fifth of each step.
        dropout_rate: In place of the base's own rate, unless it is 0.
        counterfactual: Train on each row with its genders swapped, too.
        warmup: The share of the steps in which the rate rises. It then falls to zero.
        report_every: Steps between dev scores and checkpoints.
        int8: The matrices whose names start with one of these are saved in 8 bits, not 16.
        then: Changes for a second stage, which starts from the first one's weights. Its `length` is
            a multiple of `steps`, and its tables are merged into the first stage's. If it `needs`
            a set that the data doesn't give, it is left out.
    """

    task: str
    sources: list[str]
    model: dict[str, Any]
    batch: dict[str, Any]
    losses: dict[str, float]
    steps: int
    learning_rate: float
    rates: dict[str, float] = field(default_factory=dict)
    weight_decay: float = 0.0
    dropout: bool = True
    dropout_rate: float = 0.0
    counterfactual: bool = False
    warmup: float = 0.05
    seed: int = 0
    report_every: int = 200
    dev_batches: int = 8
    int8: list[str] = field(default_factory=list)
    then: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if min(self.steps, self.report_every, self.dev_batches) < 1 or self.learning_rate <= 0:
            raise ValueError("steps, report_every, dev_batches and learning_rate must be positive")
        if not 0 <= self.dropout_rate < 1:
            raise ValueError("dropout_rate must be from 0 to below 1")
        if not all(
            isinstance(value, int | float)
            for value in (*self.losses.values(), *self.rates.values())
        ):
            raise ValueError("the values in [losses] and [rates] must be numbers")

    def stages(self) -> list["Recipe"]:
        """This recipe as runs of one stage each."""
        first = replace(self, then={})
        if not self.then:
            return [first]
        changes, values = dict(self.then), asdict(first)
        length, _ = changes.pop("length", 1), changes.pop("needs", None)
        if not isinstance(length, int | float) or changes.keys() & {"task", "sources", "model"}:
            raise InputError("[then] has a number as its length, and keeps task, sources and model")
        values["steps"] = max(1, round(self.steps * length))
        values["seed"] += 1
        for name, change in changes.items():
            is_table = isinstance(values.get(name), dict) and isinstance(change, dict)
            values[name] = values[name] | change if is_table else change
        return [first, checked(Recipe, values, "[then]")]

    def rate_at(self, step: int) -> float:
        """The learning rate for a step, counting from 0."""
        rising = (step + 1) / max(1, self.warmup * self.steps)
        return self.learning_rate * min(rising, 1 - step / self.steps)


def load_recipe(name: str | Path, changes: Sequence[str] = ()) -> Recipe:
    """A built-in recipe or a file, with changes such as `steps=500` or `model.base=my/model`."""
    built_in = {path.stem: path for path in sorted(BUILT_IN.glob("*.toml"))}
    path = built_in.get(str(name), Path(name))
    if not path.is_file():
        raise InputError(
            f"There is no recipe {name}. Give a TOML file, or one of: {', '.join(built_in)}"
        )
    try:
        values = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise InputError(f"{path} is not valid TOML: {error}") from error
    for change in changes:
        key, equals, value = change.partition("=")
        table, dot, entry = key.partition(".")
        if not equals or (dot and not isinstance(values.setdefault(table, {}), dict)):
            raise InputError(f"A change looks like steps=500 or model.base=NAME, not {change!r}")
        (values[table] if dot else values)[entry or key] = _value(value)
    return checked(Recipe, values, "the recipe")


def checked(kind: Callable[..., T], values: dict[str, Any], where: str) -> T:
    """A dataclass from a recipe's table, or an error that names the setting at fault."""
    types = get_type_hints(kind)
    for name, value in values.items():
        if name not in types:
            raise InputError(f"There is no setting {name} in {where}. It has: {', '.join(types)}")
        wanted = get_origin(types[name]) or types[name]
        if not isinstance(value, int | float if wanted is float else wanted):
            raise InputError(f"{name} in {where} must be of type {wanted.__name__}, not {value!r}")
    try:
        return kind(**values)
    except (TypeError, ValueError) as error:
        raise InputError(f"In {where}: {str(error).rpartition('__init__() ')[2]}") from error


def _value(text: str) -> Any:
    try:
        return tomllib.loads(f"value = {text}")["value"]
    except tomllib.TOMLDecodeError:
        return text
