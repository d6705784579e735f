"""Keeps the import paths of earlier releases working. Each gives the module that took its place."""

import sys
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType

MOVED = {
    "qarac.evaluation": "qarac.lab.evaluation",
    "qarac.model": "qarac.lab.modules",
    "qarac.pronouns": "qarac.inference.resolver",
    "qarac.training.corpora": "qarac.lab.datasets",
    "qarac.training": "qarac.lab.training",
}


class _Alias(MetaPathFinder, Loader):
    def find_spec(self, name: str, *_: object, **__: object) -> ModuleSpec | None:
        for old, new in MOVED.items():
            if f"{name}.".startswith(f"{old}."):
                return ModuleSpec(name, self, origin=new + name.removeprefix(old))
        return None

    def exec_module(self, module: ModuleType) -> None:
        """Put the new module in `sys.modules`, since an import returns whatever is left there."""
        assert module.__spec__ is not None
        sys.modules[module.__name__] = import_module(str(module.__spec__.origin))


def install() -> None:
    """Let the old paths be imported. `qarac.pronouns` never needed an import of its own."""
    sys.meta_path.insert(0, _Alias())
    import_module("qarac.pronouns")
