"""A speaker's own contact details, in other languages. The cases are model-labelled."""

from datetime import UTC

import pytest

from claimledger import extract
from claimledger.model.sources import Source
from claimledger.model.time import parse_time

IBAN = "DE89370400440532013000"
OWN = f"""
Meine E-Mail-Adresse ist ana@example.de. | email ana@example.de
Hallo, meine Mail: ana@example.de | email ana@example.de
meine handynummer ist 0171 2345678 | phone 0171 2345678
Meine Telefonnummer lautet 030/1234567, danke. | phone 030/1234567
Sie erreichen mich unter +49 171 2345678. | phone +49 171 2345678
Ich bin unter 0171-2345678 erreichbar. | phone 0171-2345678
Rufen Sie mich bitte unter 0171 2345678 an. | phone 0171 2345678
Meine IBAN ist DE89 3704 0044 0532 0130 00. | iban {IBAN}
Bitte überweisen Sie das Geld auf mein Konto {IBAN}. | iban {IBAN}
Meine Mail ist a@example.de und meine Nummer 0171 2345678. | email a@example.de; phone 0171 2345678
Meine Nummer ist 0171 2345678, die meiner Mutter ist 0172 7654321. | phone 0171 2345678
Die Karte geht nicht. Meine Nummer ist 0171 2345678, können Sie anrufen? | phone 0171 2345678
Mi correo electrónico es ana@example.es | email ana@example.es
hola, mi numero de telefono es 612 345 678 | phone 612 345 678
Mi móvil es el 612345678 y mi email es ana@example.es. | phone 612345678; email ana@example.es
Mi número de cuenta es ES91 2100 0418 4502 0005 1332. | iban ES9121000418450200051332
Llámame al 612 34 56 78, por favor. | phone 612 34 56 78
私のメールアドレスはana@example.jpです。 | email ana@example.jp
電話番号は０９０－１２３４－５６７８です。 | phone 090-1234-5678
私の携帯は０９０ー１２３４ー５６７８です | phone 090-1234-5678
メールはａｎａ＠ｅｘａｍｐｌｅ．ｊｐです。 | email ana@example.jp
私のIBANは{IBAN}です。 | iban {IBAN}
私の電話番号は09012345678で、メールはa@example.jpです。 | phone 09012345678; email a@example.jp
母の番号は03-1111-2222です。私の番号は090-1234-5678です。 | phone 090-1234-5678
我的手机号是13812345678，邮箱是ana@example.cn。 | phone 13812345678; email ana@example.cn
제 전화번호는 010-1234-5678입니다. | phone 010-1234-5678
Meine Nummer hat sich geändert, sie ist jetzt 0171 2345678. | phone 0171 2345678
Bitte ändern Sie meine Telefonnummer auf 0171 2345678. | phone 0171 2345678
Buenos días mi correo es ana@example.es | email ana@example.es
Quiero cambiar mi correo a ana@example.es | email ana@example.es
Mon numéro de téléphone est le 06 12 34 56 78. | phone 06 12 34 56 78
La mia email è ana@example.it | email ana@example.it
O meu telemóvel é 912 345 678. | phone 912 345 678
Mijn e-mailadres is ana@example.nl | email ana@example.nl
Mój numer telefonu to 512 345 678. | phone 512 345 678
Telefon numaram 0532 123 45 67 | phone 0532 123 45 67
Мой номер телефона: +7 912 345-67-89 | phone +7 912 345-67-89
رقم هاتفي هو ٠٥٠١٢٣٤٥٦٧ | phone 0501234567
मेरा फोन नंबर ९८७६५४३२१० है। | phone 9876543210
เบอร์โทรของฉันคือ0812345678ค่ะ | phone 0812345678
My phone number is ０７７００ ９００１２３. | phone 07700 900123
"""
NOT_OWN = f"""
Die Nummer meiner Mutter ist 0171 2345678.
Meine Mutter hat die E-Mail eva@example.de.
Die IBAN der Bank ist {IBAN}.
Ihre Hotline 0800 1234567 ist immer besetzt.
Meine Kundennummer ist 0171234567.
Meine alte Nummer ist 0171 2345678.
Meine Nummer war 0171 2345678.
Meine Nummer ist nicht 0171 2345678.
Meine Nummer 0171 2345678 gilt nicht mehr.
Ist meine Nummer 0171 2345678?
Er schrieb: Meine IBAN ist {IBAN}.
Da stand „Hallo. Meine Nummer ist 0171 2345678“.
Meine IBAN ist DE89370400440532013001.
Rufen Sie mich nicht unter 0171 2345678 an.
Ich habe an service@bank.example geschrieben.
El correo de mi hermana es eva@example.es.
Mi número de pedido es 612345678.
El teléfono del banco es 900 123 456.
¿Mi correo es ana@example.es?
Mi correo ya no es ana@example.es.
Mi jefe dijo: mi número es 612 345 678.
No me llames al 612 345 678.
母の電話番号は090-1234-5678です。
私の母のメールアドレスはeva@example.jpです。
銀行の電話番号は０１２０－１２３－４５６です。
田中さんに連絡してください。電話番号は090-1234-5678です。
銀行に電話しました。電話番号は0120-123-456です。
私の電話番号は090-1234-5678ではありません。
電話番号は090-1234-5678ですか？
注文番号は1234567890です。
「私の電話番号は090-1234-5678です」と書いてありました。
我妈妈的电话是13812345678。
银行的电话是95588123。
Meine Mutter meint, meine Nummer ist 0171 2345678.
No quiero cambiar mi correo a ana@example.es
大家に払います。IBANは{IBAN}です。
電話番号は03-1234-5678です。これは母の番号です。
Le numéro de ma mère est le 06 12 34 56 78.
"""


def read(text):
    source = Source("turn", text, parse_time("2025-01-10", UTC), speaker="Ana Roe", origin="user")
    drafts = extract.read(source, UTC, extract.rulebook(())).drafts
    contacts = [it for it in drafts if it.predicate in ("email", "phone", "iban")]
    return [f"{it.predicate} {it.value.text}" for it in contacts if it.subject.name == "Ana Roe"]


@pytest.mark.parametrize("line", OWN.strip().splitlines())
def test_her_own(line):
    text, _, expected = line.partition(" | ")
    assert read(text) == expected.split("; ")


@pytest.mark.parametrize("text", NOT_OWN.strip().splitlines())
def test_not_her_own(text):
    assert read(text) == []


def test_a_new_number_succeeds_the_old_and_quotes_its_own_characters(ledger):
    ledger.remember("Meine Nummer ist 0171 2345678.", user="Ana Roe", time="2025-01-10")
    said = ledger.remember("私の新しい電話番号は０９０１２３４５６７８です。", user="Ana Roe")
    assert [it.citation.quote for it in said.claims] == [
        "私の新しい電話番号は０９０１２３４５６７８"
    ]
    assert [it.value for it in ledger.as_of().get("Ana Roe", "phone").values] == ["09012345678"]
