"""Reads and writes compound files [MS-CFB], the container of Office's formats from before 2007."""

import io
import struct

import olefile

_SECTOR = 4096
_FAT_SECTOR, _END_OF_CHAIN, _FREE = -3, -2, -1
_ROOT, _STREAM, _BLACK = 5, 2, 1


def streams(data: bytes, *names: str) -> list[bytes]:
    """Return the named streams. One that is absent is empty."""
    with olefile.OleFileIO(io.BytesIO(data)) as file:
        return [file.openstream(name).read() if file.exists(name) else b"" for name in names]


def container(contents: dict[str, bytes]) -> bytes:
    """Return a file with up to 31 streams, each padded with zeros to a whole number of sectors."""
    names = sorted(contents, key=lambda name: (len(name), name.upper()))
    directory = [_entry("Root Entry", _ROOT, _FREE, 1, _END_OF_CHAIN, 0)]
    chains, sectors = [_END_OF_CHAIN], []
    for number, name in enumerate(names, 1):
        count, start = len(contents[name]) // _SECTOR + 1, len(chains)
        sibling = number + 1 if number < len(names) else _FREE
        directory.append(_entry(name, _STREAM, sibling, _FREE, start, count * _SECTOR))
        chains += [*range(start + 1, start + count), _END_OF_CHAIN]
        sectors.append(contents[name].ljust(count * _SECTOR, b"\0"))
    directory += [_entry("", 0, _FREE, _FREE, 0, 0)] * (_SECTOR // 128 - len(directory))
    tables = range(len(chains), len(chains) + len(chains) // (_SECTOR // 4 - 1) + 1)
    chains += [_FAT_SECTOR] * len(tables)
    fat = struct.pack(f"<{len(chains)}i", *chains).ljust(len(tables) * _SECTOR, b"\xff")
    header = struct.pack("<8s16x5H6x", olefile.MAGIC, 0x3E, 4, 0xFFFE, 12, 6)
    header += struct.pack("<9i", 1, len(tables), 0, 0, _SECTOR, _END_OF_CHAIN, 0, _END_OF_CHAIN, 0)
    header += struct.pack(f"<{len(tables)}i", *tables).ljust(109 * 4, b"\xff")
    return b"".join([header.ljust(_SECTOR, b"\0"), *directory, *sectors, fat])


def _entry(name: str, kind: int, sibling: int, child: int, start: int, size: int) -> bytes:
    label = f"{name}\0".encode("utf-16-le") if name else b""
    fields = (label, len(label), kind, _BLACK, _FREE, sibling, child, start, size)
    return struct.pack("<64sHBBiii36xiQ", *fields)
