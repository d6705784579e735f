"""Reads Markdown as it renders, and locates each sentence by its line in the file."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import pairwise, takewhile

import yaml
from markdown_it import MarkdownIt, rules_inline
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.front_matter import front_matter_plugin

from qarac.documents.builder import Builder, Piece
from qarac.documents.characters import decode
from qarac.documents.document import Document, Kind, Place
from qarac.documents.grid import GridRow
from qarac.documents.limits import MAX_DEPTH, check_depth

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


def read(data: bytes) -> Document:
    builder = Builder()
    tokens = iter(_parser().parse(decode(data)))
    number, kind = "", Kind.PROSE
    for token in tokens:
        check_depth(token.level)
        line = _first_line(token)
        match token.type:
            case "front_matter":
                builder.title = _title(token.content)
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
    return builder.build()


@cache
def _parser() -> MarkdownIt:
    # The parser drops what lies beyond its own nesting limit, so ours has to be met first.
    parser = MarkdownIt("commonmark", {"maxNesting": MAX_DEPTH + 2})
    for name, rule in _LINE_CROSSING_RULES.items():
        parser.inline.ruler.at(name, _noting_end(rule))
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
    for child in inline.children or ():
        struck += {"s_open": 1, "s_close": -1}.get(child.type, 0)
        if child.type in ("text", "code_inline") and not struck:
            parts.append(child.content)
        elif child.type == "html_inline" and _BREAK_TAG.match(child.content):
            parts.append(" ")
        end = child.meta.get("end", position)
        if crossed := inline.content.count("\n", position, end):
            yield Piece("".join(parts), Place(line=line))
            line, parts = line + crossed, []
        position = end
    yield Piece("".join(parts), Place(line=line))


def _text(inline: Token) -> str:
    return " ".join(piece.text for piece in _lines(inline))


def _rows(table: Sequence[Token]) -> Iterator[GridRow]:
    starts = [index for index, token in enumerate(table) if token.type == "tr_open"]
    for number, (start, stop) in enumerate(pairwise([*starts, len(table)]), 1):
        cells = [_text(token) for token in table[start:stop] if token.type == "inline"]
        yield GridRow(cells, Place(line=_first_line(table[start]), row=number))


def _title(front_matter: str) -> str | None:
    try:
        fields = yaml.load(front_matter, yaml.BaseLoader)
    except yaml.YAMLError:
        return None
    title = fields.get("title") if isinstance(fields, dict) else None
    return title if isinstance(title, str) else None
