"""A pack's file: a ZIP archive that opens with a manifest, which has each other member's SHA-256."""

import hashlib
import json
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from qarac.errors import InputError, writing_to

FORMAT = 2
MAX_MEMBER_BYTES = 16 * 10**9

MANIFEST = "qarac-pack.json"
TEXT = "text.jsonl.xz"
VECTORS = "vectors.safetensors"

_NAME_AT = 30  # Where a ZIP archive has its first member's name.


def is_pack(path: Path) -> bool:
    """Tell whether a file begins as a pack does, even if it is damaged further on."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(_NAME_AT + len(MANIFEST))[_NAME_AT:] == MANIFEST.encode()


def write(path: Path, facts: Mapping[str, Any], members: Mapping[str, bytes]) -> None:
    """Write a pack of already compressed members. No time is recorded, so equal contents give equal files."""
    sums = {name: hashlib.sha256(data).hexdigest() for name, data in members.items()}
    manifest = json.dumps({"format": FORMAT, **facts, "sha256": sums}, indent=1).encode()
    with writing_to(path), zipfile.ZipFile(path, "w") as archive:
        for name, data in {MANIFEST: manifest, **members}.items():
            archive.writestr(zipfile.ZipInfo(name), data)


class Archive:
    """Reads a pack's manifest (`facts`) and its members into memory. No name in it ever becomes a path."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        if any(member.compress_type != zipfile.ZIP_STORED for member in archive.infolist()):
            raise ValueError("it has been zipped anew")
        self.facts: dict[str, Any] = json.loads(archive.read(MANIFEST))
        if (found := self.facts["format"]) > FORMAT:
            raise InputError(
                f"The pack {archive.filename} has format {found}, and this qarac reads up to "
                f"{FORMAT}. Upgrade qarac to open it."
            )

    def __getitem__(self, name: str) -> bytes:
        data = self._archive.read(name)
        if hashlib.sha256(data).hexdigest() != self.facts["sha256"][name]:
            raise ValueError(f"the checksum of {name} is wrong")
        return data
