"""The size of the code that answers from a pack."""

from contextlib import suppress
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from qarac.inference.runtime.trained import SHIPPED


def installed_bytes() -> int:
    """Measure qarac without its weights, and all that its default install brings. Python isn't counted."""
    files = {path for path in SHIPPED.parent.rglob("*") if not path.is_relative_to(SHIPPED)}
    seen, pending = set(), _requirements("qarac")
    while pending:
        if (name := pending.pop()) not in seen:
            seen.add(name)
            pending += _requirements(name)
            with suppress(metadata.PackageNotFoundError):
                files |= {Path(file.locate()) for file in metadata.files(name) or ()}
    return sum(file.stat().st_size for file in files if file.is_file())


def _requirements(name: str) -> list[str]:
    try:
        needs = map(Requirement, metadata.requires(name) or ())
    except metadata.PackageNotFoundError:
        return []
    return [
        canonicalize_name(need.name)
        for need in needs
        if not need.marker or need.marker.evaluate({"extra": ""})
    ]
