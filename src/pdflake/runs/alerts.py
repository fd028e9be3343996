"""What a person should hear of after a run that nobody watched, and sending it through Apprise."""

import contextlib
import logging
from collections.abc import Iterator
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, urlencode, urlsplit

from pdflake.core.errors import UsageError
from pdflake.core.settings import Settings
from pdflake.core.settings.redaction import redact
from pdflake.runs.executors import logs
from pdflake.runs.loop import Pipeline
from pdflake.runs.summary import RunSummary

PLACES_NAMED = 5
# Apprise's names for a plain webhook, to which it posts JSON.
WEBHOOK_SCHEMES = {"http": "json", "https": "jsons"}
TITLES = {
    "pdflake.gate.failed": "the quality gate failed",
    "pdflake.sources.empty": "a source was found empty",
    "pdflake.sources.unreachable": "some sources could not be read",
    "pdflake.prune.refused": "pruning was refused",
    "pdflake.run.failed": "a run failed",
    "pdflake.run.cancelled": "a run was cancelled",
}
GAP_EVENTS = {
    "empty": "pdflake.sources.empty",
    "unlisted": "pdflake.sources.unreachable",
    "down": "pdflake.sources.unreachable",
    "not_pruned": "pdflake.prune.refused",
}

log = logs.get_logger(__name__)


class Alert(NamedTuple):
    event: str  # a key of TITLES, and the name of the Prefect event
    cause: str


def alerts_of(summary: Any) -> list[Alert]:
    """Those of a run that reached its end."""
    if not isinstance(summary, RunSummary):
        return []
    causes: dict[str, list[str]] = {event: [] for event in TITLES}
    if summary.gate_failure:
        causes["pdflake.gate.failed"].append(summary.gate_failure)
    if summary.kept:
        causes["pdflake.sources.unreachable"].append(f"{summary.kept:,} files keep their earlier content")
    for gap in summary.gaps:
        if event := GAP_EVENTS.get(gap["kind"]):
            causes[event].append(f"{gap['place']}: {gap['cause']}")
    return [Alert(event, "; ".join(found[:PLACES_NAMED])) for event, found in causes.items() if found]


@contextlib.contextmanager
def alerting(pipeline: Pipeline[Any]) -> Iterator[None]:
    """Around a run: notify of how it ended, if that is news."""
    services(pipeline.settings)  # a wrong URL is refused now, not on the night that it is needed
    try:
        yield
    except Exception as error:
        notify(pipeline.settings, [Alert("pdflake.run.failed", redact(str(error)) or type(error).__name__)])
        raise
    except BaseException:
        notify(pipeline.settings, [Alert("pdflake.run.cancelled", "it was stopped; the next run resumes it")])
        raise
    notify(pipeline.settings, alerts_of(pipeline.summary))


def notify(settings: Settings, alerts: list[Alert]) -> None:
    """One message for all the alerts. A service that does not take it costs the run nothing."""
    if not (alerts and settings.notify.to):
        return
    title = "pdflake: " + ", and ".join(TITLES[alert.event] for alert in alerts)
    body = "\n".join([*(f"{alert.event}: {alert.cause}" for alert in alerts), f"Lake: {redact(settings.lake)}"])
    for number, service in enumerate(services(settings), 1):
        if not service.notify(body=body, title=title, notify_type="failure", body_format="text"):
            log.warning("URL %d of notify.to did not take the message: %s", number, title)


def services(settings: Settings) -> list[Any]:
    """An Apprise object for each URL of `notify.to`. Raises `UsageError` for one that names no service."""
    found = []
    for number, secret in enumerate(settings.notify.to, 1):
        from apprise import Apprise

        logging.getLogger("apprise").setLevel(logging.CRITICAL)  # it quotes URLs
        service, url = Apprise(), secret.get_secret_value()
        if not (service.add([url]) or service.add([_as_webhook(url)])):
            raise UsageError(f"notify.to: URL {number} should be http(s)://, or that of a service that Apprise knows")
        found.append(service)
    return found


def _as_webhook(url: str) -> str:
    """Apprise takes a URL's parameters for its own, but for those that start with a dash."""
    with contextlib.suppress(ValueError, KeyError):
        parts = urlsplit(url)
        query = urlencode([(f"-{name}", value) for name, value in parse_qsl(parts.query, keep_blank_values=True)])
        return parts._replace(scheme=WEBHOOK_SCHEMES[parts.scheme], query=query).geturl()
    return url
