"""Rewrites a .docx file so that anydoc loses none of its text."""

from lxml import etree

from qarac.documents.cells import show
from qarac.documents.formats.office import drawing, marks, runs
from qarac.documents.formats.office.equations import linear
from qarac.documents.formats.office.package import (
    Element,
    Package,
    attribute,
    choose_alternatives,
    tag_of,
)

_CHARACTERS = {"noBreakHyphen": "-", "tab": " ", "ptab": " "}
_OFFSETS = {"superscript": 1, "subscript": -1}
_MARGINS = {"header": marks.HEADER, "footer": marks.FOOTER}
_MAX_STYLE_DEPTH = 20


def repair(package: Package) -> None:
    documents = (name for kind, name in package.related("").values() if kind == "officeDocument")
    _Repairer(package, next(documents, "word/document.xml")).repair()


class _Repairer:
    def __init__(self, package: Package, main: str) -> None:
        self._package, self._main = package, main
        self._related = dict.fromkeys(package.related(main).values())
        self._styles = {
            attribute(style, "styleId"): style
            for name in self._names("styles")
            for style in package.xml(name).iter("{*}style")
        }
        self._comments: dict[str, str] = {}
        self._w = ""

    def repair(self) -> None:
        for name in self._names("comments"):
            for comment in self._part(name):
                text = marks.comment(attribute(comment, "author"), _lines(comment))
                self._comments[attribute(comment, "id")] = text
        for name in self._names("footnotes", "endnotes"):
            self._package.store(name, self._part(name))
        margins = [
            marks.aside(heading, _lines(self._part(name)))
            for kind, heading in _MARGINS.items()
            for name in self._names(kind)
        ]
        document = self._part(self._main)
        for body in document.iterchildren("{*}body"):
            body.append(self._paragraph("".join([*self._comments.values(), *margins])))
            self._package.store(self._main, document)

    def _names(self, *kinds: str) -> list[str]:
        return [name for kind, name in self._related if kind in kinds]

    def _part(self, name: str) -> Element:
        root = self._package.xml(name)
        self._w = root.tag.removesuffix(tag_of(root))
        choose_alternatives(root)
        _accept_changes(root)
        etree.strip_elements(root, "{*}sdtPr", "{*}sdtEndPr", "{*}rt", "{*}rubyPr")
        etree.strip_tags(root, "{*}sdt", "{*}sdtContent", "{*}customXml")
        for ruby in list(root.iter("{*}ruby")):
            ruby.getparent().replace(ruby, self._text("".join(ruby.itertext("{*}t"))))
        self._fields(root)
        for run in list(root.iter(f"{self._w}r")):
            self._spell(run)
        for tag in ("oMathPara", "oMath"):
            for math in list(root.iter(f"{{*}}{tag}")):
                is_block = tag_of(math.getparent()) in ("body", "tc")
                text = f"{marks.LINE}{linear(math)}{marks.LINE}" if tag != "oMath" else linear(math)
                math.getparent().replace(math, (self._paragraph if is_block else self._run)(text))
        for chunk in list(root.iter("{*}altChunk")):
            chunk.getparent().replace(chunk, self._paragraph(marks.omitted("inserted files")))
        self._drawings(root, self._package.related(name))
        return root

    def _fields(self, root: Element) -> None:
        """Replace each field with its result, and add what Word shows without saving it."""
        for field in list(root.iter("{*}fldSimple")):
            field.insert(0, self._run(runs.field(attribute(field, "instr"))))
        instructions: list[list[str] | None] = []  # None once the field's result has begun.
        for node in list(root.iter("{*}fldChar", "{*}instrText")):
            kind, text = attribute(node, "fldCharType"), ""
            pending = instructions[-1] if instructions else None
            if kind == "begin":
                text = _form_value(node)
                instructions.append(None if text else [])
            elif not kind and pending is not None:
                pending.append(node.text or "")
            elif kind and instructions:
                instructions.pop()
                is_nested = bool(instructions) and instructions[-1] is not None
                text = "" if is_nested else runs.field("".join(pending or ()))
                instructions += [None] * (kind == "separate")
            node.getparent().replace(node, etree.Element(f"{self._w}mark", text=text))

    def _spell(self, run: Element) -> None:
        style = self._style(run)
        for node in list(run):
            match tag := tag_of(node):
                case "t":
                    node.text = runs.shown(node.text or "", style)
                    continue
                case "sym":
                    glyph = runs.symbol(int(attribute(node, "char"), 16), attribute(node, "font"))
                    text = runs.shown(glyph, style._replace(font=""))
                case "mark":
                    text = node.get("text")
                case "commentReference":
                    text = self._comments.pop(attribute(node, "id"), "")
                case "object":
                    text = marks.omitted(runs.OBJECTS)
                case _ if tag in _CHARACTERS:
                    text = runs.shown(_CHARACTERS[tag], style._replace(font=""))
                case _:
                    continue
            run.replace(node, self._text(text))

    def _style(self, run: Element) -> runs.Style:
        """Return a run's formatting: its own, then its style's, then that of its paragraph's style."""
        sources = [run]
        paragraph = next(run.iterancestors("{*}p"), run)
        first = paragraph[0] if len(paragraph) else paragraph
        for link in (run.find("{*}rPr/{*}rStyle"), next(first.iterchildren("{*}pStyle"), None)):
            for _ in range(_MAX_STYLE_DEPTH):
                if (style := self._styles.get(attribute(link, "val"))) is None:
                    break
                sources.append(style)
                link = style.find("{*}basedOn")
        found = {
            tag_of(node): node
            for source in reversed(sources)
            for node in source.iterfind("{*}rPr/*")
        }
        switches = {tag for tag, node in found.items() if _is_on(node)}
        position = attribute(found.get("position"), "val")
        shift = int(position) if position.removeprefix("-").isdecimal() else 0
        offset = _OFFSETS.get(attribute(found.get("vertAlign"), "val"), 0)
        return runs.Style(
            attribute(found.get("rFonts"), "ascii") or attribute(found.get("rFonts"), "hAnsi"),
            offset or shift * (abs(shift) >= runs.MIN_SHIFT),
            "vanish" in switches,
            bool(switches & {"strike", "dstrike"}),
        )

    def _drawings(self, root: Element, related: dict[str, tuple[str, str]]) -> None:
        """Turn charts into tables, and move drawings with text out of the sentences that anchor them."""
        for picture in list(root.iter(f"{self._w}drawing", f"{self._w}pict")):
            if link := attribute(picture.find(".//{*}chart"), "id"):
                picture[:] = [self._chart(self._package.xml(related.get(link, ("", ""))[1]))]
            paragraph = next(picture.iterancestors("{*}p"), None)
            has_text = next(picture.iter("{*}txbxContent", "{*}relIds"), None) is not None
            if paragraph is not None and has_text:
                paragraph.append(self._element("r", picture))

    def _chart(self, chart: Element) -> Element:
        grid = drawing.chart_grid(chart)
        rows = (
            self._element("tr", *(self._element("tc", self._paragraph(show(cell))) for cell in row))
            for row in grid
        )
        texts = drawing.chart_titles(chart) + [marks.omitted("charts")] * (len(grid) < 2)
        return self._element(
            "txbxContent", *map(self._paragraph, texts), self._element("tbl", *rows)
        )

    def _element(self, tag: str, *children: Element) -> Element:
        element = etree.Element(self._w + tag)
        element.extend(children)
        return element

    def _text(self, text: str) -> Element:
        element = self._element("t")
        element.text = text
        return element

    def _run(self, text: str) -> Element:
        return self._element("r", self._text(text))

    def _paragraph(self, text: str) -> Element:
        return self._element("p", self._run(text))


