"""Reads Markdown as it renders, and locates each sentence by its line in the file."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import pairwise, takewhile

from markdown_it import MarkdownIt, rules_inline
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.front_matter import front_matter_plugin

from qarac.documents.builder import Builder, Piece, numbered_lines
from qarac.documents.characters import decode
from qarac.documents.document import Document, Kind, Place
from qarac.documents.formats import notation
from qarac.documents.grid import GridRow
from qarac.documents.limits import MAX_DEPTH, check_depth
from qarac.errors import UnreadableError

_Rule = Callable[[StateInline, bool], bool]

_LINE_CROSSING_RULES: dict[str, _Rule] = {
    "newline": rules_inline.newline,
    "escape": rules_inline.escape,
    "backticks": rules_inline.backtick,
    "link": rules_inline.link,
    "image": rules_inline.image,
    "html_inline": rules_inline.html_inline,
}
_BREAK_TAG = re.compile(r"<br\b", re.IGNORECASE)
_SCRIPT_TAG = re.compile(r"<(/?)(su[bp])\b", re.IGNORECASE)
_SCRIPTS = {"sup": notation.superscript, "sub": notation.subscript}


def read(data: bytes) -> Document:
    builder = Builder()
    add_source(builder, decode(data))
    return builder.build()


def add_source(builder: Builder, source: str, offset: int = 0) -> None:
    """Add Markdown that has `offset` lines of its file above it."""
    parsed = _parser().parse(source)
    for token in parsed:
        token.map = token.map and [line + offset for line in token.map]
    tokens = iter(parsed)
    number, kind = "", Kind.PROSE
    for token in tokens:
        check_depth(token.level)
        line = _first_line(token)
        match token.type:
            case "front_matter":
                _add_front_matter(builder, token.content, line + 1)
                if len(parsed) > 1 and parsed[1].tag == "h1":
                    builder.title = builder.title or _text(parsed[2])
            case "footnote_reference_open":
                number = f"[{token.meta['label']}] "
            case "heading_open":
                text, level = _text(next(tokens)), int(token.tag[1])
                builder.heading(text, Place(line=line), level=level, is_title=level == 1)
            case "list_item_open":
                number = f"{token.info}{token.markup} " if token.info else ""
                kind = Kind.ITEM
            case "inline":
                builder.lines(_lines(token, prefix=number), kind)
                number, kind = "", Kind.PROSE
            case "fence":
                builder.code(token.content, Place(line=line + 1))
            case "code_block":
                builder.code(token.content, Place(line=line))
            case "table_open":
                table = list(takewhile(lambda inner: inner.type != "table_close", tokens))
                builder.table(_rows(table), header_rows=1)
            case "html_block":
                from qarac.documents.formats.html import add_fragment

                add_fragment(builder, token.content, line)


def _add_front_matter(builder: Builder, source: str, line: int) -> None:
    from qarac.documents.formats.structured.yaml import add_fields

    try:
        add_fields(builder, "\n" * (line - 1) + source)
    except UnreadableError:
        builder.lines(numbered_lines(source, Place(line=line)))


@cache
def _parser() -> MarkdownIt:
    # The parser drops what lies beyond its own nesting limit, so ours has to be met first.
    parser = MarkdownIt("commonmark", {"maxNesting": MAX_DEPTH + 2})
    for name, rule in _LINE_CROSSING_RULES.items():
        parser.inline.ruler.at(name, _noting_end(rule))
    parser.use(footnote_plugin, inline=False, move_to_end=False)
    return parser.enable(["table", "strikethrough"]).use(front_matter_plugin)


def _noting_end(rule: _Rule) -> _Rule:
    """Make `rule` record where its match ends, since inline tokens have no position."""

    def noting(state: StateInline, silent: bool) -> bool:
        count = len(state.tokens)
        matched = rule(state, silent)
        if len(state.tokens) > count:
            state.tokens[-1].meta["end"] = state.pos
        return matched

    return noting


def _first_line(token: Token) -> int:
    return token.map[0] + 1 if token.map else 1


def _lines(inline: Token, prefix: str = "") -> Iterator[Piece]:
    """Yield the visible text of each source line. Struck-out text counts as withdrawn, and is left out."""
    line, position, parts, struck = _first_line(inline), 0, [prefix], 0
    children = [child for child in inline.children or () if child.type != "text" or child.content]
    scripts: list[int] = []  # Where each open superscript or subscript starts among the parts.
    for child, following in pairwise([*children, inline]):
        struck += {"s_open": 1, "s_close": -1}.get(child.type, 0)
        if child.type == "html_inline" and (tag := _SCRIPT_TAG.match(child.content)):
            if not tag[1]:
                scripts.append(len(parts))
                check_depth(len(scripts))
            elif scripts:
                start = scripts.pop()
                parts[start:] = [_SCRIPTS[tag[2].lower()](parts[start - 1], "".join(parts[start:]))]
        elif not struck and (text := _shown(child, parts[-1], following)):
            parts.append(text)
        end = child.meta.get("end", position)
        if crossed := inline.content.count("\n", position, end):
            yield Piece("".join(parts), Place(line=line))
            line, parts, scripts = line + crossed, [""], [1] * len(scripts)
        position = end
    yield Piece("".join(parts), Place(line=line))


def _shown(token: Token, before: str, following: Token) -> str:
    match token.type:
        case "text" | "code_inline":
            return token.content
        case "image":
            return notation.description("".join(part.content for part in token.children or ()))
        case "footnote_ref":
            return f"[{token.meta['label']}]"
        case "html_inline" if _BREAK_TAG.match(token.content):
            return " "
        case "em_open" | "em_close" if before[-1:].isdigit() and following.type == "text":
            return token.markup * following.content[0].isdigit()  # 2*3*4 is a product, and not 234.
        case _:
            return ""


def _text(inline: Token) -> str:
    return " ".join(piece.text for piece in _lines(inline))


def _rows(table: Sequence[Token]) -> Iterator[GridRow]:
    starts = [index for index, token in enumerate(table) if token.type == "tr_open"]
    for number, (start, stop) in enumerate(pairwise([*starts, len(table)]), 1):
        cells = [_text(token) for token in table[start:stop] if token.type == "inline"]
        yield GridRow(cells, Place(line=_first_line(table[start]), row=number))
