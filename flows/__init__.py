"""Prefect flows: the order of tasks, and nothing else."""

from pdflake.flows.harvest import harvest
from pdflake.flows.ingest import ingest
from pdflake.flows.load import load
from pdflake.flows.scheduled_flow import scheduled
from pdflake.flows.unwatermark import unwatermark

__all__ = ["harvest", "ingest", "load", "scheduled", "unwatermark"]
