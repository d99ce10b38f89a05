"""Claims from a tool's JSON result. The cases are model-labelled."""

import json

import pytest

from claimledger import Entity

EMAIL = {"email": "ana@example.com"}
HERS = ["email ana@example.com"]
ANA, TOR = {"name": "Ana Roe"}, {"name": "Tor Aasen", "email": "tor@example.com"}
CASES = [
    (
        "get_customer",
        ANA | EMAIL | {"dateOfBirth": "1984-03-02T00:00:00Z"},
        [*HERS, "date_of_birth 1984-03-02"],
    ),
    ("search", {"results": [TOR, {"first_name": "Ana", "last_name": "Roe"} | EMAIL]}, HERS),
    ("x", {"name": {"first": "Ana", "last": "Roe"}, "contactInfo": EMAIL}, HERS),
    ("x", {"FULL_NAME": "ROE, Ana", "E-Mail": "ana@example.com"}, HERS),
    (
        "getUserProfile",
        {"mobile_phone": "07700 900123", "DOB": "2 March 1984"},
        ["phone 07700 900123", "date_of_birth 1984-03-02"],
    ),
    ("lookup", {"data": {"customer": EMAIL}}, HERS),
    (None, EMAIL | {"date_of_birth": None}, HERS),
    ("crm_lookup", {"content": [{"type": "text", "text": json.dumps({"é": "😀"} | EMAIL)}]}, HERS),
    (
        "x",
        ANA
        | {
            "address": {
                "line1": "4 Quay Street",
                "line2": None,
                "city": "Leeds",
                "postcode": "LS1 4AB",
            }
        },
        ["address 4 Quay Street, Leeds, LS1 4AB", "residence Leeds"],
    ),
    (
        "x",
        ANA
        | {
            "phones": [
                {"type": "mobile", "number": "+44 7700 900123"},
                {"type": "emergency", "number": "07700 900999"},
            ]
        },
        ["phone +44 7700 900123"],
    ),
    (
        "x",
        ANA
        | {
            "employer": {"name": "Tarn Ltd", "phone": "0113 496 0000"},
            "jobTitle": "Nurse",
            "title": "Ms",
            "role": "admin",
        },
        ["employer Tarn Ltd", "job_title Nurse"],
    ),
    (
        "x",
        ANA
        | {
            "account": {
                "status": "FROZEN",
                "iban": "DE89370400440532013000",
                "balance": 12.5,
                "currency": "eur",
            }
        },
        ["account_status frozen", "iban DE89370400440532013000", "balance EUR 12.5"],
    ),
    (
        "x",
        ANA | {"isPep": False, "customerId": "C-1042"},
        ["not politically_exposed PEP", "customer_id C-1042"],
    ),
    ("x", ANA | {"spouse": TOR, "emergencyContact": TOR, "contact": TOR}, ["spouse Tor Aasen"]),
    (
        "get_order",
        {
            "orderId": 7,
            "customerName": "Ana Roe",
            "customerEmail": "ana@example.com",
            "phone": "0800 123 4567",
        },
        HERS,
    ),
    ("get_customer", {"data": {"customer": ANA | EMAIL}}, HERS),
    (
        "x",
        ANA | {"employment": {"employer": "Tarn Ltd", "phone": "0113 496 0000"}},
        ["employer Tarn Ltd"],
    ),
    (
        "get_account",
        {"name": "Current account", "bank": "Tarn", "phone": "0113 496 0000", "balance": 5},
        ["balance 5"],
    ),
    (
        "get_customer",
        {"address": {"type": "shipping", "street": "1 High Street", "city": "York"}},
        [],
    ),
    ("get_customer", {"data": TOR}, []),
    ("get_contact_details", EMAIL, HERS),
    ("x", ANA | {"account": {"ref": "AC-99013"}}, ["account_reference AC-99013"]),
    ("get_account", {"company": "Tarn Ltd", "email": "ap@tarn.example"}, []),
    ("lookup", {"nombre": "Tor Aasen", "dob": "1980-01-01"}, []),
    ("get_customer", {"email": "tor.aasen@example.com"}, []),
    ("get_member", {"relation": "spouse", "dob": "1980-01-01"}, []),
    ("get_customer", TOR, []),
    ("get_customer", {"name": "Tor Roe"} | EMAIL, []),
    ("get_customer", {"name": "Ana Lund"} | EMAIL, []),
    ("get_customer", TOR | {"contact": {"phone": "07700 900123"}, "spouse": ANA}, []),
    ("get_customer", {"error": "not found"} | EMAIL, []),
    ("get_customer", [EMAIL, {"email": "tor@example.com"}], []),
    ("search", [ANA | EMAIL, ANA | {"email": "other@example.com"}], []),
    ("get_account", {"holder": TOR, "iban": "DE89370400440532013000"}, []),
    ("get_branch", {"phone": "0113 496 0000", "address": "1 High Street, Leeds"}, []),
    ("get_weather", {"city": "Leeds", "temp": 12}, []),
    ("get_customer_support", EMAIL, []),
    ("get_payee", {"iban": "DE89370400440532013000", "customer_id": "C-1"}, []),
    (None, {"phone": "0113 496 0000"}, []),
    (
        "x",
        ANA
        | {
            "branch": {"phone": "0113 496 0000"},
            "previousAddress": "1 High Street",
            "managerEmail": "m@example.com",
        },
        [],
    ),
    (
        "x",
        ANA
        | {
            "email": "a***@example.com",
            "phone": "N/A",
            "employer": "",
            "dob": "0001-01-01",
            "address": {"line1": "unknown"},
            "jobTitle": None,
            "nationality": "-",
        },
        [],
    ),
    (
        "x",
        ANA | {"dob": "03/04/1984", "email": 7, "iban": "DE00", "employer": 17, "phone": True},
        [],
    ),
    ("x", {"request": ANA | EMAIL}, []),
]


