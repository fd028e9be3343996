"""What a person should hear of after a run that nobody watched, and sending it."""

import contextlib
import logging
import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

from pdflake.core.errors import UsageError
from pdflake.core.settings import Settings
from pdflake.core.settings.redaction import redact
from pdflake.runs.executors import logs
from pdflake.runs.loop import Pipeline
from pdflake.runs.summary import RunSummary

PLACES_NAMED = 5
RETRIES = 3
BACKOFF_SECONDS = 2.0  # before the first retry; a webhook's doubles each time, which outlasts a restart
WEBHOOK = re.compile(r"https?://[^/?#]", re.IGNORECASE)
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

Sender = Callable[[str, str], str | None]  # takes a title and a body, and gives the cause if they were not taken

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
    for number, send in enumerate(services(settings), 1):
        if cause := send(title, body):
            log.warning("URL %d of notify.to did not take the message: %s: %s", number, cause, title)


def services(settings: Settings) -> list[Sender]:
    """One for each URL of `notify.to`. Raises `UsageError` for a URL that names no service."""
    found: list[Sender] = []
    for number, secret in enumerate(settings.notify.to, 1):
        from apprise import Apprise, AppriseAsset

        logging.getLogger("apprise").setLevel(logging.CRITICAL)  # it quotes URLs
        # A redirect that is followed loses the message, and counts as a success.
        asset = AppriseAsset(http_redirects=False, default_service_retry=RETRIES, default_service_wait=BACKOFF_SECONDS)
        service, url = Apprise(asset=asset), secret.get_secret_value()
        if service.add([url]):
            found.append(partial(_to_service, service))
        elif WEBHOOK.match(url):
            found.append(partial(_to_webhook, url))
        else:
            raise UsageError(f"notify.to: URL {number} should be http(s)://, or that of a service that Apprise knows")
    return found


def _to_service(service: Any, title: str, body: str) -> str | None:
    is_taken = service.notify(body=body, title=title, notify_type="failure", body_format="text")
    return None if is_taken else "the service refused it, has moved or did not answer"


def _to_webhook(url: str, title: str, body: str) -> str | None:
    from pdflake.sources.web.webhooks import post

    # The same JSON as Apprise's json:// sends.
    payload = {"version": "1.0", "title": title, "message": body, "attachments": [], "type": "failure"}
    return post(url, payload, RETRIES, BACKOFF_SECONDS)
