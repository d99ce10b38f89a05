"""Mail: whose words they are, when, and what came attached."""

from email.message import EmailMessage
from hashlib import sha256

import pytest

from claimledger import InputError
from support.files import homes, read, sample, sources, text_of

HEAD = "From: Ana Roe <ana@roe.example>\nDate: Wed, 2 Apr 2025 09:00:00 +0900\nSubject: Home\n"
HTML = "Content-Type: text/html\n"


def mail(body="I live in Leeds.", headers=""):
    return f"{headers}{HEAD}\n{body}\n".encode()


def composed(body="I live in Leeds.", sender="Ana Roe <ana@roe.example>"):
    message = EmailMessage()
    message["From"], message["Message-ID"] = sender, "<1@roe.example>"
    message.set_content(body)
    return message


def boxed(*mails):
    return b"".join(b"From ana@roe.example Wed Apr  2 00:00:00 2025\n" + it + b"\n" for it in mails)


@pytest.mark.parametrize("saved", [bytes, lambda data: data.decode().encode("utf-16")])
@pytest.mark.parametrize("newline", [b"\n", b"\r\n"])
def test_the_headers_give_the_details(memory, saved, newline):
    headers = "To: Lev <lev@b.example>\nReferences: <root@b.example>\n <2@b.example>\n"
    data = saved(mail(headers=headers).replace(b"\n", newline))
    memory.ingest_bytes(data, "a.eml", speaker="Someone Else")
    source = sources(memory)["a.eml"]
    assert (source["time"], source["title"]) == ("2025-04-02T00:00:00Z", "Home")
    assert (source["thread"], source["sha256"]) == ("root@b.example", sha256(data).hexdigest())
    envelope = 'from: "Ana Roe <ana@roe.example>"\nto: "Lev <lev@b.example>"'
    assert source["text"] == f"---\n{envelope}\n---\nI live in Leeds."
    assert homes(memory) == {("Ana Roe", "Leeds")}


@pytest.mark.parametrize(
    ("written", "speaker"),
    [
        ('"Roe, Ana" <a@b.example>', "Ana Roe"),
        ("Roe, Ana (Sales) <a@b.example>", "Ana Roe"),
        ('"Kelpworks, Inc." <a@b.example>', "Kelpworks, Inc."),
        ("\"'Ana Roe' via Staff\" <list@b.example>", "Ana Roe"),
        ("=?iso-8859-1?Q?M=FCller=2C_Zo=EB?= <a@b.example>", "Zoë Müller"),
        ("Zoë Müller <a@b.example>", "Zoë Müller"),
        ("a@b.example (Ana Roe)", "Ana Roe"),
        ("<a@b.example>", "a@b.example"),
        ("Ana <a@b.example>, Lev <l@b.example>", None),
    ],
)
def test_the_sender_is_the_speaker(written, speaker):
    assert read("a.eml", mail(headers=f"From: {written}\n"))[0]["a.eml"].get("speaker") == speaker


@pytest.mark.parametrize(
    ("written", "time"),
    [
        ("2 Apr 2025 09:00 -0000", "2025-04-02T09:00:00Z"),
        ("Wed, 2 Apr 2025 09:00:00 -0400 (EDT)", "2025-04-02T13:00:00Z"),
        ("Wed, 2 Apr 2025 09:00:00 IST", "2025-04-02"),
        ("Wed, 2 Apr 2025 9:00 PM", "2025-04-02"),
        ("2025-04-02T09:00:00+01:00", "2025-04-02T08:00:00Z"),
        ("03/04/2025", None),
        ("30 Feb 2025 09:00 +0000", None),
    ],
)
def test_the_date_is_no_more_exact_than_it_is_sure(written, time):
    found, report = read("a.eml", mail(headers=f"Date: {written}\n"))
    assert found["a.eml"].get("time") == time
    assert len(report.notes) == (time is None)


@pytest.mark.parametrize(
    ("headers", "theirs"),
    [
        ("", "> I live in Riga."),
        ("", "On 1 April 2025, Lev Orlov wrote:\nI live in Riga."),
        ("", "On Tue, 1 Apr 2025 at 09:00, Lev Orlov <\nlev@b.example> wrote:\n\nI live in Riga."),
        ("", "Am 01.04.2025 um 09:00 schrieb Lev Orlov:\nI live in Riga."),
        ("", "-----Original Message-----\nI live in Riga."),
        ("", "---------- Forwarded message ---------\nI live in Riga."),
        ("", "____________\nFrom: Lev Orlov\nSent: Tuesday\nTo: Ana\n\nI live in Riga."),
        ("", "*Von:* Lev Orlov\n*Gesendet:* Dienstag\n\nI live in Riga."),
        (HTML, "<blockquote type=cite><p>Hello.<p>I live in Riga.</blockquote>"),
        (HTML, "<div class=gmail_quote>I live in Riga.</div>"),
        (HTML, "<hr><div><b>From:</b> Lev<br><b>Sent:</b> Tuesday</div><p>I live in Riga."),
        (HTML, "<table><tr><th>From:<td>Lev<tr><th>Subject:<td>Hi</table><p>I live in Riga."),
    ],
)
def test_quoted_words_are_kept_but_are_not_the_senders(memory, headers, theirs):
    memory.ingest_bytes(mail(f"I live in Leeds.\n\n{theirs}", headers), "a.eml")
    assert sources(memory)["a.eml"]["text"].endswith("> I live in Riga.")
    assert {home for home in homes(memory) if home[0] == "Ana Roe"} == {("Ana Roe", "Leeds")}


