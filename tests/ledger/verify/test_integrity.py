"""The guards, `verify` and `rebuild`. Each tampering asserts its own reason."""

from contextlib import nullcontext

import pytest
from sqlalchemy import event
from sqlalchemy.exc import DBAPIError

import claimledger
from claimledger import VerificationError
from claimledger.ledger.db.schema import APPEND_ONLY, DERIVED
from claimledger.ledger.textindex import BLOCK
from support import verifier
from support.embedder import SubjectEmbedder
from support.sql import engine_for, is_postgres, prompt, unguarded


@pytest.fixture
def filled(ledger):
    """Entry 3 is a source and 5 its claim."""
    ledger.ingest("Ana Roe lives in Cork.", "note")
    rows = [{"subject": f"S{n}", "predicate": "p", "value": "v"} for n in range(40)]
    ledger.retract(ledger.claim_many(rows, source="bulk", trust=60).claims[0].id, reason="wrong")
    return ledger


@pytest.mark.parametrize(
    "table", ["claimledger_entries", "claimledger_parts", "claimledger_ledgers"]
)
def test_the_database_refuses_to_change_the_log(db, filled, table):
    statements = [f"UPDATE {table} SET ledger_id = 9", f"DELETE FROM {table}"]
    if is_postgres(db):
        statements.append(f"TRUNCATE {table} CASCADE")
    else:
        statements.append(f"REPLACE INTO {table} SELECT * FROM {table}")
    with prompt(db) as sql:
        if is_postgres(db) and sql("SHOW is_superuser") == [("on",)]:
            sql("SET session_replication_role = replica")
        for statement in statements:
            with pytest.raises(DBAPIError, match="append-only"):
                sql(statement)
    filled.verify()


@pytest.mark.parametrize(
    ("change", "entry", "reason"),
    [
        (
            "UPDATE claimledger_entries SET body = replace(body, 'Cork', 'Oslo') WHERE number = 5",
            5,
            "body that does not match",
        ),
        (
            "UPDATE claimledger_entries SET body = NULL, salt = NULL WHERE number = 3",
            3,
            "no erasure accounts for it",
        ),
        (
            "UPDATE claimledger_entries SET recorded_at = recorded_at - 1 WHERE number = 7",
            7,
            "does not match its leaf",
        ),
        ("UPDATE claimledger_entries SET actor = 2 WHERE number = 4", 4, "does not match its leaf"),
        (
            "UPDATE claimledger_entries SET leaf = commitment WHERE number = 9",
            9,
            "does not match its leaf",
        ),
        ("DELETE FROM claimledger_entries WHERE number = 20", 20, "is missing"),
        ("DELETE FROM claimledger_entries WHERE number >= 20", 20, "stops inside a write"),
        ("UPDATE claimledger_parts SET text = 'right'", 48, "part that does not match"),
        ("DELETE FROM claimledger_parts", 48, "does not match its leaf"),
    ],
)
def test_verify_names_the_first_bad_entry(db, filled, change, entry, reason):
    with unguarded(db) as sql:
        sql(change)
    for check in (filled.verify, filled.rebuild):
        with pytest.raises(VerificationError, match=f"^entry {entry} .*{reason}") as failure:
            check()
        assert failure.value.entry == entry


@pytest.mark.parametrize(
    ("forgery", "reason"),
    [
        ({"body": ('"span":[0,22]', '"span":[1,22]')}, "quote that is not the source's text"),
        ({"body": ('"source":3', '"source":2')}, "not a source"),
        ({"body": ('{"', '{ "')}, "canonical form"),
        ({"body": ('"value":', '"worth":')}, "not a valid claim"),
        ({"recorded_at": 0}, "dated before"),
        ({"kind": "rumour"}, "does not know"),
    ],
)
def test_redoing_an_entrys_hashes_does_not_make_nonsense_pass(db, filled, forgery, reason):
    with unguarded(db) as sql:
        verifier.forge(sql, 5, forgery)
    with pytest.raises(VerificationError, match=f"^entry 5 .*{reason}"):
        filled.verify()


@pytest.fixture
def everything(ledger):
    """Every table has rows, and every column has a value in one."""
    ledger.ingest("I live in Cork.", "note", speaker="Ana Roe", time="2020-01-01", trust=60)
    ledger.ingest(f"{'tide ' * 100}\n\n" * BLOCK, "enough for a block", retention="kyc")
    ledger.claim("Ana Roe", "residence", "Riga", source="rumour")
    ledger.claim("Ana Roe", "residence", "Oslo", source="call")
    ledger.erase(source="rumour", reason="libel")
    ledger.decide(ledger.as_of().conflicts()[0], "Oslo", reason="seen there")
    ledger.record("wrote", receipts=[ledger.get("Ana Roe", "residence", reference="case").receipt])
    ledger.link("Cork", "Oslo", reason="a mistake")
    ledger.embed(SubjectEmbedder())
    ledger.feedback(ledger.as_of().search("Cork").items[0], True)
    ledger.hold(reason="audit")
    ledger.within("fraud").claim("K", "p", "v", source="s")
    assert ledger.position >= 16  # enough for a stored node
    return ledger


