"""A request emits a span, a duration and one line, with its route and none of its text."""

import mcp.shared._otel

from support.servers import bearing, serving
from support.telemetry import collecting

MARK = "Zqxmark"
TRACE, PARENT = "0af7651916cd43dd8448eb211c80319c", "b7ad6b7169203331"
HOME = {"subject": MARK, "predicate": "residence"}


def test_requests_are_told_of_by_their_routes(tmp_path, caplog, monkeypatch):
    with collecting(caplog) as emitted:
        # The SDK took its tracer when it was imported.
        monkeypatch.setattr(mcp.shared._otel, "_tracer", emitted.tracers.get_tracer("mcp"))
        with serving(tmp_path / "a.db") as served:
            token = served.token("writer", MARK, scopes=[MARK])
            headers = bearing(token) | {"traceparent": f"00-{TRACE}-{PARENT}-01"}
            path = "/v1/ledgers/default/get"
            got = served.http.post(path, json=HOME, headers=headers).json()
            served.post(token, f"get?q={MARK}", **HOME)
            refused = served.post(token, "require", **HOME).json()
            served.post(token, MARK)
            served.post(MARK, "get", ledger=MARK)
            served.http.request("PURGE", f"/{MARK}")
            replies = [
                served.http.post(
                    f"/mcp?reference={MARK}",
                    headers=bearing(token) | {"Accept": "application/json"},
                    json={"jsonrpc": "2.0", "id": 1, "method": method, "params": params},
                ).json()
                for method, params in (
                    ("tools/call", {"name": "get", "arguments": HOME}),
                    ("tools/call", {"name": "get", "arguments": HOME | {"known_at": MARK}}),
                    ("tools/call", {"name": MARK}),
                    ("resources/read", {"uri": f"file:///{MARK}"}),
                    (MARK, {}),
                )
            ]
        lines = [it.getMessage() for it in emitted.records if it.name.endswith(".access")]
        by_mcp = replies[0]["result"]["structuredContent"]["receipt"]
        for start, receipt in (
            ("POST /v1/ledgers/{ledger}/get 200", got["receipt"]),
            ("POST /v1/ledgers/{ledger}/require 409", refused["receipt"]),
            ("POST /mcp 200", by_mcp),
        ):
            assert any(it.startswith(start) and f" receipt={receipt} " in it for it in lines), lines
        assert sorted(it.split()[2] for it in lines) == ["200"] * 6 + "401 404 404 409 422".split()
        call, request = (it for it in emitted.spans if it.context.trace_id == int(TRACE, 16))
        assert (call.name, request.name) == ("claimledger.get", "POST /v1/ledgers/{ledger}/get")
        assert (call.parent.span_id, request.parent.span_id) == (
            request.context.span_id,
            int(PARENT, 16),
        )
        assert "tools/call get" in [it.name for it in emitted.spans]
        assert sum(it.count for it in emitted.points("http.server.request.duration")) == 11
        assert MARK not in emitted.text()
        assert token not in emitted.text()
