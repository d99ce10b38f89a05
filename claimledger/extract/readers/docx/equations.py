"""Word's equations on one line, as in "2 1/4", "10^6" and "√(a+b)"."""

from xml.etree.ElementTree import Element

from claimledger.extract.readers.docx.styles import is_on, value_of
from claimledger.extract.readers.prose import operand

_FORMS = {
    "f": " {num}/{den}",
    "sSup": "{e}^{sup}",
    "sSub": "{e}_{sub}",
    "sSubSup": "{e}_{sub}^{sup}",
    "sPre": "_{sub}^{sup} {e}",
    "limLow": "{e}_{lim} ",
    "limUpp": "{e}^{lim} ",
}
_ARGUMENTS = ("num", "den", "e", "sub", "sup", "lim")
_JOINTS = {"m": "; ", "mr": ", ", "eqArr": "; ", "oMathPara": "; ", "func": " "}


def linear(element: Element) -> str:
    """The text of an equation, or of a part of one."""
    if element.tag == "t":
        return element.text or ""
    if element.tag.endswith("Pr") or element.tag in ("del", "moveFrom"):
        return ""
    if element.tag == "r" and is_on(element.find("rPr/vanish")):
        return ""
    if element.tag in _FORMS:
        return _FORMS[element.tag].format_map({it: _argument(element, it) for it in _ARGUMENTS})
    if element.tag == "rad":
        degree, base = _argument(element, "deg"), _argument(element, "e")
        return f"{base}^(1/{degree})" if degree else f"√{base}"
    if element.tag == "nary":
        ends = ((mark, _argument(element, tag)) for mark, tag in (("_", "sub"), ("^", "sup")))
        limits = "".join(mark + end for mark, end in ends if end)
        return f"{_sign(element, 'naryPr/chr', '∫')}{limits} {_argument(element, 'e')}"
    if element.tag == "d":
        inner = _sign(element, "dPr/sepChr", "|").join(
            linear(it).strip() for it in element.findall("e")
        )
        return f"{_sign(element, 'dPr/begChr', '(')}{inner}{_sign(element, 'dPr/endChr', ')')}"
    return _JOINTS.get(element.tag, "").join(filter(None, map(linear, element)))


def _argument(element: Element, tag: str) -> str:
    return operand("".join(map(linear, element.findall(tag))))


def _sign(element: Element, path: str, usual: str) -> str:
    setting = element.find(path)
    return usual if setting is None else value_of(setting)