def test_verify_names_each_stale_derived_table_and_rebuild_mends_it(db, everything):
    sound = everything.verify()
    for table in DERIVED:
        with prompt(db) as sql:
            sql(f"DELETE FROM {table.name}")
        with pytest.raises(VerificationError, match=f"{table.name} does not match") as failure:
            everything.verify()
        assert failure.value.table == table.name
        assert everything.rebuild() == sound
    assert everything.verify() == sound


def altered(value, column):
    if value is None:
        return {int: 1, str: "x", bytes: b"x"}[column.type.python_type]
    if isinstance(value, bool):
        return not value
    if isinstance(value, bytes):
        return bytes([value[0] ^ 1]) + value[1:]
    return value + ("x" if isinstance(value, str) else 1000)


def tamperings(table, rows):
    """Each is a name, and the table's rows after it."""
    first, *rest = rows
    for column in table.columns:
        yield column.name, [first | {column.name: altered(first[column.name], column)}, *rest]
    yield "delete", rest
    key = [column for column in table.primary_key if column.name != "ledger_id"]
    if key:
        yield "insert", [*rows, first | {key[-1].name: altered(first[key[-1].name], key[-1])}]
    for index, other in enumerate(rest):
        swapped = [
            a | {c.name: b[c.name] for c in key} for a, b in ((first, other), (other, first))
        ]
        if swapped[0] != other:
            yield "swap", [*swapped, *rest[:index], *rest[index + 1 :]]
            break


@pytest.mark.parametrize("table", [*APPEND_ONLY, *DERIVED], ids=lambda table: table.name)
def test_verify_catches_a_change_to_any_column_and_any_row_deleted_added_or_swapped(
    db, everything, table
):
    with engine_for(db).connect() as connection:
        rows = [
            row._asdict() for row in connection.execute(table.select().order_by(*table.primary_key))
        ]

        def put(content):
            # The guards go back each time, so that it is not their absence that is caught.
            with unguarded(db) if table in APPEND_ONLY else nullcontext():
                connection.execute(table.delete())
                if content:
                    connection.execute(table.insert(), content)
            if table in APPEND_ONLY:
                claimledger.upgrade(db)

        for name, tampered in tamperings(table, rows):
            put(tampered)
            with pytest.raises(VerificationError) as failure:
                everything.verify()
            assert failure.value.entry or failure.value.table, name
        put(rows)
    everything.verify()


# SQLite stores each of these as it is, and a reader may take it for the value that it replaces.
ODD = {bool: "2 * {}", int: "{} % 1000 + 0.5", str: "CAST({} AS BLOB)", bytes: "CAST({} AS TEXT)"}


@pytest.mark.parametrize("db", ["sqlite"], indirect=True)
@pytest.mark.parametrize("table", [*APPEND_ONLY, *DERIVED], ids=lambda table: table.name)
def test_verify_catches_a_value_that_a_reader_would_coerce(db, everything, table):
    with prompt(db) as sql:
        guards = [text for (text,) in sql("SELECT sql FROM sqlite_master WHERE type = 'trigger'")]
        sql(f"CREATE TEMP TABLE kept AS SELECT * FROM {table.name}")
        for changed in list(table.columns)[1:]:
            values = [f'"{column.name}"' for column in table.columns]
            place, kind = table.columns.keys().index(changed.name), changed.type.python_type
            # A flag that is never set has to be set, to be set to 2.
            values[place] = ODD[kind].format(
                "1" if kind is bool else f"coalesce({values[place]}, 1)"
            )
            with unguarded(db):
                sql(f"DELETE FROM {table.name}")
                sql(f"INSERT OR IGNORE INTO {table.name} SELECT {', '.join(values)} FROM kept")
            for guard in guards:
                sql(guard)
            with pytest.raises(VerificationError) as failure:
                everything.verify()
            assert failure.value.table == table.name, changed.name


@pytest.mark.parametrize("ledger_id", [-1, 2, 9])
def test_rows_of_no_ledger_are_caught_and_rebuild_removes_them(db, everything, ledger_id):
    with prompt(db) as sql:
        sql("INSERT INTO claimledger_ledgers VALUES (3, 'later', 'UTC', false)")
        for table in DERIVED if ledger_id == 2 else DERIVED[:1]:
            rest = ", ".join(f'"{name}"' for name in table.columns.keys()[1:])
            copies = f"SELECT {ledger_id}, {rest} FROM {table.name}"
            sql(f"INSERT INTO {table.name} (ledger_id, {rest}) {copies}")
            with pytest.raises(VerificationError, match=f"{table.name} .* not listed"):
                everything.verify()
            assert everything.rebuild().position == everything.position
        everything.verify()
        sql(
            "INSERT INTO claimledger_parts VALUES (:id, 1, 1, :hash, NULL, NULL)",
            id=ledger_id,
            hash=b"x",
        )
    with pytest.raises(VerificationError, match=r"claimledger_parts .* part of the log"):
        everything.verify()


