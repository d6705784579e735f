"""Rewrites the chapters of an EPUB book so that anydoc keeps their superscripts and subscripts."""

import re
from functools import partial

from qarac.documents.formats.office import marks
from qarac.documents.formats.office.package import Package

_RAISED, _LOWERED, _NOTE, _END = (
    b"&#%d;" % ord(mark) for mark in (marks.RAISED, marks.LOWERED, marks.NOTE, marks.END)
)
_OPENING = re.compile(rb"(<a\s[^<>]*href[^<>]*>)?<(su[pb])\b[^<>]*(?<!/)>(?=(\s*<a\s)?)")
_CLOSING = re.compile(rb"</su[pb]\s*>")
_NOTE_LINK = re.compile(
    rb"""(<a\s(?=[^<>]*(?:noteref|href=["'][^"'<>]*#))[^<>]*>)(\d{1,3})(?=</a>)"""
)
_SPAN = re.compile(rb"(<span\s[^<>]*(?<!/)>)([^<]+)")
_RULE = re.compile(rb"(?<![^{}])([^{}]*)\{([^{}]*)\}")
_ALIGNMENT = re.compile(rb"vertical-align\s*:\s*(super|sub)")
_CLASSES = re.compile(rb"""class=["']([^"']*)""")


def repair(package: Package) -> None:
    classes = {
        name: _RAISED if alignment[1] == b"super" else _LOWERED
        for part, content in package.parts.items()
        if part.endswith(".css")
        for selectors, declarations in _RULE.findall(content)
        if (alignment := _ALIGNMENT.search(declarations))
        for name in re.findall(rb"\.([\w-]+)\s*(?:,|$)", selectors)
    }
    for part, content in package.parts.items():
        if part.lower().endswith(("html", ".htm", ".xml")):
            content = _SPAN.sub(partial(_span, classes), content)
            content = _CLOSING.sub(_END + rb"\g<0>", _OPENING.sub(_opening, content))
            package.parts[part] = _NOTE_LINK.sub(rb"\1[\2]", content)


def _opening(tag: re.Match[bytes]) -> bytes:
    is_link = tag[1] or tag[3]
    return tag[0] + (_LOWERED if tag[2] == b"sub" else _NOTE if is_link else _RAISED)


def _span(classes: dict[bytes, bytes], span: re.Match[bytes]) -> bytes:
    names = b" ".join(_CLASSES.findall(span[1])).split()
    mark = next((classes[name] for name in names if name in classes), None)
    if alignment := _ALIGNMENT.search(span[1]):
        mark = _RAISED if alignment[1] == b"super" else _LOWERED
    return span[1] + mark + span[2] + _END if mark else span[0]
