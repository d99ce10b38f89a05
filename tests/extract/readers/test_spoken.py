"""Chats and transcripts saved as text: who spoke each turn, and when."""

import pytest

from claimledger.extract import readers
from claimledger.extract.readers.records import Original, Record, Remark
from support.files import homes, read, sources


def turns(text, name="chat.txt", day_first=None):
    """Each source's speaker, time and text, and the notes."""
    original = Original(text.encode(), name, name, day_first=day_first)
    pieces = list(readers.read(original, readers.format_of(name, b"")))
    records = [it for it in pieces if isinstance(it, Record)]
    found = [(it.details.get("speaker"), str(it.details.get("time")), it.text) for it in records]
    return found, [it.text for it in pieces if isinstance(it, Remark)]


@pytest.mark.parametrize(
    ("stamp", "time"),
    [
        ("14/05/2024, 09:12 -", "09:12:00"),
        ("5/14/24, 9:12 AM -", "09:12:00"),
        ("5/14/24, 9:12\u202fPM -", "21:12:00"),
        ("5/14/24, 12:05 am -", "00:05:00"),
        ("14/5/24, 9:12\u00a0p.\u00a0m. -", "21:12:00"),
        ("14.05.24, 21:12 -", "21:12:00"),
        ("14.05.24, 9:12 nachm. -", "21:12:00"),
        ("14-05-2024 09:12 -", "09:12:00"),
        ("14/05/2024 à 09:12 -", "09:12:00"),
        ("14.5.2024 klo 9.12 -", "09:12:00"),
        ("14/05/24 09.12 -", "09:12:00"),
        ("14.05.24 г., 9:12 ч. -", "09:12:00"),
        ("14/05/2024, 3:12 da tarde -", "15:12:00"),
        ("2024-05-14, 9:12 a.m. -", "09:12:00"),
        ("2024-05-14, 09 h 12 -", "09:12:00"),
        ("2024. 05. 14. 9:12 -", "09:12:00"),
        ("2024/5/14 下午9:12 -", "21:12:00"),
        ("2024. 5. 14. 오후 9:12 -", "21:12:00"),
        ("١٤\u200f/٥\u200f/٢٠٢٤، ٩:١٢ م -", "21:12:00"),
        ("14 May 2024, 09:12 -", "09:12:00"),
        ("May 14, 2024, 9:12 PM -", "21:12:00"),
        ("[14/05/2024, 09:12:33]", "09:12:33"),
        ("\u200e[5/14/24, 9:12:33\u202fPM] ~\u202f", "21:12:33"),
        ("[14.05.24, 09.12.33]", "09:12:33"),
        ("[9:12 pm, 14/05/2024]", "21:12:00"),
        ("[09:12, 5/14/2024]", "09:12:00"),
        ("14/05/2024 09:12:33:", "09:12:33"),
        ("14/05/2024, 9:12 at night -", ""),
    ],
)
def test_a_stamp_in_any_locale_is_the_time(stamp, time):
    said = ("Odile Varga", f"2024-05-14 {time}".strip(), "I live in Ghent.")
    assert turns(f"{stamp} Odile Varga: I live in Ghent.\n") == ([said], [])


def test_the_stamp_is_no_date_of_birth_and_yesterday_counts_from_it(memory):
    chat = (
        "14/05/2024, 09:12 - Odile Varga: I was born in Leeds.\n"
        "14/05/2024, 09:13 - Odile Varga: I moved to Ghent yesterday.\n"
    )
    memory.ingest_bytes(chat.encode(), "chat.txt", speaker="Ana Roe", time="2025-01-01")
    claims = memory.as_of().history("Odile Varga")
    assert {(it.value, it.valid_from) for it in claims} == {
        ("Leeds", None),
        ("Ghent", "2024-05-13"),
    }
    assert {it["thread"] for it in sources(memory).values()} == {"chat.txt"}
    longer = f"{chat}15/05/2024, 10:00 - Bram: Good luck!"
    report = memory.ingest_bytes(longer.encode(), "chat.txt")
    assert (report.new, report.duplicate) == (1, 2)


@pytest.mark.parametrize(
    ("dates", "day_first", "days", "note"),
    [
        ("03/04/24 14/04/24", None, "2024-04-03 2024-04-14", None),
        ("03/04/24 03/14/24", None, "2024-03-04 2024-03-14", None),
        ("05/05/24", None, "2024-05-05", None),
        ("11/03/24 02/04/24", None, "2024-03-11 2024-04-02", "with the day first"),
        ("03/04/24 04/04/24", None, "None 2024-04-04", "its day or its month first"),
        ("03/04/24", False, "2024-03-04", None),
        ("03/04/24 14/04/24 04/15/24", None, "None 2024-04-14 2024-04-15", "1 of 3 left undated"),
        ("24/05/14 24/05/15 24/05/17", None, "2024-05-14 2024-05-15 2024-05-17", "year first"),
        ("14/05 15/05", None, "None None", "no whole date"),
        ("14/5/2567", None, "None", "no whole date"),
    ],
)
def test_the_order_of_dates_is_settled_by_the_whole_chat(dates, day_first, days, note):
    chat = "".join(f"{it}, 09:12 - Bram: Hello.\n" for it in dates.split())
    found, notes = turns(chat, day_first=day_first)
    assert [time[:10] for _, time, _ in found] == days.split()
    assert [note in it for it in notes] == [True] * bool(note)


