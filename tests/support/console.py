"""The console without a browser: someone who follows its links and fills in its forms."""

from html.parser import HTMLParser
from urllib.parse import parse_qsl, urlsplit

from claimledger.server.console.credentials import form_token
from support.servers import bearing


class Page(HTMLParser):
    """A reply, with its `words`, its `links`, its `elements` and, by name, its `forms`.

    `lookups` has the fields of the forms that only lead to an address, by its path.
    """

    def __init__(self, reply):
        super().__init__()
        self.reply, self.status = reply, reply.status_code
        self.links, self.elements, self.forms, self.choices = [], [], {}, []
        self.lookups = {}
        self._words, self._fields, self._area = [], {}, None
        if "attachment" not in reply.headers.get("content-disposition", ""):
            head, _, rest = reply.text.partition("<style>")  # which is slow to parse
            self.feed(head + rest.partition("</style>")[2])
        self.words = " ".join("".join(self._words).split())

    def handle_starttag(self, tag, attrs):
        given = dict(attrs)
        self.elements.append((tag, given))
        if tag == "a" and given.get("href", "#")[0] != "#":
            self.links.append(given["href"].partition("#")[0])
        elif tag == "form":
            self._fields = {}
            if given.get("method") == "post":
                self.forms[given.get("data-form")] = given["action"], self._fields
            else:
                self.lookups[given["action"]] = self._fields
        elif tag == "input" and given.get("type") == "radio":
            self.choices.append(given["value"])
        elif tag == "input" and (given.get("type") != "checkbox" or "checked" in given):
            value = given.get("value", "on")
            # A browser drops the line breaks from a field of one line.
            is_line = "type" not in given
            self._fields[given.get("name", "")] = value.replace("\n", "") if is_line else value
        self._area = given["name"] if tag == "textarea" else None

    def handle_endtag(self, tag):
        self._area = None
        if tag == "form":
            self._fields = {}

    def handle_data(self, data):
        if self._area:
            self._fields[self._area] = data.replace("\n", "\r\n")  # as a browser sends it
        elif self.lasttag != "script":
            self._words.append(data)

    def keyed(self, key):
        """The address to which a key leads."""
        return next(it["href"] for _, it in self.elements if it.get("data-key") == key)

    def link(self, path):
        return next(it for it in self.links if urlsplit(it).path == path)


class User:
    """Someone whose proxy adds their token to each request."""

    def __init__(self, served, token):
        self._http, self._headers = served.http, bearing(token)
        self.proof = form_token(token)

    def get(self, address, /, **query):
        return self._request("GET", address, params=query or None)

    def first(self, **query):
        """The page of the first item in the queue."""
        return self.get(self.get("/", **query).link("/item"))

    def send(self, page, form, /, headers=None, files=None, **typed):
        action, fields = page.forms[form]
        return self._request("POST", action, headers, data=fields | typed, files=files)

    def crawl(self, start="/"):
        """By address, one page of each sort that the links lead to."""
        pages, sorts, waiting = {}, set(), [start]
        while waiting:
            if (sort := _sort_of(address := waiting.pop(0))) not in sorts:
                sorts.add(sort)
                pages[address] = self.get(address)
                waiting += pages[address].links
        return pages

    def _request(self, method, address, headers=None, **sent):
        headers = self._headers | (headers or {})
        try:
            return Page(
                self._http.request(method, address, headers=headers, follow_redirects=True, **sent)
            )
        finally:
            self._http.cookies.clear()


def _sort_of(address):
    parts = urlsplit(address)
    query = dict(parse_qsl(parts.query))
    if parts.path == "/item":
        return parts.path, query["id"]
    return parts.path, query.get("tab") if parts.path == "/" else "q" in query


def plant(ledger, mark):
    """An item of each kind, a ruling, two versions and a case, with the mark in all their words."""
    home = f"{mark} Imara Doyle lives in Leeds."
    said = {"speaker": "Imara Doyle", "title": f"{mark} title"}
    ledger.ingest(home, f"{mark} call", time="2025-01-01", **said)
    ledger.ingest(f"Leeds is behind me now. {mark}", f"{mark} mail", time="2025-06-01", **said)
    terms = "A transfer abroad arrives within {} working days of the customer's instruction. {}"
    ledger.ingest(terms.format(2, mark), f"{mark} terms", time="2025-01-01")
    ledger.ingest(terms.format(2, f"{mark} again"), f"{mark} terms", time="2025-02-01")
    ledger.ingest(terms.format(5, mark), f"{mark} leaflet", time="2025-02-01")
    firm, case = f"{mark} Kelpworks Holdings", f"{mark} loan"
    ledger.ingest(f"Its chief is {mark} Ada.", f"{mark} filing")
    for predicate in ("chief", "payee", "auditor"):
        quoted = {"quote": f"{mark} Ada", "qualifiers": {"as": mark}}
        ledger.claim(firm, predicate, f"{mark} Ada", source=f"{mark} filing", **quoted)
    read = ledger.as_of(reference=case).get(firm, "chief")
    found = ledger.as_of(reference=case).search(f"{mark} transfer abroad")
    ledger.record(f"{mark} lent", receipts=[read.receipt, found.receipt], reference=case)
    for predicate in ("chief", "payee", "auditor"):
        ledger.claim(firm, predicate, f"{mark} Ben", source=f"{mark} press")
    ledger.claim(f"{mark} Kelpworks Holding", "staff", 12, source=f"{mark} press")
    for predicate in ("payee", "auditor"):
        [conflict] = ledger.as_of().conflicts(firm, predicate)
        ledger.decide(conflict, f"{mark} Ada", reason=f"{mark} reason")
    [conflict] = ledger.as_of().conflicts(firm, "chief")
    ledger.note(conflict, f"{mark} note", assign=f"{mark} clerk")


def define(ledger):
    """The predicates that `plant` uses."""
    ledger.define("chief")
    ledger.define("auditor")
    ledger.define("payee", four_eyes=True)
