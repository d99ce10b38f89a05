"""A manifest gives each file its details."""

import pytest

from claimledger import InputError


@pytest.fixture
def folder(tmp_path):
    for name in ("a.txt", "2024/Zoë.txt", "2024/b.txt", "2025/b.txt"):
        (path := tmp_path / "inbox" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"This is {name}.", encoding="utf-8")
    return tmp_path / "inbox"


def ingest(ledger, folder, rows, encoding="utf-8", **details):
    (manifest := folder / "list.csv").write_bytes(rows.encode(encoding))
    report = ledger.ingest_path(folder, manifest=manifest, **details)
    return report, {source.name: source for source in ledger.as_of().sources()}


@pytest.mark.parametrize(
    ("rows", "encoding"),
    [
        ('file,time,title,trust\n2024/Zoë.txt,2024-05-03,"Rope, again",70\n', "utf-8"),
        (
            "File;Date;Title;Trust;\r\n\r\n.\\2024\\Zoë.txt;3 May 2024;Rope, again;70.0;\r\n;;\r\n",
            "utf-8-sig",
        ),
        (
            "Ours\n\nTitle\tFile name\tTime\tTrust\nRope, again\tzoe\u0308.TXT\t2024-05-03\t70",
            "utf-16",
        ),
    ],
    ids=["plain", "spreadsheet", "tabs"],
)
def test_a_row_gives_its_file_details(ledger, folder, rows, encoding):
    report, sources = ingest(ledger, folder, rows, encoding, trust=40, thread="t")
    listed, other = sources["2024/Zoë.txt"], sources["a.txt"]
    assert (listed.time, listed.title, listed.trust) == ("2024-05-03", "Rope, again", 70)
    assert (listed.thread, other.time, other.trust) == ("t", None, 40)
    assert (report.new, report.refused) == (4, ())
    assert [note.text for note in report.notes] == ["list.csv has no row for it"] * 3


def test_a_row_overrules_its_file_but_not_the_sources_within_one(ledger, folder):
    (folder / "c.md").write_text("---\ntitle: Own\n---\nText")
    (folder / "d.jsonl").write_text('{"id":"x","text":"1","title":"Own"}\n{"id":"y","text":"2"}')
    _, sources = ingest(ledger, folder, "file,title\nc.md,Listed\nd.jsonl,Listed\n")
    assert [sources[name].title for name in ("c.md", "x", "y")] == ["Listed", "Own", "Listed"]


def test_with_no_paths_the_listed_files_are_read(ledger, folder):
    (manifest := folder / "list.csv").write_text("file,about,remark\n2025/b.txt,Tarn Ltd,ok\n")
    [item] = ledger.extract_path(manifest=manifest).items
    assert (item.source.name, item.source.about) == ("2025/b.txt", "Tarn Ltd")
    report = ledger.ingest_path(manifest=manifest)
    assert (report.new, report.notes[0].text[:24]) == (1, "columns left out: remark")


def test_a_placeholder_gives_nothing(ledger, folder):
    report, sources = ingest(ledger, folder, "file,time,title,trust\na.txt,N/A,NULL,-\n")
    assert (sources["a.txt"].time, sources["a.txt"].title, report.refused) == (None, None, ())


def test_one_row_may_show_the_order_of_day_and_month(ledger, folder):
    _, sources = ingest(ledger, folder, "file,time\na.txt,03/05/2024\nZoë.txt,13/05/2024\n")
    assert sources["a.txt"].time == "2024-05-03"


@pytest.mark.parametrize(
    ("row", "cause", "taken"),
    [
        ("a.txt,03/05/2024,", "a.txt was left out: time '03/05/2024' could have its day", 3),
        ("a.txt,,high", "trust is 'high'", 3),
        ("a.txt,May 3, 2024,70", "more cells than the header", 3),
        ("Zoë.txt,2020,", "list.csv:2 gives it other details", 3),
        ("b.txt,2020,", "give more of its path", 2),
        ("gone.txt,2020,", "there is no file 'gone.txt'", 4),
        (",2020,", "it names no file", 4),
    ],
)
def test_a_bad_row_is_refused_with_its_line_and_stops_no_other(ledger, folder, row, cause, taken):
    report, _ = ingest(ledger, folder, f"file,time,trust\nZoë.txt,2024,\n{row}\n")
    assert {refusal.place for refusal in report.refused} == {f"{folder / 'list.csv'}:3"}
    assert cause in report.refused[0].reason
    assert report.new == taken


def test_rows_for_files_that_were_not_chosen_are_only_noted(ledger, folder):
    (manifest := folder / "list.csv").write_text("file,time\na.txt,2020\n2024/b.txt,2021\n")
    report = ledger.ingest_path(folder / "2025", manifest=manifest)
    assert (report.new, report.refused, len(report.notes)) == (1, (), 3)
    assert [source.time for source in ledger.as_of().sources()] == [None]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("", "the file is empty"),
        ("a.txt,2020\n", "names no column file"),
        ("file,time,Time\n", "line 1: two columns are named time"),
        ('file,title\na.txt,"Rope\nb.txt,Twine\n', "line 2: a quote is never closed"),
    ],
)
def test_a_manifest_that_cannot_be_read_stops_everything(ledger, folder, rows, cause):
    with pytest.raises(InputError, match=f"list.csv: .*{cause}"):
        ingest(ledger, folder, rows)
    assert ledger.position == 0


def test_the_caller_may_give_the_order_for_a_manifest_and_for_a_chat(ledger, folder):
    chat = "[03/05/2024, 09:00:00] Ida Lund: Hello.\n[03/05/2024, 09:01:00] Omar Lind: Hi.\n"
    (folder / "chat.txt").write_text(chat)
    _, sources = ingest(ledger, folder, "file,time\na.txt,03/05/2024\n", day_first=False)
    assert [sources[name].time[:10] for name in ("a.txt", "chat.txt#1")] == ["2024-03-05"] * 2
