"""The tables that the quality gate adds to a lake. Both only grow."""

from pdflake.lake.schemas import SCHEMAS

RESULTS, REVIEWS = SCHEMAS["results"], SCHEMAS["reviews"]
