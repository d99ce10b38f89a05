"""Files and folders, as people really save them."""

import io
import os
from hashlib import sha256

import pytest

import claimledger
from claimledger import InputError, NotFoundError
from claimledger.extract import RuleExtraction
from claimledger.extract.readers import limits
from support.files import jsonl, sample, sources

NOTE = "Zoë Müller lives in Köln.\nThe sign says “welcome” – in red.\n"


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "utf-32-le", "cp1252"]
)
def test_encodings_and_line_endings_give_one_text(memory, tmp_path, encoding, newline):
    write(tmp_path, {"note.TXT": NOTE.replace("\n", newline).encode(encoding)})
    assert memory.ingest_path(tmp_path / "note.TXT").claims == 1
    assert sources(memory)["note.TXT"]["text"] == NOTE


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "binary file"),
        ("a.txt", b"%PDF-1.7\nplain enough", "binary file"),
        ("a.txt", "Zoë\nZoë".encode()[:-1], "line 2 is not valid UTF-8"),
        ("a.txt", " \n", "is empty"),
        ("a.doc", "text", "a .doc file cannot be read; save it as .docx"),
        ("a.csv", "a,b", "`import` it"),
        ("notes", "text", "a file with no extension cannot be read"),
        ("a.md", "---\ntitle: [open\n---\nText", r"line \d: broken front matter"),
        ("a.md", "---\ndate: 2025-02-30\n---\nText", "not a real date"),
        ("a.jsonl", '[\n  {"id": "a", "text": "b"},\n]', "broken JSON at line 3"),
    ],
)
def test_a_lone_file_that_cannot_be_read_raises_and_is_named(
    memory, tmp_path, name, content, message
):
    write(tmp_path, {name: content})
    with pytest.raises(InputError, match=f"{name}: .*{message}"):
        memory.ingest_path(tmp_path / name)
    assert memory.position == 0


def test_a_missing_path_raises(memory, tmp_path):
    with pytest.raises(NotFoundError, match="inbox: there is no such file or folder"):
        memory.ingest_path(tmp_path / "inbox")


def test_one_bad_file_does_not_stop_a_folder(ledger, tmp_path):
    files = {
        "a.txt": b"\0\1\2\3",
        "b/c.md": NOTE,
        "d.txt": "Nothing here.",
        ".git/config": "x",
        ".DS_Store": "x",
    }
    inbox = write(tmp_path / "inbox", files)
    (inbox / "e.txt").symlink_to("gone")
    (inbox / "loop").symlink_to(inbox)
    os.mkfifo(inbox / "pipe.txt")
    report = ledger.ingest_path(inbox)
    assert (report.new, report.duplicate, report.no_claim, report.claims) == (2, 0, 1, 1)
    assert [refusal.place for refusal in report.refused] == [
        str(inbox / name) for name in ("a.txt", "e.txt", "loop", "pipe.txt")
    ]
    assert list(sources(ledger)) == ["b/c.md", "d.txt"]
    again = ledger.ingest_path(inbox.rename(tmp_path / "moved"))
    assert (again.new, again.duplicate, again.position) == (0, 2, report.position)


def test_the_ledger_does_not_ingest_itself(ledger, tmp_path):
    assert ledger.ingest_path(write(tmp_path, {"a.txt": NOTE})).refused == ()


def test_each_bad_line_is_named_and_the_rest_are_kept(ledger, tmp_path):
    lines = [
        ('{"id": 1, "text": "One\u2028line.", "thread": 7, "title": "", "mood": "calm"}', None),
        ('{"id": "b", "text": "cut', "broken JSON at column 21"),
        ("", None),
        ('["a"]', "not a JSON object"),
        ('{"text": "x"}', '"id" is missing'),
        ('{"id": "c", "text": 5}', "the text is 5"),
        ('{"id": "c", "text": "x", "text": "y"}', '"text" is given twice'),
        ('{"id": "c", "text": "a\\u0000b"}', "has a NUL"),
        ('{"id": "c", "text": "a\\ud800b"}', "lone surrogate"),
        ('{"id": "c", "text": "x", "time": "2025-02-30"}', "not a real date"),
        ('{"id": "c", "text": "x", "trust": "high"}', "trust is 'high'"),
        ('{"id": "c", "text": "x", "origin": ["user"]}', "use one of: document"),
        ('{"id": "c", "text": "x", "trust": 9, "replaces": "nothing"}', "no live source"),
        ("[" * 100_000, "nested too deeply"),
        ('{"id": "z", "text": "Last.", "retention": null}', None),
    ]
    path = write(tmp_path, {"a.jsonl": "\n".join(line for line, _ in lines)}) / "a.jsonl"
    report = ledger.ingest_path(path)
    expected = [(f"{path}:{number}", cause) for number, (_, cause) in enumerate(lines, 1) if cause]
    assert [refusal.place for refusal in report.refused] == [place for place, _ in expected]
    assert all(cause in r.reason for r, (_, cause) in zip(report.refused, expected, strict=True))
    assert list(sources(ledger)) == ["1", "z"]
    assert report.ignored_fields == ("mood",)
    assert len(ledger.as_of(ledger.verify().position).log()) == 4