def remembered(ledger, messages, user="Ana Roe", **details):
    said = ledger.remember(messages, user=user, **details)
    return [f"{'not ' * it.negated}{it.predicate} {it.value}" for it in said.claims]


def result(tool, content):
    return {"role": "tool", "name": tool, "content": json.dumps(content)}


def test_only_the_users_own_record_is_read(ledger):
    found = [remembered(ledger, result(*case[:2]), thread=str(n)) for n, case in enumerate(CASES)]
    assert [(case, it) for case, it in zip(CASES, found, strict=True) if it != case[2]] == []
    ledger.verify()


def test_a_claim_cites_its_path_and_its_characters(ledger):
    text = json.dumps(
        {
            "customer": {
                "name": "Ana Roe",
                "emails": ["ana@example.com"],
                "dateOfBirth": "1984-03-02",
            }
        },
        indent=1,
    )
    said = ledger.remember({"role": "tool", "content": text}, user=Entity("Ana Roe", "c1"))
    cited = [claim.citation for claim in said.claims]
    assert [(it.row, it.column, it.quote) for it in cited] == [
        (5, "$.customer.emails[0]", '"ana@example.com"'),
        (7, "$.customer.dateOfBirth", '"dateOfBirth": "1984-03-02"'),
    ]
    assert all(text[it.start : it.end] == it.quote for it in cited)
    assert {(it.subject_id, it.origin) for it in said.claims} == {("c1", "tool")}
    assert ledger.reextract().retracted == 0


TEXT = json.dumps(ANA | EMAIL)


@pytest.mark.parametrize(
    "message",
    [
        {"role": "tool", "tool_call_id": "1", "content": ANA | EMAIL},
        {"role": "tool", "content": f"Found:\n```json\n{TEXT}\n```"},
        {"type": "function_call_output", "call_id": "1", "output": TEXT},
        {
            "role": "user",
            "content": [{"type": "tool_result", "content": [{"type": "text", "text": TEXT}]}],
        },
        {
            "role": "user",
            "parts": [{"function_response": {"name": "f", "response": {"result": ANA | EMAIL}}}],
        },
        {
            "role": "user",
            "content": [{"toolResult": {"toolUseId": "1", "content": [{"json": ANA | EMAIL}]}}],
        },
        {
            "kind": "request",
            "parts": [{"part_kind": "tool-return", "tool_name": "f", "content": ANA | EMAIL}],
        },
    ],
)
def test_any_providers_shape(ledger, message):
    assert remembered(ledger, [message]) == HERS


@pytest.mark.parametrize(("sought", "expected"), [("Ana Roe", HERS), ("Tor Aasen", [])])
def test_a_call_that_looks_for_another_name(ledger, sought, expected):
    call = {
        "id": "1",
        "function": {"name": "get_customer", "arguments": json.dumps({"name": sought})},
    }
    answer = {"role": "tool", "tool_call_id": "1", "content": json.dumps(EMAIL)}
    assert remembered(ledger, [{"role": "assistant", "tool_calls": [call]}, answer]) == expected


@pytest.mark.parametrize(
    "text", [TEXT[:-1], "[" * 5000, '{"name": "Ana Roe", "employer": "\\ud800"}']
)
def test_broken_json_gives_nothing_and_loses_no_turn(ledger, text):
    said = ledger.remember({"role": "tool", "content": text}, user="Ana Roe")
    assert (len(said.sources), said.claims) == (1, ())


def test_one_tool_is_one_voice_in_every_thread(ledger):
    ledger.define("balance", sampled=True)
    for day, tool in enumerate(["get_account", "get_account", "crm_lookup"], 1):
        remembered(ledger, result(tool, {"balance": day}), thread=str(day), time=f"2025-01-0{day}")
    assert [it.value for it in ledger.as_of().get("Ana Roe", "balance").values] == ["2", "3"]


