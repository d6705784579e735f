"""Reads and rewrites the XML parts of a zipped document."""

import io
import posixpath
import re
import zipfile
from typing import Any, TypeAlias

from lxml import etree

from qarac.documents.limits import open_archive
from qarac.errors import UnreadableError

Element: TypeAlias = Any

_MAX_PART_BYTES = 128 * 2**20
_METADATA = re.compile(r"docProps/core\.xml|meta\.xml|.*\.opf")
_MEDIA = re.compile(r"(?i)\.(?:png|jpe?g|gif|tiff?|bmp|[ew]mf|mp[34]|[ot]tf|woff2?|bin)$")


class Package:
    """A document's parts by name, without its pictures and fonts."""

    def __init__(self, data: bytes) -> None:
        archive = open_archive(data)
        members = [member for member in archive.infolist() if not _MEDIA.search(member.filename)]
        if any(member.file_size > _MAX_PART_BYTES for member in members):
            raise UnreadableError(f"too large: a part is over {_MAX_PART_BYTES // 2**20} MiB")
        self.parts = {member.filename: archive.read(member) for member in members}
        if b"encryption-data" in self.parts.get("META-INF/manifest.xml", b""):
            raise UnreadableError("encrypted")

    def xml(self, name: str) -> Element:
        """Parse a part. One that is absent is an empty element."""
        return parse(self.parts.get(name) or b"<absent/>")

    def store(self, name: str, root: Element) -> None:
        self.parts[name] = etree.tostring(root, encoding="utf-8")

    def related(self, name: str) -> dict[str, tuple[str, str]]:
        """Return the type and the name of each part that a part refers to, by the reference's id."""
        folder, base = posixpath.split(name)
        return {
            link.get("Id"): (
                posixpath.basename(link.get("Type", "")),
                posixpath.normpath(posixpath.join(folder, link.get("Target", ""))).lstrip("/"),
            )
            for link in self.xml(posixpath.join(folder, "_rels", f"{base}.rels"))
        }

    def title(self) -> str | None:
        names = filter(_METADATA.fullmatch, self.parts)
        parser = etree.XMLParser(recover=True, resolve_entities=False)
        root = etree.fromstring(self.parts.get(next(names, "")) or b"<absent/>", parser)
        return None if root is None else root.findtext(".//{http://purl.org/dc/elements/1.1/}title")

    def zipped(self) -> bytes:
        stream = io.BytesIO()
        with zipfile.ZipFile(stream, "w") as archive:
            for name, content in self.parts.items():
                archive.writestr(name, content)
        return stream.getvalue()


def parse(xml: bytes) -> Element:
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
    return etree.fromstring(xml, parser)


def tag_of(element: Element) -> str:
    """Return an element's name without its namespace, which differs between versions of a format."""
    return str(element.tag).rpartition("}")[2]


def attribute(element: Element, name: str, default: str = "") -> str:
    """Return an attribute in any namespace, or `default` if it or the element is absent."""
    items = () if element is None else element.items()
    return next((value for key, value in items if key.rpartition("}")[2] == name), default)


def choose_alternatives(root: Element) -> None:
    """Keep one version of whatever Office saved twice, for new programs and for old ones."""
    for both in list(root.iter("{*}AlternateContent")):
        # The new version of an emoji is an element of its own, and the old one is plain text.
        versions = [version for version in both if version.find(".//{*}symEx") is None]
        for child in list(versions[0]) if versions else ():
            both.addprevious(child)
        both.getparent().remove(both)
