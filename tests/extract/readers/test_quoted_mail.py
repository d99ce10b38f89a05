"""Where a quoted mail starts, in any language, and the sender's name."""

import pytest

from claimledger.extract.readers.display_names import person_name
from claimledger.extract.readers.mail.replies import with_quotes_marked

BRAM = "Bram Teller <bram@example.org>"


@pytest.mark.parametrize(
    "opening",
    [
        "On 13 May 2024 at 09:00, Bram Teller (bram@example.org) said:",
        "On 13 May 2024 at 09:00, Bram Teller put it like this:",
        "On 13 May 2024, Bram Teller wrote",
        "On Mon, 13 May 2024 at 09:00, Bram Teller\n<bram@example.org> wrote:",
        f"---- On Mon, 13 May 2024 09:00:00 +0200 {BRAM} wrote ----",
        "Bram Teller wrote:",
        "Bram Teller, 13 May:",
        "Bram Teller, Monday 9:00 AM:",
        "Mnamo Jumatatu, Bram Teller aliandika:",
        "From: Bram Teller\nDate: Monday",
        "Bram Teller wrote on 13/05/2024 09:00:",
        f"Quoting {BRAM}:",
        "Here is the message I got from Bram:",
        f"2024-05-13 9:00 GMT+02:00 {BRAM}:",
        f"пн, 13 мая 2024 г. в 09:00, {BRAM}:",
        "W dniu 13.05.2024 o 09:00, Bram Teller pisze:",
        "Le 13 mai 2024 à 09:00, Bram Teller a écrit\u00a0:",
        "Ar 13 Mai 2024 am 09:00, ysgrifennodd Bram:",
        f"{BRAM} 于2024年5月13日周一 09:00写道：",
        f"2024年5月13日(月) 9:00 {BRAM}:",
        f"{BRAM} şunları yazdı (13 May 2024 09:00):",
        "-----Wiadomość oryginalna-----",
        "----- Alkuperäinen viesti -----",
        f"Od: {BRAM}\nWysłano: poniedziałek, 13 maja 2024 09:00\nDo: Odile Varga\nTemat: Details",
        "Oddi wrth: Bram Teller\nAnfonwyd: 13 Mai 2024 09:00\nAt: Odile Varga\nPwnc: Details",
        "No: Bram Teller\nNosūtīts: 2024. gada 13. maijs 09:00\nKam: Odile\nTēma: Details",
        "发件人：Bram\n发送时间：2024年5月13日 9:00\n收件人：Odile\n主题：Details",
        f"보낸 사람: {BRAM}\n\n보낸 날짜: 2024년 5월 13일 오전 9:00\n\n받는 사람: Odile",
        f"*Lähettäjä:* {BRAM}\n*Päivämäärä:* 13. toukokuuta 2024 klo 9.00",
        f"Subject: Details\nDate: 13 May 2024\nFrom: {BRAM}",
        "From: Bram Teller\nDate: 13 May 2024 09:00\nTo: Odile Varga",
        "From Bram Teller, Monday:",
        "On Monday, Bram Teller sent the following:",
        "On 13 May 2024 at 09:00, bram@example.org typed",
        f"I ons. 13. mai 2024 kl. 09:00 skrev {BRAM}:",
        f"Temat: Details\nData: 13 maja 2024 09:00\nNadawca: {BRAM}",
        "To\nOdile Varga\ncc\n\nSubject\nDetails",
        "From:\nBram Teller\nSent:\nMonday",
    ],
)
def test_what_follows_is_quoted(opening):
    marked = with_quotes_marked(f"I have 2 cats\n\n{opening}\n\n\nI live in Porto.").split("\n")
    assert marked[0] == "I have 2 cats"
    assert all(line.startswith(">") for line in marked[2:])


@pytest.mark.parametrize(
    "own",
    [
        "As I said:",
        "On 13 May 2024 at 09:00 I wrote:",
        "Please copy these to bram@example.org:",
        "The meeting is on 13 May 2024 at 09:00:",
        "My details are as follows:",
        "--- Update ---",
        "Ida Lund will call us back on 13 May 2024 at 09:00 about this:",
        "E: odile@example.org\nT: 0470 12 34 56\nW: example.org",
        "Name: Odile Varga\nEmail: odile@example.org\nAppointment: 13 May 2024 09:00",
        "Email: odile@example.org\nPhone: 0470 12 34 56\nWebsite: example.org",
        "From: Leeds\nTo: York\nDate: 13 May 2024 09:00",
        "Flight: TR 12\nDeparture: 13 May 2024 09:00\nSeat: 4A",
    ],
)
def test_the_senders_own_lines_are_not(own):
    body = f"{own}\n\nI live in Ghent."
    assert with_quotes_marked(body) == body


def test_a_greeting_to_the_sender_starts_someone_elses_mail():
    body = "Hi Odile,\nThis came today.\n\nHi Odile,\nI live in Porto."
    marked = "Hi Odile,\nThis came today.\n\n> Hi Odile,\n> I live in Porto."
    assert with_quotes_marked(body, "Odile Varga") == marked
    assert with_quotes_marked(body, "Bram Teller") == body


def test_the_line_above_an_attribution_and_an_answer_below_a_marked_quote_are_the_senders():
    body = "I have 2 cats\nOn 13 May 2024, Bram said:\n\n\n\n\n> Where?\n\nI live in Ghent."
    assert with_quotes_marked(body) == body.replace("On 13", "> On 13")


@pytest.mark.parametrize(
    ("displayed", "name"),
    [
        ("Ana Roe, CAMS", "Ana Roe"),
        ("Odile Varga, CGSS", "Odile Varga"),
        ("ANA ROE, CGSS", "ANA ROE"),
        ("Ana Roe, Ph.D., CFE", "Ana Roe"),
        ("Ana Roe CPA", "Ana Roe"),
        ("Odile Varga, Compliance", "Odile Varga"),
        ("Odile Varga, Head of Risk", "Odile Varga"),
        ("Ana Roe, Tarn Ltd", "Ana Roe"),
        ("Ana Roe | Tarn", "Ana Roe"),
        ("Ana Roe, Jr.", "Ana Roe, Jr."),
        ("Roe, Ana, CAMS", "Ana Roe"),
        ("ROE, ANA", "ANA ROE"),
        ("Roe, A.", "A. Roe"),
        ("Roe, Ana M.", "Ana M. Roe"),
        ("van der Berg, Odile", "Odile van der Berg"),
        ("Garcia Lopez, Maria", "Maria Garcia Lopez"),
        ("Marsh, Roe & Lund LLP", "Marsh, Roe & Lund LLP"),
        ("Tarn, Accounts", "Tarn, Accounts"),
    ],
)
def test_a_displayed_name(displayed, name):
    assert person_name(displayed) == name
