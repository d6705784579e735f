"""Writes an equation on one line, such as x=(a+b)/2, from Office Math or MathML."""

from qarac.documents.formats.office.marks import grouped
from qarac.documents.formats.office.package import Element, attribute, tag_of

_PREFIXES = {"sub": "_", "sup": "^", "lim": "_", "deg": "^", "den": "/"}
_SEPARATORS = {"eqArr": "; ", "oMathPara": "; ", "m": "; ", "mr": ", ", "func": " "}
_SEPARATORS |= {"mtable": "; ", "mtr": ", "}
_MATHML = {"mfrac": " {}/{} ", "msup": "{}^{} ", "msub": "{}_{} ", "msubsup": "{}_{}^{} "}
_MATHML |= {"mover": "{}^{} ", "munder": "{}_{} ", "munderover": "{}_{}^{} "}
_MATHML |= {"mroot": "{}^(1/{})"}


def linear(node: Element) -> str:
    return " ".join(_text(node).split())


def _text(node: Element) -> str:
    tag = tag_of(node)
    if tag in ("t", "mi", "mn", "mo", "mtext"):
        return str(node.text or "")
    children = [child for child in node if not tag_of(child).endswith(("Pr", "annotation"))]
    parts = [_text(child) for child in children]
    text = _SEPARATORS.get(tag, "").join(parts)
    if tag in _MATHML:
        return _MATHML[tag].format(*(grouped(part.strip()) for part in parts), "", "", "")
    if tag in _PREFIXES:
        return f"{_PREFIXES[tag]}{grouped(text.strip())}" if text.strip() else ""
    match tag:
        case "num":
            return f" {grouped(text.strip())}"
        case "f" | "sSup" | "sSub" | "sSubSup" | "sPre" | "limLow" | "limUpp":
            return f"{text} "
        case "rad" | "msqrt":
            degree = parts.pop(0) if children and tag_of(children[0]) == "deg" else ""
            return f"√{degree}({''.join(parts).strip()})"
        case "d" | "mfenced":
            inner = _property(node, "sepChr", "|" if tag == "d" else ",").join(parts).strip()
            return _property(node, "begChr", "(") + inner + _property(node, "endChr", ")")
        case "nary":
            return f"{_property(node, 'chr', '∫')}{''.join(parts[:-1])} {''.join(parts[-1:])}"
        case "acc":
            return text + _property(node, "chr", "\u0302")
        case "bar":
            return f"{grouped(text)}\u0305"
    return text


def _property(node: Element, name: str, default: str) -> str:
    return attribute(node.find(f"{{*}}{tag_of(node)}Pr/{{*}}{name}"), "val", default)