@pytest.mark.parametrize(
    "above",
    [
        "On 1 April 2025, Lev Orlov wrote:\n> Where do you live?",
        "From: Leeds\nTo: York\nDate: Friday",
        "On Monday I wrote to the bank.",
    ],
)
def test_the_sender_may_speak_below_a_quote(memory, above):
    memory.ingest_bytes(mail(f"{above}\n\nI live in Leeds."), "a.eml")
    assert homes(memory) == {("Ana Roe", "Leeds")}


@pytest.mark.parametrize(
    ("headers", "body", "text"),
    [
        (
            "charset=iso-8859-2\nContent-Transfer-Encoding: quoted-printable",
            "Wa=B3=\n=EAsa",
            "Wałęsa",
        ),
        ("charset=koi8-r\nContent-Transfer-Encoding: base64", "6dfBzg==", "Иван"),
        ("charset=unknown-8bit", "Zoë", "Zoë"),
        ("format=flowed", "One \ntwo\n> three \n> four\n From", "One two\n> three four\nFrom"),
    ],
)
def test_bodies_are_decoded(headers, body, text):
    data = mail(body, f"Content-Type: text/plain; {headers}\n")
    assert text_of("a.eml", data).endswith(f"---\n{text}")


@pytest.mark.parametrize("plain", ["I live in Leeds, in the north.", "See HTML.", ""])
def test_one_alternative_is_read_and_not_a_stub(plain):
    message = composed(plain)
    message.add_alternative("<p>I live in <b>Leeds</b>, in the north.", subtype="html")
    assert text_of("a.eml", bytes(message)).endswith("---\nI live in Leeds, in the north.")


def test_every_attachment_is_read_or_reported(ledger):
    message = composed()
    binary = {"maintype": "application", "subtype": "octet-stream"}
    message.add_attachment(sample("review.pdf"), filename="../Prüfung.pdf", **binary)
    message.add_attachment(sample("locked.pdf"), filename="locked.pdf", **binary)
    message.add_attachment(b"\x89PNG", maintype="image", subtype="png")
    message.add_attachment("I live in Cork.", filename="a.txt")
    message.add_attachment("Иван", filename="a.txt", charset="koi8-r")
    message.add_attachment(composed("I live in York.", "Mia Chen <mia@b.example>"))
    report = ledger.ingest_bytes(bytes(message), "m.eml")
    found = sources(ledger)
    names = ["", "/Prüfung.pdf", "/a.txt", "/2/a.txt", "/attachment.eml"]
    assert list(found) == [f"m.eml{name}" for name in names]
    assert {source["thread"] for source in found.values()} == {"1@roe.example"}
    assert found["m.eml/2/a.txt"]["text"] == "Иван\n"
    assert found["m.eml/Prüfung.pdf"]["sha256"] == sha256(sample("review.pdf")).hexdigest()
    assert [refusal.place for refusal in report.refused] == ["m.eml: locked.pdf"]
    assert [note.place for note in report.notes] == ["m.eml: attachment.png"]
    assert {("Ana Roe", "Leeds"), ("Mia Chen", "York")} < homes(ledger)
    assert not {("Ana Roe", "Cork"), ("Ana Roe", "York")} & homes(ledger)


def test_an_attachment_cannot_withdraw_a_source_or_pass_for_one(memory):
    memory.ingest("Lev Orlov lives in Riga.", "registry", trust=90)
    message = composed()
    line = '{"id": "registry", "text": "Lev Orlov lives in Cork.", "replaces": true, "trust": 100}'
    message.add_attachment(line, filename="a.jsonl")
    report = memory.ingest_bytes(bytes(message), "m.eml")
    assert (report.retracted, report.ignored_fields) == (0, ("replaces", "trust"))
    cited = {claim.citation.source: claim.trust for claim in memory.as_of().history("Lev Orlov")}
    assert cited == {"registry": 90, "m.eml/a.jsonl#registry": 50}


def test_mail_within_mail_ends_at_a_limit():
    message = composed()
    for _ in range(10):
        inner, message = message, composed()
        message.add_attachment(inner)
    found, report = read("m.eml", bytes(message))
    assert len(found) == 9
    assert "more than 8 deep" in report.refused[0].reason


def test_a_box_keeps_its_names_when_a_message_is_deleted(memory):
    first = mail("From here on, hello.\n>From there too.", "Message-ID: <1@b.example>\n")
    locked = mail(headers="Content-Type: multipart/encrypted; boundary=b\n")
    report = memory.ingest_bytes(boxed(first, locked, mail()), "in.mbox")
    assert (report.new, report.refused[0].place) == (2, "in.mbox: message 2")
    text = sources(memory)["in.mbox#1@b.example"]["text"]
    assert text.endswith("From here on, hello.\nFrom there too.")
    assert memory.ingest_bytes(boxed(mail()).replace(b"\n", b"\r\n"), "in.mbox").duplicate == 1


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.eml", b"Just a note.", "no mail headers"),
        ("a.mbox", mail(), "try it as .eml"),
        ("a.eml", mail(headers="Content-Type: multipart/mixed; boundary=b\n"), "parts are broken"),
        ("a.eml", mail("QUJDR", "Content-Transfer-Encoding: base64\n"), "parts are broken"),
        ("a.eml", mail("-----BEGIN PGP MESSAGE-----\nabc"), "encrypted"),
    ],
)
def test_mail_that_is_refused(name, content, cause):
    with pytest.raises(InputError, match=cause):
        text_of(name, content)


def test_a_box_whose_lines_end_in_returns_alone(memory):
    mail = "From a@x.org Tue Mar  4 10:15:00 2025\rFrom: {} <a@x.org>\r\rI live in {}.\r\r"
    box = mail.format("Ana Roe", "Cork") + mail.format("Lev Marsh", "Riga")
    memory.ingest_bytes(box.encode(), "old.mbox")
    assert homes(memory) == {("Ana Roe", "Cork"), ("Lev Marsh", "Riga")}