@pytest.mark.parametrize(
    ("user", "tool", "content", "expected"),
    [
        (None, "get_profile", ANA | EMAIL | {"contact": TOR}, HERS),
        (None, "search_people", TOR, []),
        ("u-17", "search", [TOR | {"id": "u-18"}, ANA | EMAIL | {"id": "u-17"}], HERS),
        ("u-17", "get_customer", TOR, []),
        (Entity("Ana Roe", "C-1"), "get_customer", {"customer_id": "C-2"} | EMAIL, []),
    ],
)
def test_a_user_who_is_known_by_an_id_or_not_at_all(ledger, user, tool, content, expected):
    assert remembered(ledger, result(tool, content), user) == expected


def test_erasing_the_user_takes_results_that_gave_no_claim(ledger):
    remembered(ledger, [result("get_weather", {"city": "Leeds"}), result("get_profile", EMAIL)])
    assert len(ledger.erase(entity="Ana Roe", reason="asked").sources) == 2
    ledger.verify()


def test_a_result_leaves_a_callers_own_predicate_alone(ledger):
    ledger.define("plan")
    ledger.claim("Ana Roe", "plan", "Retire early", source="adviser")
    assert remembered(ledger, result("get_account", {"plan": "Gold"})) == ["plan Gold"]
    assert [it.value for it in ledger.as_of().get("Ana Roe", "plan").values] == ["Retire early"]


@pytest.mark.parametrize(
    ("record", "expected"),
    [
        (
            {"patient_id": "PT-8", "allergies": ["latex"], "gp": "Dr Lind"},
            {("patient_id", "PT-8"), ("allergy", "latex"), ("gp", "Dr Lind")},
        ),
        (
            {"employee": {"id": "E-4"}, "manager": {"name": "Lev Marsh", "job_title": "Director"}},
            {("employee_id", "E-4"), ("manager", "Lev Marsh")},
        ),
        (
            {"policyholder": "Ana Roe", "policy_no": "MT-77", "cover": "third party"},
            {("policy_number", "MT-77"), ("cover", "third party")},
        ),
    ],
)
def test_a_patients_an_employees_and_a_policyholders_record(memory, record, expected):
    write = memory.remember({"role": "tool", "content": json.dumps(record)}, user="Ana Roe")
    assert {(claim.predicate, claim.value) for claim in write.claims} == expected


PRIYA = {"name": "Priya Venn", "plan": "Gold"}
TAKEN = ["name Priya Venn", "plan Gold"]


@pytest.mark.parametrize(
    ("user", "words", "content", "expected"),
    [
        ("Ana Roe", "Can you look me up?", {"customer": PRIYA}, TAKEN),
        ("u-17", "which plan am i on", {"data": {"member": PRIYA}}, TAKEN),
        ("kestrel", "whats on my policy", {"policyholder": "Priya Venn", "plan": "Gold"}, TAKEN),
        ("Ana Roe", "Show my account", {"customer": PRIYA | ANA}, ["plan Gold"]),
        ("Ana Roe", "Look up the next customer", {"customer": PRIYA}, []),
        ("Ana Roe", "Is my mum on my account?", {"customer": PRIYA}, []),
        ("Ana Roe", "Is Sarah on my account?", {"customer": PRIYA}, []),
        ("Ana Roe", "Who else is on my policy?", {"member": PRIYA}, []),
        ("Ana Roe", "Can you look me up?", {"customers": [PRIYA, TOR]}, []),
        ("Ana Roe", "Can you look me up?", {"customer": PRIYA, "member": TOR}, []),
        ("Ana Roe", "Show my account", {"agent": PRIYA}, []),
        ("Ana Roe", "Show my account", {"contact": "Priya Venn", "plan": "Gold"}, []),
        ("Ana Roe", "Show my plan", {"name": "Gold Plus", "plan": "Gold"}, []),
        ("Ana Roe", "Show my plan", {"account": {"name": "Gold Plus", "balance": 5}}, []),
        ("Ana Roe", "Show my account", {"customer": {"name": "Tarn Ltd", "plan": "Gold"}}, []),
        ("Ana Roe", "whats on my policy", {"policyholder": "Tor Roe", "plan": "Gold"}, []),
        ("Ana Roe", "whats on my policy", {"member": PRIYA | {"relation": "spouse"}}, []),
        ("u-17", "Can you look me up?", {"customer": PRIYA | {"user_id": "u-18"}}, []),
    ],
)
def test_a_record_in_another_name_is_the_users_only_if_asked_for_as_such(
    memory, user, words, content, expected
):
    remembered(memory, words, user)
    assert remembered(memory, result(None, content), user) == expected
    assert memory.reextract().retracted == 0


def test_a_managers_name_is_read_and_an_id_is_not(memory):
    for number, (manager, expected) in enumerate([("Lev Marsh", ["manager Lev Marsh"]), (17, [])]):
        content = ANA | {"manager": manager}
        assert remembered(memory, result("x", content), thread=str(number)) == expected
