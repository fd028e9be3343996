"""`python -m pdflake` is the `pdflake` command."""

import sys

from pdflake.cli.main import main

sys.exit(main())
