// The same measures, run by run.

import { get } from "../api.js";
import { count, h, percent, rounded, when } from "../dom.js";
import { LISTED, card, empty, heading, pager, pill, table } from "../parts.js";
import { linkTo } from "../router.js";
import { line, shares, stacked } from "./charts.js";

const COUNTS = {
  Files: "files",
  OK: "ok",
  Review: "review",
  Quarantined: "quarantined",
  Failed: "failed",
  Unchanged: "unchanged",
  Pruned: "pruned",
  Pages: "pages",
  Tables: "tables",
};

export async function trends({ offset = 0 }) {
  const { ingest, harvest, runs } = await get("trends");
  if (!runs.length) return empty("No run has been made yet", "Start one with pdflake ingest.");
  const columns = {
    Started: (run) => when(run.started_at),
    Command: (run) => run.command,
    State: (run) => [pill(run.state), h("div.muted", run.gate_failure)],
    ...Object.fromEntries(
      Object.entries(COUNTS).map(([title, field]) => [`#${title}`, (run) => count(run[field] ?? 0)]),
    ),
    "#Seconds": (run) => rounded(run.seconds),
    Version: (run) => run.version,
  };
  return h(
    "div.page",
    heading(
      "Trends",
      "Each run as it was when it ended. One that failed its gate is tinted red. Click a run to open it.",
    ),
    h(
      "div.cards.two",
      ingest.length > 0 && [
        card("Share of documents by status", stacked(ingest, "status")),
        card(
          "Share of documents that failed a check",
          shares(ingest, "check", (check) => linkTo({ view: "flagged", check })),
        ),
        card("Share of pages by kind", stacked(ingest, "kind")),
        card("Share of pages by method", stacked(ingest, "method")),
        card("Share of pages read by OCR", line(ingest, "ocr_share", percent)),
        card("Characters a page", line(ingest, "characters_a_page", rounded)),
        card("Pages a second", line(ingest, "pages_a_second", rounded)),
      ],
      harvest.length > 0 &&
        card("Share of files that a harvest missed", stacked(harvest, "outcome", { without: "found" })),
    ),
    card(
      "Runs",
      table(runs.slice(+offset, +offset + LISTED), columns, (run) => linkTo({ view: "overview", run: run.run_id })),
      pager(runs.length),
    ),
  );
}
