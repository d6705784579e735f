"""Rewrites the text of OpenDocument files as marked text, so that none of it is lost."""

import posixpath
from datetime import date, timedelta

from lxml import etree

from qarac.documents.formats.office import marks, runs
from qarac.documents.formats.office.equations import linear
from qarac.documents.formats.office.package import Element, Package, attribute, tag_of

TEXT, DRAW, OFFICE, TABLE = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in ("text", "drawing", "office", "table")
)
PARAGRAPHS = (f"{TEXT}p", f"{TEXT}h")

_CHARACTERS = {"s": " ", "tab": " ", "line-break": marks.LINE}
_CHARACTERS |= {"page-number": marks.PAGE, "page-count": marks.PAGE}
_SECTIONS = ("table-index", "object-index", "user-index", "numbered-paragraph")
_MARGINS = {"header": marks.HEADER, "footer": marks.FOOTER}
_OFFSETS = {"super": 1, "sub": -1}
_DAY_ZERO = date(1899, 12, 30)
_MAX_STYLE_DEPTH = 20


def repair(package: Package) -> None:
    """Rewrite an .odt file for anydoc."""
    body = marked_body(package)
    for section in list(body.iter(*(TEXT + tag for tag in _SECTIONS))):
        section.tag = f"{TEXT}section"
    for shape in list(body.iter(f"{DRAW}*")):
        if tag_of(shape) != "text-box" and (blocks := _blocks(shape)):
            shape.clear(keep_tail=True)
            shape.tag = f"{DRAW}frame"
            etree.SubElement(shape, f"{DRAW}text-box").extend(blocks)
    for image in body.findall(f".//{DRAW}frame/{DRAW}frame"):
        image.getparent().tag = f"{DRAW}g"
    styles = package.xml("styles.xml")
    _Styles(styles).apply(styles)
    margins = [
        marks.aside(heading, lines(margin))
        for margin in styles.iterfind(".//{*}master-page/*")
        if (heading := _MARGINS.get(tag_of(margin).partition("-")[0]))
        and attribute(margin, "display") != "false"
    ]
    for text in body.iterchildren(f"{OFFICE}text"):
        last = etree.SubElement(text, f"{TEXT}p")
        last.text = "".join(margins)
        last.extend(text.findall(f"{DRAW}*"))  # These are anchored to a page.
    package.store("content.xml", body.getparent())


def marked_body(package: Package) -> Element:
    """Return the document's body with its formatting as marks, and its objects as text or tables."""
    content = package.xml("content.xml")
    if (body := content.find(f"{OFFICE}body")) is None:
        raise ValueError("it has no body")
    etree.strip_elements(body, f"{TEXT}tracked-changes", f"{TEXT}ruby-text", with_tail=False)
    _Styles(package.xml("styles.xml"), content).apply(body)
    for note in list(body.iter("{*}annotation")):
        if "MathML" not in note.tag:
            _replace(note, marks.comment(note.findtext("{*}creator") or "", lines(note)))
    for embedded in list(body.iter(f"{DRAW}object", f"{DRAW}object-ole")):
        name = posixpath.normpath(f"{attribute(embedded, 'href') or 'inline'}/content.xml")
        formula = embedded.find("{*}math")
        _inline(embedded.getparent(), package.xml(name) if formula is None else formula)
    return body


def lines(root: Element) -> list[str]:
    """Return the text of each paragraph under an element."""
    return [_own_text(paragraph) for paragraph in root.iter(*PARAGRAPHS)]


class _Styles:
    def __init__(self, *roots: Element) -> None:
        self._styles = {
            (attribute(style, "family"), attribute(style, "name")): style
            for root in roots
            for style in root.iter("{*}style")
        }
        self._fonts = {
            attribute(face, "name"): attribute(face, "font-family")
            for root in roots
            for face in root.iter("{*}font-face")
        }

    def apply(self, node: Element, style: runs.Style | None = None) -> None:
        """Mark the text under an element. `style` is None outside paragraphs."""
        tag = tag_of(node)
        if node.tag in PARAGRAPHS:
            style = self._style("paragraph", node, runs.Style())
        elif tag == "span":
            style = self._style("text", node, style or runs.Style())
        elif not node.tag.startswith(TEXT) or tag == "note":
            style = None
        if style is not None:
            text = runs.shown(node.text or "", style)
            node.text = _CHARACTERS[tag] + text.strip() if tag in _CHARACTERS else text
        for child in node.iterchildren("*"):
            self.apply(child, style)
            if style is not None and child.tail:
                child.tail = runs.shown(child.tail, style)

    def _style(self, family: str, node: Element, outer: runs.Style) -> runs.Style:
        found: dict[str, str] = {}
        name = attribute(node, "style-name")
        for _ in range(_MAX_STYLE_DEPTH):
            if (style := self._styles.get((family, name))) is None:
                break
            for properties in style.iterchildren("{*}text-properties"):
                found = {key.rpartition("}")[2]: value for key, value in properties.items()} | found
            name = attribute(style, "parent-style-name")
        font = self._fonts.get(found.get("font-name", "")) or found.get("font-family", outer.font)
        position = found.get("text-position", str(outer.offset)).split()[0]
        strike = found.get("text-line-through-style")
        return runs.Style(
            font.strip("'\""),
            _OFFSETS.get(position) or float(position.removesuffix("%")),
            outer.is_hidden or found.get("display") == "none",
            strike != "none" if strike else outer.is_struck,
        )


def _inline(frame: Element, content: Element) -> None:
    """Replace a frame's embedded object with its formula, or with its chart's titles and table."""
    if content.find(".//{*}chart") is not None:
        titles = content.findall(f".//{{*}}title/{TEXT}p")
        etree.strip_elements(content, f"{DRAW}g")  # The cell ranges that the data came from.
        if content.find(".//{*}date-scale") is not None:
            for cell in content.iterfind(f".//{TABLE}table-row/{TABLE}table-cell[1]"):
                if days := attribute(cell, "value"):
                    cell[:] = []
                    etree.SubElement(cell, f"{TEXT}p").text = str(
                        _DAY_ZERO + timedelta(float(days))
                    )
        frame[:] = [*titles, *content.iter(f"{TABLE}table")]
        return
    text = linear(content) if tag_of(content) == "math" else marks.omitted(runs.OBJECTS)
    if tag_of(frame.getparent()) in ("p", "h", "span"):
        _replace(frame, text)
    else:
        frame[:] = []
        etree.SubElement(frame, f"{TEXT}p").text = text


def _blocks(shape: Element) -> list[Element]:
    blocks = list(shape.iterchildren(*PARAGRAPHS, f"{TEXT}list", f"{TABLE}table"))
    return blocks if any(len(block) or block.text for block in blocks) else []


def _replace(node: Element, text: str) -> None:
    node.clear(keep_tail=True)
    node.tag, node.text = f"{TEXT}span", text


def _own_text(node: Element) -> str:
    parts = [node.text or ""]
    for child in node:
        parts += [_own_text(child) if str(child.tag).startswith(TEXT) else "", child.tail or ""]
    return "".join(parts)
