"""A recipe: everything that decides what a training run does, as a TOML file."""

import tomllib
from collections.abc import Callable, Sequence
from dataclasses import asdict, field, replace
from pathlib import Path
from typing import Annotated, Any, TypeVar, get_type_hints

from pydantic import ConfigDict, Field, PositiveFloat, PositiveInt, TypeAdapter, ValidationError
from pydantic.dataclasses import dataclass

from qarac.errors import InputError

T = TypeVar("T")

BUILT_IN = Path(__file__).with_name("recipes")


@dataclass(frozen=True, kw_only=True, config=ConfigDict(extra="forbid"))
class Recipe:
    """The settings of a run.

    Attributes:
        task: What is trained. Each task gives `model` and `batch` their meaning.
        sources: The data sets that the corpora are made from.
        losses: The weight of each loss.
        rates: Multiples of the learning rate, for parameters whose names start with each key.
        dropout: Whether the base keeps its dropout, which costs a CPU a fifth of each step.
        dropout_rate: A rate to use in place of the base's own, unless it is 0.
        counterfactual: Train on each row with its genders swapped, too.
        warmup: The share of the steps in which the rate rises. It then falls to zero.
        report_every: Steps between dev scores and checkpoints.
        int8: The matrices whose names start with one of these are saved in 8 bits, not 16.
        start: The name or folder of a trained model of the same shape, whose weights to start from.
        then: Changes for a later stage, or a list of them. Each starts from the weights before it. Its
            `length` is a multiple of `steps`, and its tables are merged into the first stage's. If it
            `needs` a set that the data doesn't give, it is left out. It may have its own `sources`.
    """

    task: str
    sources: list[str]
    model: dict[str, Any]
    batch: dict[str, Any]
    losses: dict[str, float]
    steps: PositiveInt
    learning_rate: PositiveFloat
    rates: dict[str, float] = field(default_factory=dict)
    weight_decay: float = 0.0
    dropout: bool = True
    dropout_rate: Annotated[float, Field(ge=0, lt=1)] = 0.0
    counterfactual: bool = False
    warmup: float = 0.05
    seed: int = 0
    report_every: PositiveInt = 200
    dev_batches: PositiveInt = 8
    int8: list[str] = field(default_factory=list)
    start: str = ""
    then: dict[str, Any] | list[dict[str, Any]] = field(default_factory=dict)

    def stages(self, has: Callable[[str], bool] = lambda corpus: True) -> list["Recipe"]:
        """Split this recipe into one recipe for each stage, given which sets the data `has`."""
        first = replace(self, then={})
        tables = filter(None, self.then if isinstance(self.then, list) else [self.then])
        wanted = [table for table in tables if "needs" not in table or has(table["needs"])]
        return [first, *(first._changed(table, number) for number, table in enumerate(wanted, 1))]

    def _changed(self, table: dict[str, Any], number: int) -> "Recipe":
        changes, values = dict(table), asdict(self)
        length, _ = changes.pop("length", 1), changes.pop("needs", None)
        if not isinstance(length, int | float) or changes.keys() & {"task", "model"}:
            raise InputError("[then] has a number as its length, and keeps task and model")
        values["steps"] = max(1, round(self.steps * length))
        values["seed"] += number
        for name, change in changes.items():
            is_table = isinstance(values.get(name), dict) and isinstance(change, dict)
            values[name] = values[name] | change if is_table else change
        return checked(Recipe, values, "[then]")

    def rate_at(self, step: int) -> float:
        """Return the learning rate for a step, counting from 0."""
        rising = (step + 1) / max(1, self.warmup * self.steps)
        return self.learning_rate * min(rising, 1 - step / self.steps)


def load_recipe(name: str | Path, changes: Sequence[str] = ()) -> Recipe:
    """Read and validate a recipe.

    Args:
        name: The name of a built-in recipe, or the path of a TOML file.
        changes: Settings that override the recipe's, such as `steps=500` or `model.base=my/model`.
    """
    built_in = {path.stem: path for path in sorted(BUILT_IN.glob("*.toml"))}
    path = built_in.get(str(name), Path(name))
    if not path.is_file():
        choices = ", ".join(built_in)
        raise InputError(f"There is no recipe {name}. Give a TOML file, or one of: {choices}")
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


def checked(kind: type[T], values: dict[str, Any], where: str) -> T:
    """Make a dataclass from a recipe's table, or raise an error that names the setting at fault."""
    names = get_type_hints(kind)
    if unknown := [name for name in values if name not in names]:
        raise InputError(f"There is no setting {unknown[0]} in {where}. It has: {', '.join(names)}")
    try:
        return TypeAdapter(kind).validate_python(values)
    except ValidationError as error:
        fault = error.errors()[0]
        setting = ".".join(map(str, fault["loc"]))
        if fault["type"] == "missing":
            raise InputError(f"The setting {setting} is missing from {where}") from error
        if not setting:  # The dataclass's own `__post_init__` refused the values.
            raise InputError(f"In {where}: {fault['ctx']['error']}") from error
        rule = fault["msg"].removeprefix("Input ").partition(", unable")[0].partition(", got")[0]
        raise InputError(f"{setting} in {where} {rule}, not {fault['input']!r}") from error


def _value(text: str) -> Any:
    try:
        return tomllib.loads(f"value = {text}")["value"]
    except tomllib.TOMLDecodeError:
        return text
