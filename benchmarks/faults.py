"""Faults at a scale too slow for the tests: kills at random moments, and many damaged files."""

import argparse
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import pandas as pd
import psutil
from measure import SMALL, copies, ingest, measure

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support.hostile import mutated

TEXT_EXAMPLES = [SMALL.with_name(f"{name}.pdf") for name in ("columns", "report", "form", "chinese", "russian")]


def content(lake: Path) -> list[list[str]]:
    tables = [pd.read_parquet(lake / name) for name in ("pages", "blocks", "tables", "cells", "fields", "fonts")]
    tables.append(pd.read_parquet(lake / "documents", columns=["source", "doc_id", "status"]))
    return [sorted(map(str, table.itertuples(index=False))) for table in tables]


def kills(count: int, work: Path) -> None:
    """Kill runs that are replacing rows, each some time after its first commit. Then let one finish."""
    source, rng = copies(TEXT_EXAMPLES, work / "pdfs", 100), random.Random(0)
    (work / "settings.toml").write_text("batch_size = 5")
    flags = "--direct", "--config", work / "settings.toml"
    measure(ingest(source, work / "unbroken", *flags))
    runs, left, mid_commit = work / "lake" / "runs", 0, 0
    for number in range(count):
        before = set(runs.glob("*"))
        process = psutil.Popen(list(map(str, ingest(source, work / "lake", *flags, "--reprocess"))))
        while number % 5 and set(runs.glob("*")) == before:  # one kill in five lands in start-up instead
            time.sleep(0.01)
        time.sleep(rng.uniform(0, 0.6))
        children = process.children(recursive=True)
        process.kill()
        process.wait()
        mid_commit += (work / "lake" / "_pdflake" / "staging").exists()
        left += sum(child.status() != psutil.STATUS_ZOMBIE for child in psutil.wait_procs(children, 1)[1])
    measure(ingest(source, work / "lake", *flags))
    same = content(work / "lake") == content(work / "unbroken")
    print(f"{count} kills, {mid_commit} inside a commit; rows equal an unbroken run's: {same}; processes left: {left}")


def mutations(count: int, work: Path) -> None:
    (work / "pdfs").mkdir()
    for seed in range(count):
        original = TEXT_EXAMPLES[seed % len(TEXT_EXAMPLES)].read_bytes()
        (work / "pdfs" / f"{seed}.pdf").write_bytes(mutated(original, seed))
    subprocess.run(list(map(str, ingest(work / "pdfs", work / "lake", "--direct", "--timeout", 60))), check=False)
    documents = pd.read_parquet(work / "lake" / "documents")
    print(f"\n{len(documents)} of {count} have an outcome; the slowest took {documents['seconds'].max():.1f} s")
    for cause, times in Counter(documents["error"].dropna().str.replace(r"\d+", "N", regex=True)).most_common():
        print(f"{times:5} {cause}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--mutations", type=int, default=1000)
    args = parser.parse_args()
    for trial, count in ((kills, args.kills), (mutations, args.mutations)):
        if count:
            with tempfile.TemporaryDirectory() as work:
                trial(count, Path(work))


if __name__ == "__main__":
    main()
