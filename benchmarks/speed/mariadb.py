"""MariaDB's bitemporal table, in a throwaway server that listens only on a private socket.

The peer gets every advantage: its rows are already in the server when the clock starts, a stored
procedure applies them with no round trip, and all of the table fits in its buffer pool. Halfway
through, some are sent by a client instead, one call each, as an application would send them.
"""

import getpass
import os
import shutil
import subprocess
import tempfile
import time
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from workload import TODAY, Spent, timed

_SENT = 20_000

_SCHEMA = """
CREATE DATABASE peer; USE peer;
CREATE TABLE given (
    n INT AUTO_INCREMENT PRIMARY KEY, s VARCHAR(60), p VARCHAR(20), v VARCHAR(60), t DATE
);
CREATE TABLE facts (
    subject VARCHAR(60), predicate VARCHAR(20), value VARCHAR(60), valid_from DATE, valid_to DATE,
    PERIOD FOR valid (valid_from, valid_to), KEY (subject, predicate, valid_from)
) WITH SYSTEM VERSIONING;
DELIMITER //
CREATE PROCEDURE claim(s VARCHAR(60), p VARCHAR(20), v VARCHAR(60), t DATE) BEGIN
    -- The new value takes the rest of the period in which it starts, or else comes first.
    UPDATE facts FOR PORTION OF valid FROM t TO '9999-12-31' SET value = v
    WHERE subject = s AND predicate = p AND valid_from <= t;
    IF ROW_COUNT() = 0 THEN
        INSERT INTO facts SELECT s, p, v, t, coalesce(min(valid_from), '9999-12-31') AS next
        FROM facts WHERE subject = s AND predicate = p HAVING next > t;
    END IF;
END//
CREATE PROCEDURE claim_many(after INT, upto INT) BEGIN
    START TRANSACTION;
    FOR one IN (SELECT * FROM given WHERE after < n AND n <= upto ORDER BY n) DO
        CALL claim(one.s, one.p, one.v, one.t);
    END FOR;
    COMMIT;
END//
"""


def _program(name):
    return shutil.which(name, path=f"{os.environ.get('PATH', '')}{os.pathsep}/usr/sbin")


def is_installed():
    return all(map(_program, ("mariadbd", "mariadb", "mariadb-install-db")))


@contextmanager
def _server(folder):
    own = ["--no-defaults", f"--datadir={folder}/data", f"--user={getpass.getuser()}"]
    subprocess.run([_program("mariadb-install-db"), *own], check=True, capture_output=True)
    socket = Path(folder, "socket")
    options = ["--skip-networking", "--skip-grant-tables", "--innodb-buffer-pool-size=1G"]
    command = [_program("mariadbd"), *own, f"--socket={socket}", *options]
    client = [_program("mariadb"), "--no-defaults", f"--socket={socket}", "--skip-column-names"]

    def sql(script):
        done = subprocess.run(client, input=script, capture_output=True, text=True)
        if done.returncode:
            raise RuntimeError(done.stderr)
        return done.stdout

    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as server:
        try:
            while not socket.exists():
                if server.poll() is not None:
                    raise RuntimeError("MariaDB did not start")
                time.sleep(0.1)
            yield sql, server.pid
        finally:
            server.terminate()


def _cpu_of(pid):
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def load(claims, asked, parent):
    """The time a claim in the server and from a client, and today's value of each slot `asked`."""
    middle, sent = len(claims) // 2, min(_SENT, len(claims) // 10)
    with tempfile.TemporaryDirectory(dir=parent) as folder, _server(folder) as (sql, pid):
        sql(_SCHEMA)
        batches = (claims[n : n + 5000] for n in range(0, len(claims), 5000))
        given = "INSERT INTO peer.given (s, p, v, t) VALUES {};"
        sql("".join(given.format(",".join(map(repr, batch))) for batch in batches))

        def run(script):
            before, spent = _cpu_of(pid), timed(partial(sql, script))
            return spent + Spent(cpu=_cpu_of(pid) - before)

        within = run(f"CALL peer.claim_many(0, {middle})")
        calls = "".join(f"CALL peer.claim{claim!r};\n" for claim in claims[middle : middle + sent])
        from_client = run(f"START TRANSACTION; {calls} COMMIT;") / sent
        within += run(f"CALL peer.claim_many({middle + sent}, {len(claims)})")
        held = f"valid_from <= '{TODAY}' AND '{TODAY}' < valid_to"
        query = "SELECT value FROM peer.facts WHERE (subject, predicate) = {!r} AND " + held + ";"
        values = sql("".join(map(query.format, asked))).splitlines()
        return within / (len(claims) - sent), from_client, values
