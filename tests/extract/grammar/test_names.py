from datetime import UTC

import pytest

from claimledger.extract.grammar.dates import Calendar
from claimledger.extract.grammar.syntax.chunker import Chunker
from claimledger.extract.grammar.syntax.sentences import prose_lines, sentences
from support.units import names_in


@pytest.mark.parametrize(
    "name",
    (
        "Tarn, Inc.|TARN FOODS, INC.|Marsh & Roe LLP|Wexo Bank, N.A.|Tarn Partners II, L.P."
        "|Tarn Fund I, L.P.|1-800-Ropes.com, Inc.|Lev Marsh, Jr.|Tarn (UK) Limited"
        "|Wexo, S.A. de C.V.|Wexo S. de R.L. de C.V.|Tarn S.à r.l.|Tarn S.p.A.|Tarn sp. z o.o."
        "|Tarn A/S|Tarn Pte. Ltd.|Tarn (M) Sdn. Bhd.|Tarn (Hong Kong) Co., Ltd.|Tarn No. 2 Limited"
        "|Tarn (No. 3) Ltd|Tarn 4, Inc.|Orrin Glas GmbH & Co. KG|Orrin SE & Co. KGaA"
        "|Marsh, Roe & Lund LLP|Marsh, Roe, Lund, Tain & Orm LLP|Lund, Orm & Co.|Wexo! Inc."
        "|21st Century Rope, Inc.|Wexo Bank, National Association|BANK OF THE NORTH"
        "|Board of Trade|Director Compensation Policy|CEO Pay Ratio|Queens' College"
    ).split("|"),
)
def test_a_name_is_whole(name):
    assert names_in(f"{name} was named in the letter.") == [name]
    assert names_in(f"They wrote about {name} and waited.") == [name]


@pytest.mark.parametrize(
    "written",
    (
        "Ex-Chairman {}|Then-CEO {}|President-elect {}|Co-Founder {}|Head Chef {}|Lt. Gen. {}"
        "|Managing Partner {}|Detective Inspector {}|Global Sales Director {}|Right Rev. {}"
        "|Lead Independent Director {}|Plaintiff {}|{}, Ph.D.,|{}, M.D.,|{}, Esq.,"
    ).split("|"),
)
def test_a_name_has_no_title_in_it(written):
    assert names_in(f"{written.format('Bram Teller')} lives here.") == ["Bram Teller"]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("It is in Reno, NV and Erie, Pa. too.", ["Reno", "NV", "Erie", "Pa."]),
        ("In Leeds, Marsh & Roe LLP opened.", ["Leeds", "Marsh & Roe LLP"]),
        ("TARN, INC. AND WEXO LLC agree.", ["TARN, INC.", "WEXO LLC"]),
        ("She chairs the Board of Directors of Wexo Ltd.", ["Wexo Ltd"]),
        (
            "They hired Tarn Rope of Southwest Florida, Inc. then.",
            ["Tarn Rope of Southwest Florida, Inc."],
        ),
        ("They hired Beyond Rope, Ltd. then.", ["Beyond Rope, Ltd."]),
        (
            "They wrote to the Securities and Exchange Commission.",
            ["Securities and Exchange Commission"],
        ),
        ("Lev Marsh        Ana Roe\tIda Lund", ["Lev Marsh", "Ana Roe", "Ida Lund"]),
        (
            "A. Tarn is a firm in Cork.\nB. Wexo is a firm in York.",
            ["Tarn", "Cork", "Wexo", "York"],
        ),
        ("She sits on Tarn's Board.", ["Tarn"]),
        ("IT IS GOVERNED BY THE LAWS OF THE STATE OF NEW YORK WITHOUT REGARD TO IT.", ["NEW YORK"]),
        ("TARN FOODS, INC. APPOINTS ANA ROE AS DIRECTOR", ["TARN FOODS, INC.", "ANA ROE"]),
    ],
)
def test_where_names_end(text, names):
    assert names_in(text) == names


LONG = "The meeting was held in the large room and was attended by"


@pytest.mark.parametrize(
    "text",
    [
        'TARN FOODS, INC. (the "Company") is in Cork.',
        "Tarn, Inc. Chief Executive Officer Ana Roe said so.",
        "It holds Tarn, Inc. Common Stock.",
        "It bought Wexo Inc.‖ President Lev Marsh agreed.",
        "It lent to Wexo Bank, N.A.‖ Ana Roe signed.",
        "It hired Lev Marsh, Jr.‖ Ana Roe signed.",
        "IT IS SOLD BY TARN, INC.‖ THE BUYER PAYS.",
        f"{LONG} the auditor, Ana Roe‖\nBram Teller lives in Porto.",
        f"{LONG} Orrin Glass Ltd‖\nBram Teller lives in Porto.",
        f"{LONG} the auditor, Ana\nRoe, who lives in Porto.",
        f"{LONG} the First National\nBank of Tain.",
        f"{LONG} Chief Executive\nOfficer Ana Roe.",
        f"{LONG} those who paid within thirty\n(30) days of the invoice, "
        "or else as is laid down in clause\n(a) above.",
    ],
)
def test_where_sentences_end(text):
    found = [each.text for each in sentences(prose_lines(text.replace("‖", "")))]
    assert found == [" ".join(part.split()) for part in text.split("‖")]


def test_a_sentence_goes_on_over_the_end_of_a_page():
    [found] = sentences(prose_lines(f"{LONG} all of the\n\n- 2 -\n\nwholly-\nowned firms."))
    assert found.texts[-4:] == ["the", "wholly-owned", "firms", "."]


@pytest.mark.parametrize("number", ["(a)", "iv)", "(2)", "1.1", "2.3.1.", "Section 4.2", "1.1 (b)"])
def test_a_clause_is_read_without_its_number(number):
    text = f"They agree:\n{number} Ana Roe lives in Cork. {number} Lev Marsh does not."
    found = [each.text for each in sentences(prose_lines(text))]
    assert found == ["They agree:", "Ana Roe lives in Cork.", "Lev Marsh does not."]


@pytest.mark.parametrize("name", ["8x8, Inc.", "e.l.m. Beauty, Inc.", "1-800-ROPES.COM, Inc."])
def test_a_learnt_name_is_whole_however_it_is_spelt(name):
    text = f"They wrote about {name} and waited."
    chunker = Chunker(text, Calendar(None, UTC), (), frozenset())
    chunker.learn(name.upper().replace(",", ""))
    [sentence] = sentences(prose_lines(text))
    assert [unit.text for unit in chunker.units(sentence) if unit.text] == [name]
