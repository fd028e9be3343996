"""One module for each command, named for it.

A module has a docstring (its help), `add_arguments(parser)` and `run(args)`, which returns the exit status. It imports
anything slow inside `run`, so that `--help` answers at once.
"""
