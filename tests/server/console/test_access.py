"""Who gets what from the console: strangers, other sites, each role, and other tenants."""

import json
from types import SimpleNamespace
from urllib.parse import unquote, urlsplit

import jwt
import pytest
from cryptography.hazmat.primitives.asymmetric import ec

import claimledger
from claimledger.server import IdentityProvider
from claimledger.server.console.routes import PAGES
from support import loopback
from support.console import Page, User, define, plant
from support.servers import bearing, serving

HOSTILE = """Anamark<script>x</script><img src=x onerror=x>"'{{7}}&lt;"""


@pytest.fixture(scope="module")
def world(served):
    """Two scopes and another ledger, with every page and form of the first scope's."""
    for name, scopes in {
        "bank": {"ana": HOSTILE, "bo": "Bomark"},
        "east": {"ana": "Emark"},
    }.items():
        with claimledger.open(served.db, name) as ledger:
            define(ledger)
            for scope, mark in scopes.items():
                plant(ledger.within(scope).acting_as(f"{mark} agent"), mark)

    def user(role, scope="ana", ledger="bank", name="someone"):
        terms = {"ledgers": [ledger], "scopes": [scope] if scope else []}
        return User(served, served.token(role, name, **terms))

    ana = user("reviewer", name=HOSTILE)
    pages = ana.crawl("/?ledger=bank&scope=ana")
    terms = next(it for it in ana.get("/documents", prefix=f"{HOSTILE} terms").links if "id=" in it)
    pages |= {it: ana.get(it) for it in [terms, ana.get(terms).link("/compare"), "/sign-out"]}
    forms = [(page, name) for page in pages.values() for name in page.forms]
    with claimledger.open(served.db, "bank") as ledger:
        yield SimpleNamespace(user=user, ana=ana, pages=pages, forms=forms, ledger=ledger)


def written_since(ledger, position):
    entries = ledger.as_of().log(limit=ledger.position - position + 1)
    # An actor's first receipt defines their name.
    return [it.kind for it in entries[1:] if it.kind != "receipt" and not is_name(it)]


def is_name(entry):
    return entry.body.get("defines") == "actor"


def filled(page):
    """What would make any form go through."""
    typed = dict.fromkeys(("reason", "text", "value", "assignee", "subject", "predicate"), "new")
    return typed | {"choice": (page.choices or [""])[0]}


def test_the_links_reach_every_page_and_every_form(world):
    assert {urlsplit(it).path for it in world.pages} == PAGES.keys()
    assert {it: page.status for it, page in world.pages.items() if page.status != 200} == {}
    assert {name.partition("-")[0] for _, name in world.forms} == set(
        "rule approve dismiss contest state judge note assign revoke correct retract upload".split()
    )


def test_users_text_stays_text_under_a_strict_policy(world):
    shown = {it: page for it, page in world.pages.items() if page.elements}
    for address, page in shown.items():
        tags = [tag for tag, _ in page.elements]
        assert (tags.count("script"), tags.count("img")) == (1, 0), address
        named = {name for _, given in page.elements for name in given}
        assert not any(it == "style" or it.startswith("on") for it in named), address
        assert all(it.startswith("/") and not it.startswith("//") for it in page.links)
        policy = page.reply.headers["content-security-policy"]
        assert "unsafe" not in policy
        for rule in ("default-src 'none'", "form-action 'self'", "frame-ancestors 'none'"):
            assert rule in policy
    without = {urlsplit(it).path for it, page in shown.items() if HOSTILE not in page.words}
    assert without <= {"/", "/place", "/sign-out"}


def test_marks_that_reorder_text_are_spelt_out(desk):
    flip = "\u202e"
    desk.ledger.define("chief")
    desk.ledger.ingest(f"So {flip}Ada{flip} leads.", "filing", title=f"A {flip}title")
    desk.ledger.claim("K", "chief", "Ada", source="filing", quote=f"{flip}Ada")
    desk.ledger.claim("K", "chief", f"B{flip}en", source="press")
    desk.ledger.claim(f"A{flip}cme", "chief", f"C{flip}y", source="press")
    noted = desk.mia.send(desk.mia.first(), "note", text=f"a {flip}note")
    assert "a ⟨U+202E⟩note" in noted.words
    pages = [*desk.mia.crawl().values(), desk.mia.get("/search", q=f"leads {flip}")]
    assert not any(flip in page.reply.text for page in pages)
    given = (it for page in pages for _, it in page.elements)
    sent = [unquote(it.get(name) or "") for it in given for name in ("value", "href", "action")]
    assert f"leads {flip}" in sent
    assert not any("⟨U+" in it for it in sent)


