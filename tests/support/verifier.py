"""A stranger's verifier: written from docs/format.md, with the standard library alone."""

import json
import re
import zlib
from hashlib import sha256, shake_256
from pathlib import Path

HEADER = ["version", "number", "kind", "recorded_at", "imported_at", "ends_write", "actor"]
FORMAT = (Path(__file__).parents[2] / "docs/format.md").read_text(encoding="utf-8")
DICTIONARY = FORMAT.split("## Parcels")[1].split("```")[1].removeprefix("text").replace("\n", "")


def canonical(data):
    return json.dumps(data, sort_keys=True, separators=(",", ":"), ensure_ascii=False).encode()


def commitment(salt, text):
    return sha256(salt + text.encode()).digest()


def leaf(entry, parts=()):
    header = [bool(entry[name]) if name == "ends_write" else entry[name] for name in HEADER]
    committed = [(entry["salt"], entry["body"]), *parts]
    fields = [*header, [commitment(*c).hex() for c in committed]]
    scope = [] if entry.get("scope") is None else [entry["scope"]]
    return sha256(b"\0" + canonical(fields + scope)).digest()


def tree_hash(leaves):
    if len(leaves) <= 1:
        return leaves[0] if leaves else sha256().digest()
    split = 1 << (len(leaves) - 1).bit_length() - 1
    return sha256(b"\1" + tree_hash(leaves[:split]) + tree_hash(leaves[split:])).digest()


def root(sql):
    stored = "SELECT salt, text FROM claimledger_parts WHERE number = :n ORDER BY ordinal"
    opened = parcels(sql)
    leaves = [
        leaf(row._asdict(), opened.get(row.number) or sql(stored, n=row.number))
        for row in sql("SELECT * FROM claimledger_entries ORDER BY number")
    ]
    return tree_hash(leaves).hex()


def packed(sql):
    """By entry, its parcel."""
    found = {}
    for number, data in sql("SELECT number, data FROM claimledger_parcels ORDER BY number, slice"):
        found[number] = found.get(number, b"") + data
    return found


def parcels(sql):
    """By entry, the salt and the text of each part that is in a parcel."""
    sources = {number: body for number, kind, body in entries(sql) if kind == "source"}

    def fields(reference):
        number, *span = map(int, reference[1].split(","))
        body = sources[number]
        shown = {"source_id": source_id(body), "text": body["text"]}
        if span:
            start, end = span
            quote = shown.pop("text")[start:end]
            shown = {"source": body["name"], **shown, "start": start, "end": end, "quote": quote}
        return ",".join(f'"{name}":{canonical(it).decode()}' for name, it in shown.items())

    found = {}
    for number, data in packed(sql).items():
        lines = zlib.decompressobj(zdict=DICTIONARY.encode()).decompress(data[16:]).decode()
        texts = re.sub(r"\x01(\d+(?:,\d+,\d+)?)", fields, lines).split("\n")
        salts = shake_256(data).digest(16 * len(texts))
        found[number] = [(salts[16 * n : 16 * n + 16], text) for n, text in enumerate(texts)]
    return found


def entries(sql):
    """The number, kind and body of each entry that is not erased, with sources' texts joined."""
    parts = "SELECT text FROM claimledger_parts WHERE number = :n ORDER BY ordinal"
    found = []
    for entry in sql("SELECT * FROM claimledger_entries WHERE body IS NOT NULL ORDER BY number"):
        body = json.loads(entry.body)
        if entry.kind == "source" and "passages" in body:
            lengths, rows = body.pop("passages"), sql(parts, n=entry.number)
            if body.get("title") == "":
                body["title"] = rows[len(lengths)].text
            pairs = zip(lengths, rows, strict=False)
            body["text"] = "".join(part.text or gap(length) for length, part in pairs)
        found.append((entry.number, entry.kind, body))
    return found


def gap(length):
    return ("\u2588" * 3 + " " * (length - 5) + "\n\n")[:length]


def without(body, *keys):
    return {key: it for key, it in body.items() if key not in keys}


def source_id(body):
    content = without(body, "retention", "extractor", "sha256")
    return sha256(canonical(["source", content])).hexdigest()[:32]


def claim_id(body, cited):
    content = without(body, "source", "quote", "cell", "page", "rule", "confidence")
    return sha256(canonical(["claim", content | {"source_id": source_id(cited)}])).hexdigest()[:32]


def digest(entries):
    """`entries` has the number, kind and body of each one that is not erased, in order."""
    bodies = {number: body for number, _, body in entries}
    gone = {it for _, kind, body in entries if kind == "retraction" for it in body["entries"]}
    latest = {(it["defines"], it.get("name", "")): it for it in bodies.values() if "defines" in it}

    def defined(topic):
        return [latest[key] for key in sorted(latest) if key[0] == topic]

    def live(wanted):
        return [body for number, kind, body in entries if kind == wanted and number not in gone]

    def trust(source):
        usual = 20 if source["origin"] in ("model", "agent") else 50
        return latest.get(("trust", source["name"]), {"trust": usual})["trust"]

    cited = [(it, bodies[it["source"]]) for it in live("claim")]
    lines = [
        ["ledger", 1, latest.get(("settings", ""), {"zone": "UTC"})["zone"]],
        *(
            ["extractor", it["name"], it.get("pack") or it["version"]]
            for it in defined("extractor")
        ),
        *(["pack", it["name"], it["hash"]] for it in defined("pack") if "text" in it),
        *(["predicate", without(it, "implied")] for it in defined("predicate")),
        *sorted(["source", source_id(it), trust(it)] for it in live("source") if "text" in it),
        *sorted(["claim", claim_id(it, source), trust(source)] for it, source in cited),
    ]
    return sha256(b"".join(canonical(line) + b"\n" for line in lines)).hexdigest()


def forge(sql, number, changes):
    """Change an entry and redo its hashes. A change of body is an (old, new) pair."""
    entry = sql("SELECT * FROM claimledger_entries WHERE number = :n", n=number)[0]._asdict()
    entry |= changes | {"body": entry["body"].replace(*changes.get("body", ("", "")), 1)}
    entry |= {"commitment": commitment(entry["salt"], entry["body"]), "leaf": leaf(entry)}
    columns = {*changes, "commitment", "leaf"}
    assignments = ", ".join(f"{name} = :{name}" for name in columns)
    values = {name: entry[name] for name in columns}
    sql(f"UPDATE claimledger_entries SET {assignments} WHERE number = {number}", **values)
