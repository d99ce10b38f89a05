"""A graph's JSON data as GraphML."""

import json
import re
from collections.abc import Mapping
from typing import Any

_NAMESPACE = "http://graphml.graphdrawing.org/xmlns"
_KEYS = {
    "graph": "position known_at valid_at truncated imported erased receipt",
    "node": "label identifier",
    "edge": "predicate status valid_from valid_to periods claims rivals rules",
}
_TYPES = dict.fromkeys(["truncated", "imported", "erased"], "boolean") | dict.fromkeys(
    ["position", "receipt"], "long"
)
# XML 1.0 has no way to write most of these, and the rest would act on a terminal.
_UNWRITABLE = re.compile("[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def graphml(graph: Mapping[str, Any]) -> str:
    from xml.etree import ElementTree as xml

    def add(parent: xml.Element, tag: str, data: Mapping[str, Any], **own: str) -> xml.Element:
        element = xml.SubElement(parent, tag, own)
        for name in _KEYS[tag].split():
            if data[name] not in (None, []):
                xml.SubElement(element, "data", key=name).text = _text(data[name])
        return element

    root = xml.Element("graphml", xmlns=_NAMESPACE)
    for owner, names in _KEYS.items():
        for name in names.split():
            declared = {"for": owner, "attr.name": name, "attr.type": _TYPES.get(name, "string")}
            xml.SubElement(root, "key", {"id": name, **declared})
    whole = add(root, "graph", graph, edgedefault="directed")
    nodes = {}
    for number, entity in enumerate(graph["entities"]):
        nodes[entity["name"], entity["id"]] = own = f"n{number}"
        add(whole, "node", {"label": entity["name"], "identifier": entity["id"]}, id=own)
    for number, edge in enumerate(graph["edges"]):
        source, target = (nodes[edge[end]["name"], edge[end]["id"]] for end in ("subject", "value"))
        add(whole, "edge", _of_edge(edge), id=f"e{number}", source=source, target=target)
    xml.indent(root)
    # In ASCII, with character references, so that no encoding of the file can spoil it.
    return f"{xml.tostring(root, 'us-ascii').decode()}\n"


def _of_edge(edge: Mapping[str, Any]) -> dict[str, Any]:
    def cited(claim: Mapping[str, Any]) -> dict[str, Any]:
        said = ("id", "subject", "predicate", "value", "negated", "qualifiers")
        return {**{name: claim[name] for name in said}, **claim["citation"]}

    return {
        **edge,
        "valid_from": edge["periods"][0]["valid_from"],
        "valid_to": edge["periods"][-1]["valid_to"],
        **{name: list(map(cited, edge[name])) for name in ("claims", "rivals")},
    }


def _text(value: object) -> str:
    """A value as text that XML can hold.

    What is not text is written as JSON, in which the escapes are read back as they were.
    """
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return _UNWRITABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)