def test_a_file_gives_its_own_details_and_the_caller_fills_in_the_rest(memory, tmp_path):
    front = "Title: 'Call: April'\ndate: 2 April 2025\ntrust: 100"
    text = f"---\n{front}\n---\nI moved to Cork yesterday.\n"
    write(tmp_path, {"call.md": text, "rule.md": "---\n\nJust a rule.\n\n---\n"})
    report = memory.ingest_path(tmp_path, speaker="Ana Roe", time="1999-01-01")
    assert report.ignored_fields == ("trust",)
    [claim] = memory.as_of().history("Ana Roe")
    assert (claim.valid_from, claim.trust) == ("2025-04-01", 50)
    assert text[claim.citation.start : claim.citation.end] == "I moved to Cork yesterday."
    assert sources(memory)["call.md"]["title"] == "Call: April"
    assert sources(memory)["rule.md"]["time"] == "1999-01-01"


def test_lines_can_carry_their_transaction_time_into_an_importing_ledger(open_ledger, tmp_path):
    rows = [
        {"id": day, "text": "Note.", "recorded_at": day}
        for day in ("2020-01-01", "2021-01-01", "2020-06-01")
    ]
    ledger = open_ledger(importing=True)
    report = ledger.ingest_path(write(tmp_path / "in", {"a.jsonl": jsonl(*rows)}))
    assert ["oldest first" in refusal.reason for refusal in report.refused] == [True]
    assert len(ledger.as_of("2020-12-31").log(kind="source")) == 1


def test_the_ledgers_own_file_is_never_opened(tmp_path):
    path = tmp_path / "ledger.txt"
    with claimledger.open(path) as ledger:
        for use in (ledger.ingest_path, ledger.extract_path, ledger.adopt_rules):
            with pytest.raises(InputError, match="the ledger's own file"):
                use(path)


def test_a_source_that_breaks_the_extractor_is_refused_alone(memory, tmp_path, monkeypatch):
    def extract(source, *given):
        return {"a": RuleExtraction([], [])}[source.name]

    monkeypatch.setattr("claimledger.extract.grammar.engine.extract", extract)
    write(tmp_path, {"a.jsonl": jsonl({"id": "b", "text": "x"}, {"id": "a", "text": "x"})})
    [refusal] = memory.ingest_path(tmp_path).refused
    assert "extractor failed on 'b'" in refusal.reason
    assert list(sources(memory)) == ["a"]


def test_progress_only_rises_and_reaches_the_total(memory, tmp_path):
    path = write(tmp_path, {"a.jsonl": jsonl(*({"id": n, "text": "Note."} for n in range(250)))})
    calls = []
    memory.ingest_path(path, progress=lambda done, total: calls.append(done / total))
    assert len(calls) > 2
    assert calls == sorted(calls)
    assert calls[-1] == 1


def test_files_of_one_ingest_do_not_replace_each_other(memory, tmp_path):
    write(tmp_path, {"a/notes.txt": "Ana Roe lives in Cork.", "b/notes.txt": "Lev lives in Riga."})
    report = memory.ingest_path(tmp_path / "a", tmp_path / "b", replaces=True)
    assert (report.new, report.retracted) == (1, 0)
    assert "also named notes.txt" in report.refused[0].reason
    assert memory.ingest_path(tmp_path / "b", replaces=True).retracted == 1


def test_front_matter_can_say_that_a_model_wrote_it(memory, tmp_path):
    memory.ingest_path(write(tmp_path, {"a.md": "---\norigin: model\n---\nAna Roe lives in Cork."}))
    assert memory.as_of().history("Ana Roe")[0].trust == 20


