"""A throwaway PostgreSQL cluster that listens only on a socket in a private folder."""

import os
import shutil
import subprocess
import tempfile
import uuid
from contextlib import contextmanager
from pathlib import Path

import pytest
from sqlalchemy import make_url

from support.faults.children import until
from support.sql import prompt

# PostgreSQL will not run as root.
_USER = "nobody" if os.geteuid() == 0 else None


def find_binaries():
    on_path = shutil.which("initdb")
    packaged = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    found = on_path or (packaged[-1] if packaged else None)
    return found and Path(found).resolve().parent


def needed_binaries():
    if binaries := find_binaries():
        return binaries
    give_up = pytest.fail if os.environ.get("CLAIMLEDGER_REQUIRE_POSTGRES") else pytest.skip
    return give_up("PostgreSQL is not installed")


def needed_pooler():
    # Debian keeps it off an ordinary user's path.
    if found := shutil.which("pgbouncer") or shutil.which("pgbouncer", path="/usr/sbin"):
        return found
    give_up = pytest.fail if os.environ.get("CLAIMLEDGER_REQUIRE_POOLER") else pytest.skip
    return give_up("PgBouncer is not installed")


class Server:
    def __init__(self, binaries, folder, settings):
        self._binaries, self._folder, self._settings = binaries, folder, settings
        self.data = Path(folder, "data")
        self.url = f"postgresql://tester@/postgres?host={folder}"

    def create(self):
        plain = ["-U", "tester", "-A", "trust", "-E", "UTF8", "--locale=C", "--no-sync"]
        # A linguistic collation, where there is one, shows up any reliance on the order of text.
        icu = ["--locale-provider=icu", "--icu-locale=en-US"]
        if not self._run("initdb", *plain, *icu, check=False):
            self._run("initdb", *plain)

    def follow(self, primary):
        streaming = ["--write-recovery-conf", "--checkpoint=fast", "--no-sync"]
        self._run("pg_basebackup", "-h", primary._folder, "-U", "tester", *streaming)

    def start(self):
        settings = {"fsync": "off", "timezone": "Asia/Tokyo", **self._settings}
        options = "".join(f" -c {name}={value}" for name, value in settings.items())
        private = f"-c listen_addresses='' -k {self._folder}"
        self._run("pg_ctl", "-w", "-l", f"{self._folder}/log", "-o", private + options, "start")

    def stop(self, mode="immediate"):
        """An immediate stop is a crash: nothing in the server's memory is written out."""
        self._run("pg_ctl", "-m", mode, "stop", check=False)

    def restart(self):
        self.stop()
        self.start()

    def _run(self, program, *arguments, check=True):
        command = [self._binaries / program, "-D", self.data, *arguments]
        done = subprocess.run(command, user=_USER, cwd=self._folder, capture_output=True, text=True)
        if check and done.returncode:
            raise RuntimeError(f"{program} failed: {done.stdout}{done.stderr}")
        return done.returncode == 0


@contextmanager
def server(binaries, *, following=None, inside="/tmp", **settings):
    """A new cluster, or a streaming replica of another."""
    with tempfile.TemporaryDirectory(prefix="pg-", dir=inside) as folder:
        if _USER:
            shutil.chown(folder, _USER)
        made = Server(binaries, folder, settings)
        if following:
            made.follow(following)
        else:
            made.create()
        made.start()
        try:
            yield made
        finally:
            made.stop()


@contextmanager
def pooler(behind):
    """The URL of a PgBouncer in transaction mode, with too few sessions to go round."""
    program = needed_pooler()
    with tempfile.TemporaryDirectory(prefix="pool-", dir="/tmp") as folder:
        if _USER:
            shutil.chown(folder, _USER)
        Path(folder, "users").write_text('"tester" ""\n')
        Path(folder, "settings").write_text(
            f"[databases]\n* = host={behind._folder}\n[pgbouncer]\npool_mode = transaction\n"
            f"default_pool_size = 3\nserver_round_robin = 1\nunix_socket_dir = {folder}\n"
            f"auth_type = trust\nauth_file = {folder}/users\n"
        )
        with subprocess.Popen([program, "-q", "settings"], user=_USER, cwd=folder) as running:
            try:
                until(Path(folder, ".s.PGSQL.6432").exists)
                yield f"postgresql://tester@/postgres?host={folder}&port=6432"
            finally:
                running.kill()


def dump_schema(url):
    return subprocess.check_output([needed_binaries() / "pg_dump", "--schema-only", url])


@contextmanager
def cluster(binaries):
    with server(binaries) as running:
        yield running.url


@contextmanager
def schema(server):
    """A URL under which the server looks empty."""
    name = f"test_{uuid.uuid4().hex}"
    with prompt(server) as sql:
        sql(f"CREATE SCHEMA {name}")
    url = make_url(server).update_query_dict({"options": f"-csearch_path={name}"})
    try:
        yield url.render_as_string(hide_password=False)
    finally:
        with prompt(server) as sql:
            sql(f"DROP SCHEMA {name} CASCADE")


@contextmanager
def database(server):
    """As `schema`, for what has to be in `public`."""
    name = f"test_{uuid.uuid4().hex}"
    with prompt(server) as sql:
        sql(f"CREATE DATABASE {name}")
    try:
        yield make_url(server).set(database=name).render_as_string(hide_password=False)
    finally:
        with prompt(server) as sql:
            sql(f"DROP DATABASE {name} WITH (FORCE)")


def load(url, dump):
    psql = [needed_binaries() / "psql", "--no-psqlrc", "--set=ON_ERROR_STOP=1", url]
    subprocess.run(psql, input=dump, check=True, stdout=subprocess.DEVNULL)


def with_setting(url, name, value):
    url = make_url(url)
    options = f"{url.query.get('options', '')} -c{name}={value}"
    return url.update_query_dict({"options": options}).render_as_string(hide_password=False)
