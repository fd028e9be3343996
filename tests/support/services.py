"""Real servers on loopback: PostgreSQL, S3 and Dask."""

import contextlib
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import uuid
from dataclasses import dataclass
from pathlib import Path

import pytest

from support.lakes import require
from support.prefect_server import eventually, free_port

PASSWORD = "s3cr@t/w0rd"


def listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextlib.contextmanager
def running(*command, **options):
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([str(word) for word in command], **quiet | options) as process:
        try:
            yield process
        finally:
            process.kill()


def python(*args, **options):
    return running(sys.executable, *args, **options)


@dataclass
class Database:
    """`url` is as a user would type it, with the password not escaped."""

    port: int
    name: str

    @property
    def url(self):
        return f"postgresql://lake:{PASSWORD}@127.0.0.1:{self.port}/{self.name}"

    def connect(self):
        from adbc_driver_postgresql import dbapi

        url = f"host=127.0.0.1 port={self.port} user=lake password={PASSWORD} dbname={self.name}"
        return dbapi.connect(url, autocommit=True)

    def sql(self, query):
        with self.connect() as connection, connection.cursor() as cursor:
            cursor.execute(query)
            return cursor.fetchall() if cursor.description else []


@pytest.fixture(scope="session")
def postgres_port():
    installed = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    programs = Path(installed[-1] if installed else require("initdb")).parent
    # Not under pytest's folder, which the postgres user cannot enter.
    folder, port = Path(tempfile.mkdtemp(prefix="pdflake-postgres-")), free_port()
    (folder / "password").write_text(PASSWORD)
    options = {"cwd": folder}
    if os.getuid() == 0:
        shutil.chown(folder, "postgres")
        options["user"] = "postgres"
    initdb = [programs / "initdb", "-D", "data", "-U", "lake", "--pwfile=password", "-A", "scram-sha-256", "-N"]
    subprocess.run([*initdb, "-E", "UTF8", "--locale=C"], check=True, capture_output=True, **options)
    with running(
        programs / "postgres", "-D", "data", "-h", "127.0.0.1", "-p", port, "-k", "", "-F", **options
    ) as server:
        ready = [programs / "pg_isready", "-q", "-h", "127.0.0.1", "-p", str(port)]
        eventually(lambda: subprocess.run(ready).returncode == 0)
        yield port
        server.send_signal(3)  # an immediate shutdown, which takes the backends along
        server.wait()
    shutil.rmtree(folder)


@pytest.fixture
def postgres(postgres_port):
    name = f"db{uuid.uuid4().hex[:8]}"
    Database(postgres_port, "postgres").sql(f"CREATE DATABASE {name}")
    return Database(postgres_port, name)


@pytest.fixture(scope="session")
def s3_port():
    port = free_port()
    with python("-m", "moto.server", "-H", "127.0.0.1", "-p", port):
        eventually(lambda: listening(port))
        yield port


@pytest.fixture
def bucket(s3_port, monkeypatch, tmp_path):
    """The name of a new bucket, with every AWS setting pointing at the local server."""
    from pdflake.core import s3

    for name in [name for name in os.environ if name.startswith("AWS_")]:
        monkeypatch.delenv(name)
    for name, value in {
        "AWS_ENDPOINT_URL": f"http://127.0.0.1:{s3_port}",
        "AWS_ACCESS_KEY_ID": "test",
        "AWS_SECRET_ACCESS_KEY": "test-secret",
        "AWS_REGION": "us-east-1",
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_CONFIG_FILE": os.devnull,
        "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
        "XDG_CACHE_HOME": str(tmp_path / "cache"),
    }.items():
        monkeypatch.setenv(name, value)
    name = f"b{uuid.uuid4().hex[:8]}"
    s3.client().create_bucket(Bucket=name)
    return name
