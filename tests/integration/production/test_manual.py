"""The commands of the README and the tutorial, run as they are written, in a copy of what a clone has."""

import doctest
import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path
from urllib.parse import quote

import duckdb
import pytest
from support.lakes import cli, require
from support.prefect_server import eventually
from support.services import PASSWORD, python
from support.web import webhook

ROOT = Path(__file__).parents[3]
# The tests run in what these have installed.
INSTALLING = re.compile(r"python3 -m venv|\. \.venv/bin/activate|(\.venv/bin/)?(pip|pytest) ")
LOOSELY = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


@pytest.fixture
def follow(prefect_here, monkeypatch):
    """Does all that a page says, and gives what each command printed."""
    for folder in ("examples", "deploy"):
        shutil.copytree(ROOT / folder, folder, ignore=shutil.ignore_patterns("__pycache__"))
    for path in Path("examples").rglob("*"):
        os.utime(path, (1e9, 1e9))  # a schedule leaves a file of the last minute, as in a fresh checkout
    monkeypatch.setenv("PDFLAKE_WORKERS", "1")
    monkeypatch.setenv("PDFLAKE_SERVE__NAME", "tutorial")  # other tests deploy to the same server
    monkeypatch.setenv("PREFECT_LOGGING_LEVEL", "INFO")  # `serve` would set it for the tests that follow

    def run(command):
        program, *args = shlex.split(command, comments=True)
        if program == "cd":
            return monkeypatch.chdir(*args)
        if program == "export":
            return monkeypatch.setenv(*args[0].split("=", 1))
        if not program.endswith("pdflake"):
            return subprocess.run(command, shell=True, check=True, stdout=subprocess.PIPE, text=True).stdout
        if args == ["serve"]:
            return serve(prefect_here.env | os.environ)
        status, out, err = cli(*args)
        assert status == int(command.partition("# exits with ")[2] or 0), f"{command}\n{out}\n{err}"
        return out

    def follow(page, stand_ins=()):
        text, printed = (ROOT / page).read_text(encoding="utf-8"), []
        for placeholder, value in stand_ins:
            assert placeholder in text
            text = text.replace(placeholder, value)
        for kind, block in re.findall(r"^```(\w*)\n(.*?)^```", text, re.DOTALL | re.MULTILINE):
            if kind == "sh":
                commands = re.split(r"\n| && ", block.strip())
                printed += [run(command) for command in commands if not INSTALLING.match(command)]
            elif kind == "console":
                for command, shown in re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", block, re.MULTILINE):
                    printed.append(run(command))
                    assert_shows(shown, printed[-1])
            elif kind == "pycon":
                example = doctest.DocTestParser().get_doctest(block, {}, page, page, 0)
                assert doctest.DocTestRunner().run(example).failed == 0
            elif kind == "sql":
                found = duckdb.sql(block)
                printed.append("\n".join(" ".join(map(str, row)) for row in [found.columns, *found.fetchall()]))
            else:
                assert_shows(block, printed[-1])
        return "\n".join(filter(None, printed))

    return follow


def assert_shows(shown, printed):
    assert doctest.OutputChecker().check_output(shown, printed, LOOSELY), printed


def serve(env):
    log = Path("serve.log")
    with log.open("w") as out, python("-m", "pdflake", "serve", env=env, stdout=out, stderr=out) as server:
        eventually(lambda: "Serving" in log.read_text() or server.poll() is not None)
    return log.read_text()


def test_the_readme(follow):
    printed = follow("README.md")
    assert "8 ok" in printed
    assert "restated from" in printed


def test_the_readme_gives_the_command_that_ci_runs():
    command = (ROOT / ".ci" / "run").read_text().splitlines()[-1]
    assert f"```sh\n{command}\n```" in (ROOT / "README.md").read_text(encoding="utf-8")


def test_the_tutorial(follow, postgres):
    require("psql")
    with webhook() as (url, posts):
        database = postgres.url.replace(PASSWORD, quote(PASSWORD, safe=""))
        stand_ins = ("postgresql://USER:PASSWORD@localhost/DATABASE", database), ("https://example.org", url)
        printed = follow("docs/tutorial.md", stand_ins)
    assert re.search(r"report\.pdf +\| ok", printed)
    assert "Serving pdflake-scheduled/tutorial" in printed
    [(_, alert)] = posts
    assert alert["message"].startswith("pdflake.sources.empty")
