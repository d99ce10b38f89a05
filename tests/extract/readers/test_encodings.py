"""Which encoding a file is read in, and what the user is told about it."""

import io

import pytest

from claimledger import InputError
from claimledger.extract.readers.decoding import decoded
from support.files import sources

ASCII = "Ana Roe lives in Leeds and works at the mill.\n"
RUSSIAN = "Анна Петрова живёт в Москве и работает в банке."
JAPANESE = "山田さんは東京に住んでいて、銀行で働いています。"


def read(ledger, data, name="a.txt", **given):
    notes = ledger.ingest_bytes(data, name, **given).notes
    return sources(ledger)[name]["text"], [note.text for note in notes]


@pytest.mark.parametrize(
    ("text", "encodings", "word"),
    [
        (RUSSIAN, "cp1251 koi8-r cp866", "Анна"),
        ("Η εταιρεία έχει την έδρα της στην Αθήνα από πέρυσι.", "cp1253", "Η"),
        (JAPANESE, "shift_jis euc_jp iso2022_jp", "山田さんは東京に住んでいて"),
        (
            "这是我们在上海的一个大客户，他们有不少人在中国工作。",
            "gb18030",
            "这是我们在上海的一个大客户",
        ),
        ("José, Bjørn and Françoise met in São Paulo – for £5 or €6, at 20°C.", "cp1252", "José"),
        ("Łukasz Wójcik mieszka w Łodzi i pracuje w dużej spółce.", "cp1250 iso8859-2", "Łukasz"),
        ("Ayşe Yılmaz İstanbul'da yaşıyor ve bir bankada çalışıyor.", "cp1254", "Ayşe"),
        ("The fee is £50 a month.", "cp1252", "£50"),
        ("It costs £5.", "cp1252", "£5"),
        ("Zoë Müller lives in Leeds.", "cp1252", "Zoë"),
        ("BMW hat in München groß gebaut.", "cp1252", "München"),
        (ASCII, "utf-16-le utf-32-be", "Ana"),
    ],
)
def test_an_inferred_encoding_is_noted_with_a_word_and_the_flag(memory, text, encodings, word):
    for encoding in encodings.split():
        found, [note] = read(memory, text.encode(encoding), f"{encoding}.txt")
        assert found == text
        assert note.startswith("read as ")
        assert note.endswith(f"as in '{word}'; if that is wrong, give its encoding with --encoding")


@pytest.mark.parametrize(
    "text",
    [
        "Zoë",
        f"{ASCII}\f{ASCII}",
        ASCII * 9 + "\x1b[0m\x1a",
        "Quote +AGEAYgBj- or ~{<:Ky~} when you call.",
        "# coding: cp500\nHello",
        'Use <meta charset="iso-8859-1"> says Zoë.',
        "BMW owns Mini.",
        "OTTO is in Köln.",
        "\x1b[31mred\x1b[0m Ana",
        "a,b\n1,2\n\x1a",
        "\x1b[32mok\x1b(B\x1b[m Ana\a",
        "N\bNA\bAM\bME\bE\n\x1a\x1a\n",
    ],
    ids=lambda text: ascii(text[-12:]),
)
def test_ascii_and_utf8_are_read_without_a_note(memory, text):
    assert read(memory, text.encode()) == (text, [])


def test_an_accent_far_into_a_file_is_found():
    text = ASCII * 9000 + "Zoë"
    assert decoded(text.encode()) == (text, None)
    found, note = decoded(text.encode("cp1252"))
    assert found == text
    assert "read as cp1252, as in 'Zoë'" in note


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Luka Modrić lives in Madrid.", "cp1250"),
        ("Zoë Müller runs a café.", "mac-roman"),
        ("She lives in Köln.", "cp850"),
        ("Иван", "koi8-r"),
        (JAPANESE, "iso2022_jp"),
        ("東京", "utf-16-le"),
        ("Москва", "utf-16-le"),
        ("BMW is based in München.", "cp1252"),
        ("\x1b[31mAna Roe\x1b[0m lives in Leeds.", "utf-8"),
    ],
)
def test_a_given_encoding_wins_but_not_over_unicode(memory, text, encoding):
    assert read(memory, text.encode(encoding), encoding=encoding) == (text, [])
    for unicode in ("utf-8", "utf-8-sig", "utf-16"):
        assert read(memory, text.encode(unicode), unicode, encoding=encoding) == (text, [])