def test_a_stamp_that_is_not_read_is_kept_and_dates_nothing(memory):
    memory.ingest_bytes(b"03/04/2024, 09:12 - Odile Varga: I was born in Ghent.", "chat.txt")
    assert [it.value for it in memory.as_of().history("Odile Varga")] == ["Ghent"]
    assert "03/04/2024, 09:12" in sources(memory)["chat.txt#1"]["text"]


@pytest.mark.parametrize(
    "chat",
    [
        """14/05/2024, 09:00 - Messages and calls are end-to-end encrypted. Tap to learn more.
14/05/2024, 09:01 - Bram changed the subject from "Rope" to "Deal: Tarn"
14/05/2024, 09:02 - Bram added Odile Varga
14/05/2024, 09:03 - Bram: <Media omitted>
14/05/2024, 09:12 - Odile Varga: News:

I live in ~Porto~ Ghent. <This message was edited>
14/05/2024, 09:13 - +32 470 12 34 56: Noted.""",
        """[14/05/2024, 09:00:00] Rope: \u200eNachrichten sind Ende-zu-Ende-verschlüsselt.
[14/05/2024, 09:01:00] Bram: \u200eBram added Odile Varga
[14/05/2024, 09:02:00] Bram: This message was deleted.
\u200e[14/05/2024, 09:03:00] Bram: \u200e<attached: 00000012-PHOTO.jpg>
[14/05/2024, 09:12:00] Odile Varga: News:

I live in ~Porto~ Ghent. \u200e<This message was edited>
[14/05/2024, 09:13:00] \u202a+32\u00a0470\u00a012\u00a034\u00a056\u202c: Noted.""",
    ],
    ids=["Android", "iOS"],
)
def test_a_message_has_many_lines_and_a_notice_is_nobodys(chat):
    assert turns(chat) == (
        [
            ("Odile Varga", "2024-05-14 09:12:00", "News:\n\nI live in ~~Porto~~ Ghent."),
            ("+32 470 12 34 56", "2024-05-14 09:13:00", "Noted."),
        ],
        ["left out, being the program's notices or media: lines 1, 2, 3, 4"],
    )


def test_messages_pasted_into_a_message_are_not_its_senders(memory):
    chat = "14/05/2024, 09:12 - Odile Varga: See:\n[13/05, 08:00] Bram: Hi.\n\nI live in Porto."
    memory.ingest_bytes(chat.encode(), "chat.txt")
    assert homes(memory) == set()


GHENT, PORTO = "Hello.\n\nI live in Ghent.", "I live in Porto."


@pytest.mark.parametrize(
    "label",
    [
        "{}   0:03\n",
        "{} 0:03\n",
        "{}\t1:02:03\n\n",
        "{} (00:03):\n",
        "{} (00:03): ",
        "{} [00:00:03] ",
        "{} - 00:03\n",
        "{}: 00:03\n",
        "{} (Tarn Ltd)  0:03\n",
        "{}  9:12 AM\n",
        "{}\n0:03\n",
        "[00:03] {}: ",
        "[00:00:03.120 - 00:00:05.000] {}: ",
        "00:00:03 {}: ",
        "00:00:03 {}\n",
        "0:03 - {} (Tarn Ltd)\n  ",
        "0:0:0.0 --> 0:0:3.20\n{}\n",
        "00:00:03\n{}: ",
        "[{}] 14:02:11\n",
        "09:12:03 From {} to Everyone:\n\t",
        "09:12:03\t From  {} : ",
        "[09:12] <{}> ",
        "{}, [14.05.2024 09:12]\n",
        "{} — 14/05/2024 09:12\n",
        "**{}** (0:03): ",
        "**{}:** ",
        "### {} (0:03)\n",
        "{}  00:03  ",
        "00:03\t{}\t",
        "{} 0 minutes 3 seconds\n",
        "{} - ",
        "{}: ",
        "{}:\n",
        "{} (CFO): ",
        "[{}] ",
        "{} -- Chief Financial Officer\n",
    ],
)
def test_a_transcript_in_any_layout_is_turns(label):
    text = f"{label.format('Odile Varga')}{GHENT}\n\n{label.format('Teller, Bram')}{PORTO}\n"
    found, notes = turns(text)
    assert [(who, said) for who, _, said in found] == [
        ("Odile Varga", GHENT),
        ("Bram Teller", PORTO),
    ]
    assert not notes


