"""Which runs a reader can see."""

from pdflake.core.types import Drawing, TextRun

WHITE = 0xFFFFFF
# Beyond this many comparisons, white text is taken to be printed on something.
MOST_TESTS = 200_000


def visible_runs(drawing: Drawing) -> list[TextRun]:
    """The runs that are painted, less white ones with nothing behind them."""
    runs = [run for run in drawing.runs if run.opacity > 0]
    white = [run for run in runs if run.color == WHITE and run.text.strip()]
    if not white or len(white) == len(runs):
        return runs
    backs = [*drawing.images, *drawing.curves, *(fill.box for fill in drawing.fills if fill.color != WHITE)]
    # A thick stroke is known only by its middle line.
    backs += [rule.box.grown(1) for rule in drawing.rules]
    if len(white) * len(backs) > MOST_TESTS:
        return runs
    unseen = {id(run) for run in white if not any(map(run.box.overlap, backs))}
    return [run for run in runs if id(run) not in unseen]