def _accept_changes(root: Element) -> None:
    """Remove what was deleted. A paragraph whose end was deleted joins the next one."""
    for mark in root.findall(".//{*}trPr/{*}del"):
        row = mark.getparent().getparent()
        row.getparent().remove(row)
    ends = root.findall(".//{*}pPr/{*}rPr/{*}del") + root.findall(".//{*}pPr/{*}rPr/{*}moveFrom")
    joined = dict.fromkeys(mark.getparent().getparent().getparent() for mark in ends)
    etree.strip_elements(root, "{*}del", "{*}moveFrom", "{*}rPrChange", "{*}pPrChange")
    for paragraph in reversed(joined):
        following = next(paragraph.itersiblings("{*}p", "{*}tbl"), None)
        if following is not None and tag_of(following) == "p":
            start = int(len(following) > 0 and tag_of(following[0]) == "pPr")
            following[start:start] = [node for node in paragraph if tag_of(node) != "pPr"]
            paragraph.getparent().remove(paragraph)


def _is_on(switch: Element) -> bool:
    return switch is not None and attribute(switch, "val") not in ("0", "false", "off")


def _form_value(field: Element) -> str:
    """Return the state of a form's check box or drop-down list, or "" for any other field."""
    if (box := field.find(".//{*}checkBox")) is not None:
        states = box.findall("{*}checked") + box.findall("{*}default")
        return "☑ " if states and _is_on(states[0]) else "☐ "
    choices = [attribute(entry, "val") for entry in field.iter("{*}listEntry")]
    chosen = int(attribute(field.find(".//{*}result"), "val", "0"))
    return "".join(choices[chosen : chosen + 1])


def _lines(root: Element) -> list[str]:
    """Return the text of a comment, header or footer."""
    events = etree.iterwalk(root, ("start", "end"), tag=("{*}t", "{*}p", "{*}br", "{*}cr"))
    texts = (
        (node.text or "") * (event == "start") if tag_of(node) == "t" else marks.LINE
        for event, node in events
    )
    return "".join(texts).split(marks.LINE)
