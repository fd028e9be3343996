// The lake as it stands, or one run. Every count of something wrong leads to the documents behind it.

import { get } from "../api.js";
import { count, fill, h, percent, plural, rounded, startOf, started, sum } from "../dom.js";
import { card, empty, heading, pill, select, table, tile } from "../parts.js";
import { change, linkTo, pageLink } from "../router.js";
import { bars, colorOf, histogram } from "./charts.js";

export async function overview({ run }) {
  const data = await get("overview", { run });
  if (!run && !Object.keys(data.counts.status).length && !data.recipes.length)
    return empty("This lake has no documents yet", "Add some with pdflake ingest.");
  const { status = {}, kind = {}, method, check, remark, characters } = data.counts;
  const [documents, pages] = [status, kind].map((counts) => sum(Object.values(counts)));
  const having = (state) => linkTo({ view: "search", status: state, run });
  const failing = (name) => linkTo({ view: "flagged", check: name, run });
  const severity = (name) => `var(--${data.critical.includes(name) ? "bad" : check?.[name] ? "warn" : "grey"})`;
  const terms = h("div", h("p.muted", "Counting…"));
  get("terms", { run }).then(
    (found) =>
      fill(terms, bars(Object.fromEntries(found), { linkOf: (text) => linkTo({ view: "search", text, run }) })),
    (error) => fill(terms, h("p.muted", error.message)),
  );
  const share = (state, label) =>
    tile(label, count(status[state] ?? 0), {
      href: having(state),
      state,
      about:
        data.then && (data.then[state] ?? 0) > (status[state] ?? 0)
          ? `${count(data.then[state])} when it ended`
          : percent(documents ? (status[state] ?? 0) / documents : null),
    });

  return h(
    "div.page",
    heading(
      data.run ? ["Run of ", started(data.run), " ", pill(data.run.state)] : "Overview",
      about(data),
      chooser(data, run),
    ),
    data.run?.gate_failure &&
      h("div.notice", { "data-state": "quarantined" }, `It failed its gate: ${data.run.gate_failure}`),
    h(
      "div.tiles",
      tile("Documents", count(documents), {
        href: having(),
        about: data.copies.total ? `${run ? "with" : "and"} ${count(data.copies.total)} copies` : "",
      }),
      tile("Pages", count(pages)),
      share("ok", "OK"),
      share("review", "In review"),
      share("quarantined", "Quarantined"),
      share("failed", "Failed"),
      tile("Pages a second", rounded(data.pages_a_second)),
    ),
    h(
      "div.cards.three",
      h(
        "div.stack",
        card(
          "Documents that failed a check",
          bars({ ...remark, ...check }, { whole: documents, linkOf: failing, color: severity }),
        ),
        card("Status", bars(status, { whole: documents, linkOf: having, color: colorOf })),
      ),
      h(
        "div.stack",
        card("Page kinds", bars(kind, { whole: pages, color: colorOf })),
        card("Methods", bars(method, { whole: pages })),
        card("Characters a page", histogram(characters, data.characters_bin)),
      ),
      card("Top terms, in a sample of pages", terms),
    ),
    listings(data),
  );
}

function about({ run }) {
  if (!run) return "The lake as it stands. The same bytes under several names count once.";
  return `${run.command}: ${plural(run.files, "file")}, ${count(run.unchanged)} unchanged, in ${rounded(run.seconds)} s · ${run.run_id}`;
}

function chooser({ runs }, chosen) {
  const label = (run) =>
    `${started(run)} · ${run.run_id.split("-").at(-1)} · ${run.command}${run.state === "finished" ? "" : ` · ${run.state.replace("_", " ")}`}`;
  return select("Run", chosen, [["", "All runs"], ...runs.map((run) => [run.run_id, label(run)])], (run) =>
    change({ run }),
  );
}

function listings({ run, failed, run_faults, copies, recipes, misses, results }) {
  const listed = (title, { total, rows }, columns, linkOf) =>
    rows.length > 0 &&
    card(
      [title, h("small", rows.length < total ? `the first ${rows.length} of ${count(total)}` : count(total))],
      table(rows, columns, linkOf),
    );
  const outcomes = Object.fromEntries(recipes.map((row) => [`${row.recipe}: ${row.outcome}`, row.count_all]));
  const met = results.filter((row) => row.passed).length;
  return [
    listed("Files that failed", failed, {
      File: (row) => row.file_name,
      Cause: (row) => row.error,
      Source: (row) => row.source,
    }),
    listed(
      "Drift and other faults of whole runs",
      run_faults,
      {
        Run: (row) => startOf(row.run_id),
        Check: (row) => row.check,
        Severity: (row) => pill(row.severity),
        Fault: (row) => row.message,
      },
      (row) => linkTo({ view: "overview", run: row.run_id }),
    ),
    listed(
      "Copies of documents read before",
      copies,
      { File: (row) => row.file_name, Source: (row) => row.source },
      (row) => pageLink(row.doc_id),
    ),
    recipes.length > 0 &&
      card("Harvests", bars(outcomes, { color: (name) => colorOf(name.endsWith(": found") ? "ok" : "review") })),
    listed(
      "Harvest misses",
      misses,
      {
        File: (row) => row.file_name,
        Recipe: (row) => row.recipe,
        Outcome: (row) => pill(row.outcome),
        Cause: (row) => row.detail,
        "Nearest header": (row) => row.nearest_header,
      },
      (row) => row.doc_id && pageLink(row.doc_id, { page: row.page_start }),
    ),
    results.length > 0 &&
      card(
        [run ? "Expectations" : "Expectations, in the latest run", h("small", `${met} of ${results.length} met`)],
        table(results, {
          Check: (row) => row.check,
          Suite: (row) => row.suite,
          Result: (row) => pill(row.passed ? "passed" : row.severity),
          "#At fault": (row) => count(row.unexpected ?? 0),
          "#Judged": (row) => count(row.evaluated ?? 0),
          "#Faults now": ({ listed, check, run_id }) =>
            listed > 0 && h("a", { href: linkTo({ view: "flagged", check, run: run_id }) }, count(listed)),
        }),
      ),
  ];
}