def test_a_stranger_gets_only_the_way_in(served, world):
    position = world.ledger.position
    for address in [*world.pages, "/no/such/page", "/static/report.css"]:
        reply = served.http.get(address)
        assert (reply.status_code, reply.content) == (303, b"")
        assert urlsplit(reply.headers["location"]).path == "/sign-in"
    for path in [*PAGES, "/no/such/page"]:
        for method, headers in [("POST", {}), ("PUT", {}), ("GET", bearing("clt_made.up"))]:
            reply = served.http.request(method, path, headers=headers)
            assert (reply.status_code, "Paste the token" in reply.text) == (401, True)
            assert ("Your form was not logged" in reply.text) == (method == "POST")
    assert world.ledger.position == position


@pytest.mark.parametrize("terms", [{"scope": "bo"}, {"ledger": "east"}], ids=["scope", "ledger"])
def test_nothing_crosses_to_another_tenant(world, terms):
    """Neither at the owner's addresses, nor with the owner's ids in the tenant's own place."""
    other, position = world.user("admin", **terms), world.ledger.position
    for address in world.pages:
        if "ledger=bank&scope=ana" in address and "/place" not in address:
            assert other.get(address).status == 403
        own = address.replace("ledger=bank&scope=ana", "")
        # A page may repeat what its address gave it.
        if "Anamark" in own:
            assert f"{HOSTILE} agent" not in other.get(own).words
        else:
            assert "Anamark" not in other.get(own).reply.text, address
    for page, name in world.forms:
        assert other.send(page, name, proof=other.proof, **filled(page)).status == 403
    assert written_since(world.ledger, position) == []
    assert not any(
        "Bomark" in it.reply.text or "Emark" in it.reply.text for it in world.pages.values()
    )


@pytest.mark.parametrize("role", ["reader", "writer", "auditor"])
def test_a_role_is_neither_offered_nor_allowed_what_it_lacks(world, role):
    user, position = world.user(role), world.ledger.position
    allowed = {"upload", "state"} if role == "writer" else set()
    for address in world.pages:
        page = user.get(address)
        is_inquiry = urlsplit(address).path in ("/receipt", "/file")
        assert page.status == (403 if is_inquiry and role != "auditor" else 200), address
        assert page.forms.keys() <= allowed
        assert role == "auditor" or not any(
            it.startswith(("/receipt", "/file")) for it in page.links
        )
    for page, name in world.forms:
        if name not in allowed:
            assert user.send(page, name, proof=user.proof, **filled(page)).status == 403, name
    assert written_since(world.ledger, position) == []


def test_another_site_can_send_no_form(served, world):
    position = world.ledger.position
    leaving = SimpleNamespace(forms={"out": ("/sign-out", {"proof": world.ana.proof})}, choices=[])
    for page, name in [*{it[1]: it for it in world.forms}.values(), (leaving, "out")]:
        for headers in (
            {"Sec-Fetch-Site": "cross-site"},
            {"Sec-Fetch-Site": "same-site", "Origin": served.url},
            {"Origin": "http://elsewhere.example"},
            {"Origin": "null"},
        ):
            assert world.ana.send(page, name, headers, **filled(page)).status == 403
        assert world.ana.send(page, name, proof="é", **filled(page)).status == 403
    assert written_since(world.ledger, position) == []
    token = {"token": served.token("reader")}
    reply = served.http.post("/sign-in", data=token, headers={"Sec-Fetch-Site": "cross-site"})
    assert (reply.status_code, "set-cookie" in reply.headers) == (403, False)


def test_browsing_neither_counts_as_reliance_nor_joins_a_case(world):
    ana = world.ledger.within("ana").as_of()
    assert [it.receipts for it in ana.queue(kind="conflict")] == [2]  # the case's own
    assert len(ana.receipts(case=f"{HOSTILE} loan")) == 2
    world.ledger.within("ana").retract(source=f"{HOSTILE} press", reason="wrong")
    assert not any(it.actor == HOSTILE for it in world.ledger.as_of().impact())


def test_a_scoped_reviewer_gets_each_receipts_report_in_place_of_the_file(world):
    case = world.ana.get("/case", reference=f"{HOSTILE} loan")
    assert "cannot be made within a scope" in case.words
    assert world.ana.get(case.link("/file")).reply.text.startswith("<!doctype html>")
    assert world.ana.get("/file", reference=f"{HOSTILE} loan").status == 403


def test_an_auditor_gets_a_bundle_that_verifies(served, world, tmp_path):
    asked = {"reference": f"{HOSTILE} loan", "bundle": 1}
    sent = world.user("auditor", scope=None).get("/file", **asked).reply
    assert sent.headers["content-disposition"].startswith('attachment; filename="case-Anamark-scr')
    (tmp_path / "case.json").write_bytes(sent.content)
    with open(served.db.replace("a.db", "audit.key.pub")) as key:  # noqa: PTH123
        assert claimledger.verify_bundle(tmp_path / "case.json", key=key.read()).position
    assert world.user("reviewer", scope=None).get("/file", **asked).status == 403


