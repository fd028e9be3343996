"""Measure the confidences of tables or numbers against your own grades."""

import argparse
from dataclasses import asdict
from typing import TYPE_CHECKING

from pdflake.cli import options

if TYPE_CHECKING:
    from pdflake.lake.calibrating import Calibration


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_common(parser)
    parser.add_argument("--numbers", action="store_true", help="use the grades of numbers, and not those of tables")
    parser.add_argument("--refit", action="store_true", help="also fit a mapping to the grades, and print its settings")


def run(args: argparse.Namespace) -> int:
    from pdflake.cli.terminal import show, show_json
    from pdflake.lake.calibrating import calibrate
    from pdflake.lake.store import Lake

    settings = options.settings_from(args)
    result = calibrate(Lake.open(settings.lake_url()), settings, refit=args.refit, numbers=args.numbers)
    if args.json:
        show_json(asdict(result) | {"bands": [band._asdict() for band in result.bands]})
    else:
        for line in _report(result, numbers=args.numbers):
            show(line)
    return 3 if result.more_needed else 0


def _report(result: "Calibration", *, numbers: bool) -> list[str]:
    graded = "Numbers" if numbers else "Tables"
    if result.more_needed:
        return [
            f"{graded} graded: {result.grades}. It takes {result.more_needed} more to measure the confidences.",
            "Grade them under Grade in pdflake dashboard, or with pdflake review grade.",
        ]
    lines = ["Confidence   Graded   Expected   Right   95% interval"]
    lines += [
        f"{b.low:.1f} to {b.high:.1f}   {b.graded:>6}   {b.confidence:>8.0%}   {b.right:>5.0%}"
        f"   {b.least:.0%} to {b.most:.0%}"
        for b in result.bands
    ]
    lines += ["", f"Calibration error: {result.error:.3f}, over {result.grades} grades."]
    if result.refit:
        lines += [
            f"With this in pdflake.toml it would be about {result.refit_error:.3f}:",
            "",
            f"[{'facts' if numbers else 'tables'}]\ncalibration = {list(result.refit)}\n",
            *([] if numbers else [f"[checks.thresholds]\ntable_confidence = {result.threshold}\n"]),
            "It applies to what is read from then on. Use ingest --refresh-stale for the rest.",
        ]
    return [part for line in lines for part in line.split("\n")]