def test_i_is_never_the_callers_speaker(memory):
    text = """Weekly call
Date: 14 May 2024

Odile Varga   0:03
I moved to Ghent yesterday.

Speaker 2   0:09
Hello.

I live in Porto.

odile's iPad   0:12
I live in Riga.

Me   0:15
I live in Leeds.

## Summary
I live in Cork.
"""
    memory.ingest_bytes(text.encode(), "call.md", speaker="Ana Roe")
    assert {it for it in homes(memory) if "iPad" not in it[0]} == {
        ("Odile Varga", "Ghent"),
        ("Ana Roe", "Leeds"),
    }
    assert memory.as_of().history("Odile Varga")[0].valid_from == "2024-05-13"
    assert sources(memory)["call.md#0"]["text"] == "Weekly call\nDate: 14 May 2024"


def test_names_alone_are_labels_once_one_speaks_again():
    text = f"Odile Varga\nHello.\n\nBram Teller\n{PORTO}\n\nOdile Varga\nSee you 10:30\nBye."
    assert [(who, said) for who, _, said in turns(text)[0]] == [
        ("Odile Varga", "Hello."),
        ("Bram Teller", PORTO),
        ("Odile Varga", "See you 10:30\nBye."),
    ]


@pytest.mark.parametrize("above", ["Agent: Where?\nCustomer: Well.", "Odile Varga: I am well."])
def test_a_text_whose_speaker_is_in_doubt_stays_whole_and_has_none(above):
    text = f"{above}\n\nI live in Ghent."
    found, _ = read("call.txt", text, speaker="Ana Roe")
    assert (found["call.txt"]["text"], found["call.txt"].get("speaker")) == (text, None)


@pytest.mark.parametrize(
    ("name", "cues"),
    [
        (
            "a.vtt",
            [
                "<v Odile Varga>I live</v>",
                "<v Odile Varga>in Ghent.</v>",
                f"<v Teller, Bram>{PORTO}",
            ],
        ),
        ("a.txt", ["Odile Varga: I live", "Odile Varga: in\nGhent.", f"Bram Teller: {PORTO}"]),
        ("a.srt", ["Odile Varga: I live", "<i>in Ghent.</i>", f"[Bram Teller] {PORTO}"]),
    ],
)
def test_captions_are_joined_into_turns(name, cues):
    head, mark = ("", ",") if name == "a.srt" else ("WEBVTT\n\nNOTE made by: Tarn\n\n", ".")
    blocks = (
        f"{n}\n00:00:0{n}{mark}000 --> 00:00:0{n}{mark}900\n{it}\n\n"
        for n, it in enumerate(cues, 1)
    )
    found, _ = turns(head + "".join(blocks), name)
    assert found == [("Odile Varga", "None", "I live in Ghent."), ("Bram Teller", "None", PORTO)]


@pytest.mark.parametrize(
    "text",
    [
        "Name: Odile Varga\nAddress: 5 Quay Street\n\nI live in Ghent.",
        "Dear Bram:\n\nI live in Ghent.",
        "09:00 Welcome\n09:30 Coffee Break\n\nI live in Ghent.",
        "Dentist 10:30\nI live in Ghent.",
        "Odile Varga: wants a refund\nBram Teller: late again\n\nI live in Ghent.",
        "2024-05-14 09:12:33 - INFO: started\n2024-05-14 09:12:34 - ERROR: I failed",
        "14/05/2024, 09:12 - Called the bank.\n14/05/2024, 10:00 - Note: I live in Ghent.",
        "2024-05-14 09:12:33 - app.server: started",
        "Ida Lund\nI met her.\n\nOmar Lind\nI told him.",
        "Ida Lund: director\nOmar Lind: secretary",
    ],
)
def test_a_form_a_letter_or_a_log_is_not_split(text):
    found, _ = read("a.txt", text, speaker="Ana Roe")
    assert [(it["text"], it["speaker"]) for it in found.values()] == [(text, "Ana Roe")]


@pytest.mark.parametrize("label", ["{}\t", "### {}\n", "## {}\n\n"])
def test_a_name_in_a_column_or_a_heading_is_a_label(memory, label):
    said = [("Odile Varga", "I live in Ghent."), ("Bram Teller", "I live in Porto.")]
    text = "\n\n".join(
        label.format(who) + words for who, words in [*said, ("Odile Varga", "Good.")]
    )
    memory.ingest_bytes(text.encode(), "call.md", speaker="Ana Roe")
    assert homes(memory) == {("Odile Varga", "Ghent"), ("Bram Teller", "Porto")}


def test_a_witness_is_not_the_callers_speaker(memory):
    memory.ingest_bytes(b"Q. Where is home?\nA. I live in Ghent.", "day-1.txt", speaker="Ana Roe")
    assert homes(memory) == set()