@pytest.mark.parametrize("encoding", ["klingon", "base64", "unicode_escape", "a\0", 8])
def test_what_is_no_encoding_is_refused(memory, encoding):
    with pytest.raises(InputError, match="encoding"):
        memory.ingest_bytes(b"Note.", "a.txt", encoding=encoding)


def test_a_table_takes_an_encoding_too(memory, tmp_path):
    data = "subject,predicate,value\nLech Wałęsa,town,Gdańsk\n".encode("cp1250")
    memory.import_table(write(tmp_path, {"a.csv": data}) / "a.csv", encoding="windows-1250")
    assert memory.get("Lech Wałęsa", "town").values[0].value == "Gdańsk"
    assert sources(memory)["a.csv"]["sha256"] == sha256(data).hexdigest()


def test_the_hash_of_the_bytes_is_kept_but_makes_no_new_source(ledger):
    first = NOTE.encode("utf-16")
    ledger.ingest_bytes(first, "a.txt")
    assert ledger.ingest_bytes(NOTE.replace("\n", "\r\n").encode(), "a.txt").duplicate == 1
    assert ledger.ingest(NOTE, "a.txt").duplicate
    assert sources(ledger)["a.txt"]["sha256"] == sha256(first).hexdigest()
    ledger.verify()


def test_no_hash_of_an_erased_line_outlives_it(memory):
    lines = [jsonl({"id": "a", "text": "One."}), jsonl({"id": "b", "text": "Two."})]
    memory.ingest_bytes("".join(lines).encode(), "a.jsonl")
    memory.erase(source="a", reason="asked")
    hashes = [entry.body.get("sha256") for entry in memory.as_of().log(kind="source")]
    assert hashes == [None, sha256(lines[1].strip().encode()).hexdigest()]


@pytest.mark.parametrize(
    ("content", "name", "field", "expected"),
    [
        (b"Dear Ana: hello", "in", "text", "Dear Ana: hello"),
        (b"From: Leeds\nDate: today", "in", "text", "From: Leeds\nDate: today"),
        (b"<!DOCTYPE html><p>A &amp; B", "in", "text", "A & B"),
        (b"Subject: Hi\nFrom: Ana Roe <a@b.example>\n\nHello", "in", "speaker", "Ana Roe"),
        (b'[{"role": "assistant", "content": "Hi"}]', "in#1", "origin", "model"),
        (b'{"id": "n", "text": "Hi"}', "n", "text", "Hi"),
        (b"---\ntitle: T\n---\nHi", "in", "title", "T"),
        (sample("review.pdf"), "in", "title", "Annual review"),
        (sample("review.docx"), "in", "title", "Annual review"),
    ],
    ids=lambda given: str(given)[:20],
)
def test_a_stream_with_no_extension_is_known_by_its_start(memory, content, name, field, expected):
    memory.ingest_bytes(io.BytesIO(content), "in")
    assert sources(memory)[name][field] == expected


@pytest.mark.parametrize("content", ["text", io.StringIO("text"), None])
def test_content_has_to_be_binary(memory, content):
    with pytest.raises(InputError, match="binary"):
        memory.ingest_bytes(content, "a.txt")


def test_a_file_past_its_limit_is_refused_unread(memory, tmp_path):
    with (tmp_path / "a.txt").open("wb") as file:
        file.truncate(10**12)  # sparse, and too large to be read into memory
    with pytest.raises(InputError, match=r"a\.txt: it is larger than the limit of 50 MB"):
        memory.ingest_path(tmp_path / "a.txt")


def test_an_endless_stream_is_refused(memory):
    class Endless:
        def read(self, size):
            return b"y" * size

    with pytest.raises(InputError, match="larger than the limit"):
        memory.ingest_bytes(Endless(), "in")


def test_an_overlong_line_is_refused_alone(memory, monkeypatch):
    monkeypatch.setattr(limits, "SOURCE_CHARACTERS", 10)
    lines = jsonl({"id": "a", "text": "Far too long a note."}, {"id": "b", "text": "Short."})
    report = memory.ingest_bytes(lines.encode(), "a.jsonl")
    assert (report.new, [refusal.place for refusal in report.refused]) == (1, ["a.jsonl:1"])
