// The same measures, run by run.

import { get } from "../api.js";
import { count, h, percent, plural, rounded, started } from "../dom.js";
import { LISTED, card, empty, heading, pager, pill, table } from "../parts.js";
import { linkTo } from "../router.js";
import { line, spark, stacked } from "./charts.js";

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

const CHANGES = {
  check: (name) => ["Documents that failed ", h("code", name)],
  status: (name) => ["Documents that are ", pill(name)],
  kind: (name) => `Pages that are ${name}`,
  method: (name) => `Pages read by ${name}`,
  outcome: (name) => ["Files with the outcome ", pill(name)],
};

/** What the latest run did otherwise than those before it. */
function changed({ run: latest, earlier, faults, changes }, runs) {
  const run = latest.run_id;
  const columns = {
    What: ({ measure, name }) => CHANGES[measure](name),
    "#Before": ({ usual }) => (usual ? percent(usual) : "none"),
    "#Now": ({ share, usual }) => h("b", `${share > usual ? "▲" : "▼"} ${percent(share)}`),
    "By run": ({ measure, name }) => spark(runs, measure, name),
  };
  const open = ({ measure, name }) =>
    linkTo(
      { check: { view: "flagged", check: name, run }, status: { view: "search", status: name, run } }[measure] ?? {
        run,
      },
    );
  return card(
    [
      "What changed",
      h("small", `the ${latest.command} of ${started(latest)}, against the ${plural(earlier, "run")} before`),
    ],
    faults.map((fault) =>
      h("div.notice", { "data-state": fault.severity }, fault.message, " ", h("code", fault.check)),
    ),
    changes.length ? table(changes, columns, open) : h("p.muted", "No share has moved by more than chance explains."),
  );
}

/** Those that fail most in the latest run come first. Each leads to the last run in which it failed. */
function everyCheck(runs) {
  const read = runs.filter((run) => run.shares.check);
  const latest = (name) => read.at(-1).shares.check[name] ?? 0;
  const names = [...new Set(read.flatMap((run) => Object.keys(run.shares.check)))].sort(
    (a, b) => latest(b) - latest(a),
  );
  const columns = {
    Check: (name) => name,
    "By run": (name) => spark(runs, "check", name),
    "#Latest": (name) => percent(latest(name)),
  };
  const open = (check) =>
    linkTo({ view: "flagged", check, run: read.findLast((run) => run.shares.check[check]).run_id });
  return names.length ? table(names, columns, open) : h("p.muted", "None");
}

export async function trends({ offset = 0 }) {
  const { ingest, harvest, runs, news } = await get("trends");
  if (!runs.length) return empty("No run has been made yet", "Start one with pdflake ingest.");
  const columns = {
    Started: (run) => started(run),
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
    news.map((each) => changed(each, each.run.command === "ingest" ? ingest : harvest)),
    h(
      "div.cards.two",
      ingest.length > 0 && [
        card("Share of documents by status", stacked(ingest, "status")),
        card("Share of documents that failed each check", everyCheck(ingest)),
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
