"""The `pack` command."""

from pathlib import Path
from typing import Annotated

from typer import Option

from qarac import Packing
from qarac.cli.options import In, Json, Location, ModelName, open_index
from qarac.cli.terminal import notify, safe, short_path, show, show_json, task_bar
from qarac.packs.fits import parse_size


def pack(
    budget: Annotated[str, Option(metavar="SIZE", help="The size limit, such as 150MB.")],
    output: Annotated[Path, Option(metavar="FILE", help="The pack. Use it with --index FILE.")],
    folder: In = None,
    location: Location = None,
    model: ModelName = None,
    as_json: Json = False,
) -> None:
    """Put the documents' text, the index and the models into one portable file of a given size."""
    size = parse_size(budget)
    index = open_index(location, folder, model)
    with task_bar("Packing") as progress:
        packed = index.pack(output, size, progress=progress)
    (show_json if as_json else _show_packing)(packed)
    notify(*packed.notices)
    if packed.dropped:
        total = packed.passages + packed.dropped
        notify(f"Dropped {packed.dropped:,} of {total:,} passages, from the documents' ends.")
    if not packed.can_check:
        notify("There was no room for the verifier, which `check`, `conflicts` and yes or no need.")


def _show_packing(packed: Packing) -> None:
    def row(name: str, size: int, note: str = "") -> str:
        return f"{name:<11}{size / 1e6:>8,.2f} MB  {note}".rstrip()

    notes = {
        "text": f"{packed.passages:,} passages",
        "vectors": f"{packed.vector_bits:g} bits a number",
        "tokenizers": f"{packed.vocabulary:.0%} of each vocabulary, and the documents' words",
        "encoder": f"{packed.bits:g} bits a weight, as in each model",
        "reader": "the small one" * packed.small_reader,
    }
    show(
        *(row(name, size, notes.get(name, "")) for name, size in packed.parts.items()),
        safe(row("pack", packed.bytes, short_path(packed.path)), "bold"),
        row("code", packed.code_bytes, "installed, and not in the pack"),
    )
