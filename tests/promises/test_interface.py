"""What a release offered stays. Running this file adds what is new to the snapshot."""

import inspect
import sys
from importlib import import_module
from operator import attrgetter
from pathlib import Path

import pytest
import typer

import qarac
from qarac.cli import app
from qarac.released import MOVED
from qarac.server.activity import Activity
from qarac.server.app import application
from qarac.server.guard import Access

SNAPSHOT = Path(__file__).with_name("interface.txt")


def parameters(name, function):
    """A line for each that a caller may name or give by place, and for each that may be left out."""
    yield name
    for place, one in enumerate(inspect.signature(function).parameters.values()):
        yield f"{name}({one.name})"
        if one.kind is not one.KEYWORD_ONLY:
            yield f"{name}({one.name}) is number {place}"
    required = (
        one.name
        for one in inspect.signature(function).parameters.values()
        if one.default is one.empty and one.kind is not one.VAR_POSITIONAL
    )
    yield f"{name} needs only: {' '.join(required)}".rstrip()


def library():
    for name in qarac.__all__:
        thing = getattr(qarac, name)
        if inspect.isclass(thing) and issubclass(thing, Exception):
            yield f"{name} is a {thing.__base__.__name__}"
            continue
        yield from parameters(name, thing)
        for member, value in vars(thing).items():
            if inspect.isfunction(value) and member[0] != "_":
                yield from parameters(f"{name}.{member}", value)
            elif isinstance(value, property | classmethod):
                yield f"{name}.{member}"


def commands():
    for name, command in typer.main.get_command(app).commands.items():
        for one in command.params:
            yield from (f"qarac {name} {flag}" for flag in (*one.opts, *one.secondary_opts))


def routes():
    schema = application(qarac.Index("unused"), Access(), Activity()).openapi()
    for path, methods in schema["paths"].items():
        for method, route in methods.items():
            yield f"{method.upper()} {path}"
            yield from (
                f"{method.upper()} {path} {one['name']}" for one in route.get("parameters", ())
            )
    for name, model in schema["components"]["schemas"].items():
        yield from (f"JSON {name}.{field}" for field in model.get("properties", ()))


def interface():
    return {*library(), *commands(), *routes()}


def test_nothing_has_gone_or_changed():
    assert set(SNAPSHOT.read_text().splitlines()) - interface() == set()


@pytest.mark.parametrize(
    "path",
    [
        "qarac.evaluation.audit.audit",
        "qarac.model.tapas_engine.TapasEngine",
        "qarac.model.writer.Seq2SeqWriter",
        "qarac.pronouns.Resolver",
        "qarac.training.adaptation.adapt.adapt",
        "qarac.training.adaptation.undoing.undo",
        "qarac.training.corpora.prepare",
        "qarac.training.train.train",
    ],
)
def test_a_documented_import_path_gives_todays_object(path):
    module, _, name = path.rpartition(".")
    found = getattr(import_module(module), name)
    assert found is getattr(sys.modules[found.__module__], name) is attrgetter(path[6:])(qarac)
    assert not found.__module__.startswith(tuple(MOVED))


def test_the_snapshot_is_up_to_date():
    assert interface() - set(SNAPSHOT.read_text().splitlines()) == set()


if __name__ == "__main__":
    SNAPSHOT.write_text(
        "\n".join(sorted(interface() | set(SNAPSHOT.read_text().splitlines()))) + "\n"
    )
