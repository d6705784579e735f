"""Where in its file a quote is, in words."""

from qarac.results import Source

_SECTIONS_CITED = 3  # A citation names only the innermost headings.


def place_in_file(source: Source) -> str:
    """Return a source's location, such as `page 3, under "Rent"`."""
    page = f'{source.page} (printed "{source.page_label}")' if source.page_label else source.page
    fields = {
        "in": source.part,
        "at": source.time,
        "page": page,
        "slide": source.slide,
        "sheet": source.sheet,
        "row": source.row,
    }
    if source.row is None or (source.part or source.path).lower().endswith(
        (".md", ".rst", ".jsonl")
    ):
        fields["line"] = source.line
    details = [f"{name} {value}" for name, value in fields.items() if value is not None]
    named = f"/{source.sheet}/{source.part}/"
    if section := [name for name in source.section if f"/{name}/" not in named]:
        kept = int(source.part is not None)  # The message that an attachment came with.
        del section[kept : kept - _SECTIONS_CITED]
        details.append(f'under "{" > ".join(section)}"')
    return ", ".join(details)