def definition_of_view(db, sql):
    if is_postgres(db):
        return sql("SELECT pg_get_viewdef('claimledger_facts')")[0][0].rstrip(";")
    [(text,)] = sql("SELECT sql FROM sqlite_master WHERE name = 'claimledger_facts'")
    return text.partition(" AS ")[2]


@pytest.mark.parametrize(
    "forged",
    [
        lambda query: None,
        lambda query: f"{query} WHERE r.status <> 'contested'",
        lambda query: query.replace("r.status", "'supported' AS status"),
        lambda query: query.replace("AS subject_id", "AS subject_code"),
    ],
    ids=["dropped", "filtered", "constant", "renamed"],
)
def test_a_changed_view_fails_verify_until_upgrade_puts_it_back(db, filled, forged):
    with prompt(db) as sql:
        query = forged(definition_of_view(db, sql))
        sql("DROP VIEW claimledger_facts")
        if query:
            sql(f"CREATE VIEW claimledger_facts AS {query}".replace(":", "\\:"))
    with pytest.raises(VerificationError, match="view claimledger_facts is missing or altered"):
        filled.verify()
    claimledger.upgrade(db)
    filled.verify()


def test_the_view_passes_though_its_plan_changes_while_it_is_checked(postgres_db):
    with claimledger.open(postgres_db) as ledger:
        settings = iter(["enable_nestloop", "enable_indexscan", "enable_hashjoin"])

        @event.listens_for(ledger._store.database.engine, "before_cursor_execute")
        def upset(connection, cursor, statement, *_):
            if statement.startswith("EXPLAIN") and (setting := next(settings, None)):
                cursor.execute(f"SET LOCAL {setting} = off")

        ledger.verify()
    assert list(settings) == []


def test_a_redefined_column_is_caught_and_mended_as_the_message_says(db, filled):
    with prompt(db) as sql:
        if is_postgres(db):
            sql('ALTER TABLE claimledger_trusts ALTER source TYPE text COLLATE "POSIX"')
        else:
            sql("PRAGMA writable_schema = ON")
            sql(
                "UPDATE sqlite_master SET sql = replace(sql, 'source TEXT', 'source TEXT COLLATE "
                "NOCASE') WHERE name = 'claimledger_trusts'"
            )
            sql("PRAGMA writable_schema = OFF")
        with pytest.raises(VerificationError, match=r"claimledger_trusts has lost or redefined"):
            filled.verify()
        sql("DROP TABLE claimledger_trusts")
    assert filled.rebuild() == filled.verify()


def test_a_table_of_ones_own_does_not_fool_the_guard(postgres_db):
    with claimledger.open(postgres_db) as ledger, prompt(postgres_db) as sql:
        ledger.define("p")
        sql(
            "CREATE TEMP TABLE claimledger_erased AS "
            "SELECT ledger_id, kind, number, 0 AS ordinal FROM claimledger_entries"
        )
        with pytest.raises(DBAPIError, match="append-only"):
            sql("UPDATE claimledger_entries SET body = NULL, salt = NULL")


def test_rebuild_restores_a_dropped_table_and_an_edited_status(db, filled):
    before = filled.as_of(filled.position).search("Cork")
    with prompt(db) as sql:
        sql("UPDATE claimledger_rectangles SET status = 'refuted' WHERE claim = 5")
        sql("DROP TABLE claimledger_postings")
    with pytest.raises(VerificationError, match="claimledger_rectangles"):
        filled.verify()
    filled.rebuild()
    assert filled.as_of(filled.verify().position).search("Cork") == before


def test_a_changed_zone_is_caught(db, filled, open_ledger):
    with unguarded(db) as sql:
        sql("UPDATE claimledger_ledgers SET zone = 'Asia/Tokyo'")
    with pytest.raises(VerificationError, match="claimledger_ledgers"):
        open_ledger("default").verify()


def test_a_missing_guard_fails_verify_until_upgrade_puts_it_back(db, filled):
    with prompt(db) as sql:
        if is_postgres(db):
            sql("ALTER TABLE claimledger_parts DISABLE TRIGGER claimledger_parts_guard")
        else:
            sql("DROP TRIGGER claimledger_parts_no_delete")
    with pytest.raises(VerificationError, match="guard trigger claimledger_parts"):
        filled.verify()
    assert claimledger.upgrade(db) is False
    assert filled.verify().position == filled.position