@pytest.mark.parametrize(
    ("text", "actual", "given"),
    [(ASCII, "ascii", "utf-16"), (ASCII, "utf-16-be", "cp1251"), (JAPANESE, "iso2022_jp", "cp932")],
)
def test_a_given_encoding_passes_over_files_that_it_cannot_be_for(memory, text, actual, given):
    assert read(memory, text.encode(actual), encoding=given)[0] == text


def test_damaged_utf8_is_noted_or_with_the_flag_refused(memory):
    data = "Zoë Müller lives in Köln.\n".encode() * 20 + b"\xff and so on."
    [note] = read(memory, data)[1]
    assert "'Zoë'" not in note
    with pytest.raises(InputError, match=r"a\.txt: line 21 is not valid UTF-8; .* --encoding"):
        read(memory, data, encoding="utf-8")


def test_a_mail_is_read_as_declared_and_an_inferred_header_is_noted(memory):
    head = "From: Ana Roe <a@b.example>\nSubject: BMW order\n"
    assert read(memory, f"{head}\nHello".encode(), "a.eml")[1] == []
    declared = f"{head}To: Иван <i@b.example>\nContent-Type: text/plain; charset=koi8-r\n\nBMW Иван"
    text, notes = read(memory, declared.encode("koi8-r"), "b.eml")
    assert (text.count("Иван"), notes) == (2, [])
    [note] = read(memory, f"Subject: {RUSSIAN}\n\nHello".encode("cp1251"), "c.eml")[1]
    assert note.startswith("its subject header is read as cp1251, as in 'Анна'")


def test_a_table_reports_an_inferred_encoding(memory, tmp_path):
    path = tmp_path / "a.csv"
    path.write_bytes(f"subject,predicate,value\nAnna,bio,{RUSSIAN}\n".encode("cp1251"))
    [note] = memory.import_table(path).notes
    assert note.place == str(path)
    assert note.text.startswith("read as cp1251, as in 'Анна'")
    assert memory.get("Anna", "bio").values[0].value == RUSSIAN
    assert memory.import_table(path, encoding="cp1251").notes == ()


def test_a_pack_in_an_inferred_encoding_is_read_with_a_warning(memory):
    pack = io.BytesIO(f'name = "x"\n# {RUSSIAN}'.encode("cp1251"))
    with pytest.warns(UnicodeWarning, match="read as cp1251, as in 'Анна'; save it as UTF-8"):
        memory.adopt_rules(pack)
    assert [each.name for each in memory.as_of().rules()] == ["x"]


def test_the_note_shows_a_word_that_windows_1252_could_not_have_had(memory):
    [note] = read(memory, "Óscar Wójcik mieszka w Łodzi i pracuje w spółce.".encode("cp1250"))[1]
    assert "as in 'Łodzi'" in note


@pytest.mark.parametrize("given", ["utf-16", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("order", ["be", "le"])
def test_the_bytes_decide_their_own_order(memory, given, order):
    assert read(memory, ASCII.encode(f"{given[:6]}-{order}"), encoding=given) == (ASCII, [])


@pytest.mark.parametrize(
    ("name", "form"),
    [
        ("a.txt", b"\xef\xbb\xbf%s"),
        ("a.html", b"<meta charset=utf-8><p>%s"),
        ("a.eml", b"From: a@b.example\nContent-Type: text/plain; charset=utf-8\n\n%s"),
        ("a.json", b'{"id": "a", "text": "%s"}'),
    ],
)
def test_declared_utf8_with_a_damaged_byte_is_refused(memory, name, form):
    with pytest.raises(InputError, match="line 1 is not valid UTF-8"):
        read(memory, form % ("Zoë Müller lives in Köln. It".encode() + b"\x92s far."), name)
