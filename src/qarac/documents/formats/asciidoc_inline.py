"""Removes AsciiDoc's inline markup."""

import html
import re

from qarac.documents.formats import notation

_INLINE = re.compile(
    r"\\(?P<escaped>[*_`#^~+{\[<]|--)"
    r"|(?P<quote>[\"'])`(?P<quoted>[^`]{1,500})`(?P=quote)|``(?P<old_quoted>[^`]{1,500}?)''"
    r"|(?<!\w)`(?P<literal>[^`]{1,500})`"
    r"|(?P<pass>\+\+\+|\$\$|(?<![\w+])\+\+)(?P<passed>\S.{0,500}?)(?P=pass)"
    r"|(?<![\w+])\+(?P<kept>[^\s\d+](?:[^+]{0,500}?\S)?)\+(?![\w+])"
    r"|(?<!\w)(?P<macro>link|xref|mailto|image|kbd|btn|menu|pass|stem|latexmath|anchor|linkgit|https?|ftp)"
    r":(?P<target>[^\s\[]{0,500})\[(?P<label>[^\[\]]*)\]"
    r"|footnote:[\w-]{0,50}\[(?P<note>(?:[^\[\]]|\[[^\[\]]*\])*)\]"
    r"|(?P<url>\b(?:https?|ftp)://[^\s\[]+)"
    r"|<<(?P<id>[\w#:./ -]+)(?:,(?P<reference>[^<>]+))?>>|\[\[[\w:.-]+(?:,[^\[\]]*)?\]\]"
    r"|(?:\[[.\w-]+\])?(?<!\d)(?P<pair>\*\*|__|##)(?P<strong>\S.{0,500}?)(?P=pair)"
    r"|(?:\[[.\w-]+\])?(?<![\w;:}*])(?P<sign>[*_#])(?P<marked>\S|\S.{0,500}?\S)(?P=sign)(?!\w)"
    r"|\^(?P<raised>[^\s^]{1,50})\^|~(?P<lowered>\w[^\s~]{0,50})~(?!\d)"
    r"|(?P<entity>&#?\w{1,30};)| \+(?=\n|\Z)",
    re.DOTALL,
)
_LINK_OPTIONS = re.compile(r",\s*\w+=.*|\^$", re.DOTALL)


def plain(text: str) -> str:
    return _INLINE.sub(_shown, text)


def _shown(markup: re.Match[str]) -> str:
    name = markup.lastgroup
    text = markup[name] if name else ""
    match name:
        case "strong" | "marked" | "reference":
            return plain(text)
        case "quoted" | "old_quoted":
            return f"“{plain(text)}”"
        case "literal":
            return text[1:-1] if len(text) > 2 and text[0] == text[-1] == "+" else text
        case "label":
            return _macro(markup["macro"], markup["target"], text)
        case "note":
            return f" ({plain(text)})" if text else ""
        case "raised":
            return notation.superscript(notation.text_before(markup), text)
        case "lowered":
            return notation.subscript(notation.text_before(markup), text)
        case "entity":
            return html.unescape(text)
        case _:
            return text


def _macro(name: str, target: str, label: str) -> str:
    match name:
        case "image":
            return notation.description(label.partition(",")[0])
        case "anchor":
            return ""
        case "linkgit":
            return f"{target}({label})"
        case "menu":
            return f"{target} > {label}"
        case "kbd" | "btn" | "pass" | "stem" | "latexmath":
            return label
        case _:
            address = f"{name}:{target}" if target.startswith("//") else target
            return plain(_LINK_OPTIONS.sub("", label).strip('"')) or address
