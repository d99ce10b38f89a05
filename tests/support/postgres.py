"""A throwaway PostgreSQL cluster that listens only on a socket in a private folder."""

import os
import shutil
import subprocess
import tempfile
import uuid
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import make_url

from support.sql import prompt


def find_binaries():
    on_path = shutil.which("initdb")
    packaged = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    found = on_path or (packaged[-1] if packaged else None)
    return found and Path(found).resolve().parent


@contextmanager
def cluster(binaries):
    # PostgreSQL will not run as root.
    user = "nobody" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory(prefix="pg-", dir="/tmp") as folder:
        if user:
            shutil.chown(folder, user)

        def run(program, *arguments, check=True):
            command = [binaries / program, "-D", f"{folder}/data", *arguments]
            done = subprocess.run(command, user=user, cwd=folder, capture_output=True, text=True)
            if check and done.returncode:
                raise RuntimeError(f"{program} failed: {done.stdout}{done.stderr}")
            return done.returncode == 0

        plain = ["-U", "tester", "-A", "trust", "-E", "UTF8", "--locale=C", "--no-sync"]
        # A linguistic collation, where there is one, shows up any reliance on the order of text.
        if not run("initdb", *plain, "--locale-provider=icu", "--icu-locale=en-US", check=False):
            run("initdb", *plain)
        options = f"-c listen_addresses='' -k {folder} -c fsync=off -c timezone=Asia/Tokyo"
        run("pg_ctl", "-w", "-l", f"{folder}/log", "-o", options, "start")
        try:
            yield f"postgresql://tester@/postgres?host={folder}"
        finally:
            run("pg_ctl", "-m", "immediate", "stop")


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
