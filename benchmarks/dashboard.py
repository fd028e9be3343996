"""How long each view of the dashboard takes, in Chromium, on a lake of 28,000 documents written straight to Parquet."""

import argparse
import hashlib
import json
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

import numpy as np
import psutil
import pyarrow as pa
import pyarrow.compute as pc
from playwright.sync_api import Page, sync_playwright

import pdflake
from pdflake.core.settings import Settings
from pdflake.lake.parts.compaction import compact
from pdflake.lake.rows import content_tables, from_records
from pdflake.lake.run_counts import Figures
from pdflake.lake.schemas import SCHEMAS
from pdflake.lake.transactions import Change, writing

MODEL = Path(__file__).parents[1] / "examples" / "pdfs" / "report.pdf"
# Documents in a run.
BATCH = 500
FLAGGED_SHARE, FILES_WRITTEN = 0.3, 100
CHECKS = ("table_confidence", "totals_add_up", "mixed_types", "missed_table", "page_confidence")
# No background traffic, and no GPU to wait for.
QUIET = ["--disable-gpu", "--disable-background-networking", "--disable-component-update", "--disable-sync"]


def write_lake(folder: Path, documents: int) -> None:
    """Copies of one real reading. The first flagged files exist, so their pages can be drawn."""
    model, rng = pdflake.extract(MODEL, effort="fast"), random.Random(0)
    content = {name: rows for name, rows in content_tables(model, "").items() if name != "checks"}
    start = hashlib.sha256(MODEL.read_bytes())
    (folder / "in").mkdir(parents=True)
    with writing(str(folder / "lake")) as writer:
        for batch in range(documents // BATCH):
            started = datetime(2026, 1, 1, tzinfo=UTC) + timedelta(days=batch)
            run_id, records, checks = f"{started:%Y%m%dT%H%M%S}-000000", [], []
            for number in range(batch * BATCH, (batch + 1) * BATCH):
                tail, path = b"%%%d\n" % number, folder / "in" / f"report-{number:05}.pdf"
                (digest := start.copy()).update(tail)
                doc_id, is_flagged = digest.hexdigest(), rng.random() < FLAGGED_SHARE
                if is_flagged and number < FILES_WRITTEN:
                    path.write_bytes(MODEL.read_bytes() + tail)
                named = {"doc_id": doc_id, "run_id": run_id, "source": str(path), "file_name": path.name}
                records.append(named | {"status": "review" if is_flagged else "ok", "page_count": model.page_count})
                flag = named | {"severity": "warning", "message": "columns 3 and 4 may be one", "origin": "engine"}
                checks += [flag | {"page": page, "check": rng.choice(CHECKS)} for page in (1, 2) if is_flagged]
            tables = {name: _copies(rows, [record["doc_id"] for record in records]) for name, rows in content.items()}
            tables |= {"documents": from_records(SCHEMAS["documents"], records)}
            tables |= {"checks": from_records(SCHEMAS["checks"], checks)}
            writer.commit(Change(tables | {"runs": _run(run_id, started, tables)}))
        compact(writer)


def _copies(rows: pa.Table, doc_ids: list[str]) -> pa.Table:
    copies = pa.concat_tables([rows] * len(doc_ids)).combine_chunks()
    ids = pa.array(doc_ids).take(np.repeat(np.arange(len(doc_ids)), rows.num_rows))
    short = pc.utf8_slice_codeunits(ids, 0, 16)
    own = {"doc_id": ids}
    if "table_id" in rows.schema.names:
        own["table_id"] = pc.binary_join_element_wise(short, pc.utf8_slice_codeunits(copies["table_id"], 16), "")
    if "char_count" in rows.schema.names:  # or Parquet would store each page's text once for all the copies
        own["text"] = pc.binary_join_element_wise(copies["text"], short, " ")
    return pa.table([own.get(name, copies[name]) for name in rows.schema.names], schema=rows.schema)


def _run(run_id: str, started: datetime, batch: dict[str, pa.Table]) -> pa.Table:
    figures = Figures()
    figures.count(batch, copies=0)
    pages = figures["kind"].total()
    record = {"run_id": run_id, "command": "ingest", "state": "finished", "started_at": started, "seconds": pages / 20}
    record |= dict.fromkeys(("ok", "review", "quarantined", "failed", "unchanged", "pruned"), 0) | figures["status"]
    record |= {
        "files": BATCH,
        "pages": pages,
        "characters": 1500 * pages,
        "figures": json.dumps(figures),
    }
    return from_records(SCHEMAS["runs"], [record | {"settings": Settings().model_dump_json()}])


def steps(page: Page, url: str) -> dict[str, Callable[[], Any]]:
    def tab(name: str) -> Callable[[], None]:
        return lambda: page.locator("nav").get_by_text(name).click()

    def drawn(act: Callable[[], Any]) -> Callable[[], Any]:
        return lambda: (act(), page.wait_for_selector("main[aria-busy=false] .sheet image[href]"))

    def search(text: str) -> None:
        page.get_by_label("Text on the page").fill(text)
        page.keyboard.press("Enter")
        page.wait_for_selector("main[aria-busy=false] .card[aria-busy=false]")

    def saved(act: Callable[[], Any], words: str) -> Callable[[], Any]:
        return lambda: (act(), page.get_by_role("status").get_by_text(words).wait_for())

    def correct() -> None:
        page.locator("table.grid td.number").first.dblclick()
        page.get_by_label("Corrected text").fill("1")
        page.keyboard.press("Enter")

    tables = page.get_by_role("tab", name="Tables 1", exact=True)
    return {
        "first view: the overview": lambda: page.goto(url),
        "trends": tab("Trends"),
        "overview again": tab("Overview"),
        "search: every document": tab("Search"),
        "search: common words": lambda: search("north grain"),
        "search: words on no page": lambda: search("no page has this"),
        "sample": tab("Sample"),
        "grade": tab("Grade"),
        "history": tab("History"),
        "queue": tab("Review queue"),
        "a flagged page, with its picture": drawn(lambda: page.get_by_text("Start reviewing").click()),
        "the next flag": drawn(lambda: page.keyboard.press("j")),
        "a verdict, until it is confirmed": saved(lambda: page.keyboard.press("a"), "You accepted"),
        "the next document": drawn(lambda: (page.keyboard.press("j"), page.wait_for_url(lambda at: "flag=" not in at))),
        "the next page": drawn(lambda: (page.keyboard.press("]"), tables.click())),
        "a correction, until it is confirmed": saved(correct, "You edited"),
    }


def cpu_seconds(process: psutil.Process) -> float:
    return sum(sum(each.cpu_times()[:2]) for each in [process, *process.children(recursive=True)])


def wait_until_idle(server: psutil.Process) -> float:
    """The CPU that the server goes on to use once a view is shown: top terms, counts, commits."""
    start = before = cpu_seconds(server)
    while True:
        time.sleep(1)
        if (now := cpu_seconds(server)) - before < 0.005:
            return now - start
        before = now


def measure(lake: Path) -> None:
    command = [sys.executable, "-m", "pdflake", "dashboard", "--lake", str(lake), "--port", "0"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        page.set_default_timeout(300_000)
        started = time.monotonic()
        with psutil.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                url = next(word for word in server.stdout.readline().split() if word.startswith("http"))
                print(f"starting: {time.monotonic() - started:.2f} s wall, {cpu_seconds(server):.2f} s server CPU")
                for label, step in steps(page, url).items():
                    started, used = time.monotonic(), cpu_seconds(server)
                    step()
                    page.wait_for_selector("main[aria-busy=false]")
                    wall, cpu = time.monotonic() - started, cpu_seconds(server) - used
                    later = wait_until_idle(server)
                    print(f"{label}: {wall:.2f} s wall, {cpu:.2f} s server CPU, and {later:.2f} s after", flush=True)
                print(f"server memory: {server.memory_info().rss >> 20} MB")
            finally:
                server.terminate()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", type=int, default=28_000)
    parser.add_argument("--keep", type=Path, help="a folder in which to keep the lake for the next time")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as work:
        folder = (args.keep or Path(work)).absolute()
        if not (folder / "lake").exists():
            write_lake(folder, args.documents)
        measure(folder / "lake")


if __name__ == "__main__":
    main()
