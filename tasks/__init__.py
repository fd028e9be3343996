"""The stages of a run: a batch in, a batch out.

Each stage is a plain function, so that `--direct` never imports Prefect. `orchestrated` makes them Prefect tasks.
"""