def test_the_cookie_is_guarded_and_revoking_its_token_ends_it(served):
    token = claimledger.add_token(served.db, "leaver", role="reader")
    signed = served.http.post("/sign-in?next=/cases", data={"token": f" {token.secret}\n"})
    assert signed.headers["location"] == "/cases"
    assert "HttpOnly; Path=/; SameSite=strict" in signed.headers["set-cookie"]
    assert served.http.get("/cases").status_code == 200
    claimledger.revoke_token(served.db, token.id)
    page = Page(served.http.get("/cases", follow_redirects=True))
    assert (page.status, "That token is revoked" in page.words) == (401, True)
    served.http.cookies.clear()


def test_a_jwt_signs_in_with_the_role_and_the_scope_of_its_claims(tmp_path):
    key = ec.generate_private_key(ec.SECP256R1())
    public = jwt.algorithms.ECAlgorithm.to_jwk(key.public_key(), as_dict=True) | {"kid": "ours"}
    keys = loopback.Reply(200, json.dumps({"keys": [public]}).encode(), "application/json")
    claims = {"iss": "id", "aud": "us", "exp": 2**33, "sub": "dana", "roles": "auditor"}
    token = jwt.encode(claims | {"scopes": "fraud"}, key, "ES256", {"kid": "ours"})
    with (
        loopback.serving(lambda _: keys) as url,
        serving(tmp_path / "a.db", provider=IdentityProvider(url, "id", "us")) as served,
    ):
        page = Page(served.http.post("/sign-in", data={"token": token}, follow_redirects=True))
    assert all(it in page.words for it in ("dana auditor", "Scope fraud"))


def test_over_https_the_cookie_is_locked_to_the_host(served):
    headers = {"Origin": "https://ledger.example", "Sec-Fetch-Site": "same-origin"}
    token = served.token("reader")
    kept = served.http.post("/sign-in", data={"token": token}, headers=headers).headers[
        "set-cookie"
    ]
    served.http.cookies.clear()
    assert kept.startswith(f"__Host-claimledger={token};")
    assert kept.endswith("; Secure")
    assert served.http.get("/", headers={"Cookie": kept.partition(";")[0]}).status_code == 200


@pytest.mark.parametrize("wanted", ["//x.example", "https://x.example", "/\\x.example", "/v1/x"])
def test_signing_in_leads_to_no_other_site(served, wanted):
    sent = {"params": {"next": wanted}, "data": {"token": served.token("reader")}}
    assert served.http.post("/sign-in", **sent).headers["location"] == "/"
    served.http.cookies.clear()


def test_what_cannot_be_a_token_is_refused_and_not_repeated(served):
    for token, status in [("", 401), ("clt_wrong.é", 401), ("x" * 5000, 401), ("x" * 50_000, 413)]:
        reply = served.http.post("/sign-in", data={"token": token})
        assert (reply.status_code, "set-cookie" in reply.headers) == (status, False)
        assert not token or token not in reply.text


def test_someone_with_several_places_chooses_and_links_keep_the_choice(served, world):
    terms = {"ledgers": ["bank", "east"], "scopes": ["a*"]}
    user = User(served, served.token("reviewer", "roamer", **terms))
    for asked in ({}, {"ledger": "east"}):
        page = user.get("/documents", **asked)
        assert (page.status, "Where to work" in page.words) == (200, True)
    page = user.get("/documents", ledger="east", scope="ana", valid_at="2025-03-01")
    assert "Emark" in page.words
    assert all("ledger=east&scope=ana" in it for it in page.links)
    assert "valid_at=2025-03-01" in page.link("/document")
    assert user.get("/", ledger="bank", scope="bo").status == 403


def test_a_mistyped_address_gets_a_page_that_says_what_is_wrong(world):
    for wrong in ("", "9" * 15, "\0", "#²"):
        for path, its in PAGES.items():
            page = world.ana.get(path, **dict.fromkeys(its.parameters.split() or ["self"], wrong))
            assert page.status in (200, 403, 404, 422), (path, wrong, page.words)
        for name in ("known_at", "valid_at", "also"):
            assert world.ana.get("/", **{name: wrong}).status in (200, 403, 422), (name, wrong)
    future = world.ana.get("/", known_at="2999-01-01").words
    assert ("is in the future" in future, "as it was known" in future) == (True, False)
    assert "write #41" in world.ana.get("/", known_at="41").words
    spaced = world.user("reader", scope=None).get("/", scope="ana ")
    assert (spaced.status, spaced.lookups["/"]["scope"]) == (422, "ana ")
    for path, asked in [
        ("/receipt", {"id": 1}),
        ("/", {"subject": "Nobody"}),
        ("/claim", {"id": "f" * 32}),
    ]:
        assert "`" not in world.ana.get(path, **asked).words
    assert world.ana.get("/no/such/page").status == 404
