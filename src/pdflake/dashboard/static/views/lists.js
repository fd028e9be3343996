// The lists that lead to the workbench. Each export is a view.

import { get } from "../api.js";
import { count, h, percent, plural, when } from "../dom.js";
import { card, empty, heading, pager, pill, primary, table, tile } from "../parts.js";
import { change, linkTo, pageLink } from "../router.js";
import { deed } from "../workbench/panels.js";
import { gradeLink, sampleLink } from "../workbench/walking.js";

const listing = (total, rows, columns, linkOf, ...none) =>
  h("section.card", total ? [table(rows, columns, linkOf), pager(total)] : empty(...none));

export async function queue({ check, offset = 0 }) {
  const { total, flags, checks, rows } = await get("queue", { check, offset });
  const open = (row, at) => pageLink(row.doc_id, { at: +offset + at, check });
  const chip = (name, label) =>
    h("a.chip", { href: linkTo({ view: "queue", check: name }), "aria-current": name === check && "true" }, label);
  const columns = {
    File: (row) => row.file_name,
    Status: (row) => pill(row.status),
    "#Flags": (row) => count(row.flags),
    "#Pages flagged": (row) => `${row.pages} of ${row.page_count}`,
    Why: ({ first }) => [first.page && `Page ${first.page}: `, first.message, " ", h("code", first.check)],
  };
  return h(
    "div.page",
    heading(
      "Review queue",
      `${plural(flags, "flag")} in ${plural(total, "document")}, worst first.`,
      rows.length > 0 && primary("Start reviewing", open(rows[0], 0)),
    ),
    checks.length > 0 &&
      h(
        "div.filters",
        chip(undefined, "All checks"),
        checks.map(([name, number]) => chip(name, [name, h("b", count(number))])),
      ),
    listing(total, rows, columns, open, "Nothing waits for review", "Grade a sample to learn how good the rest is."),
  );
}

export async function flagged({ check, run, offset }) {
  const { total, rows } = await get("flagged", { check, run, offset });
  const columns = {
    File: (row) => row.file_name ?? `The run ${row.run_id}`,
    "#Page": (row) => String(row.page ?? ""),
    Fault: (row) => row.message,
    Severity: (row) => pill(row.is_open || row.severity === "info" || !row.doc_id ? row.severity : "accepted"),
  };
  const open = (row) =>
    row.doc_id ? pageLink(row.doc_id, { page: row.page, table: row.table_id, check }) : linkTo({ run: row.run_id });
  const about = `${plural(total, "fault")}${run ? ` in the documents that still come from the run ${run}` : " in the lake"}.`;
  return h(
    "div.page",
    heading(check, about, rows.some((row) => row.is_open) && primary("Review these", linkTo({ view: "queue", check }))),
    listing(
      total,
      rows,
      columns,
      open,
      "This check fails nowhere now",
      "The documents have been corrected, read again or removed.",
    ),
  );
}

export async function rejected({ offset }) {
  const { total, rows } = await get("rejected", { offset });
  const columns = {
    File: (row) => row.file_name,
    By: (row) => row.reviewer,
    When: (row) => when(row.reviewed_at),
    Note: (row) => row.note,
  };
  return h(
    "div.page",
    heading("Rejected", "These are withdrawn, with their harvested rows. Open one to undo its rejection."),
    listing(total, rows, columns, (row) => pageLink(row.doc_id, { tab: "history" }), "No document stands rejected"),
  );
}

export async function history({ offset }) {
  const { total, rows } = await get("history", { offset });
  const columns = { File: (row) => row.file_name ?? row.doc_id.slice(0, 8), What: deed, When: (row) => when(row.at) };
  return h(
    "div.page",
    heading("History", "Every verdict and correction, the latest first."),
    listing(
      total,
      rows,
      columns,
      (row) => row.file_name && pageLink(row.doc_id, { page: row.page, tab: "history" }),
      "Nothing has been reviewed yet",
    ),
  );
}

export async function sample({ size, seed }) {
  const { rows, estimate } = await get("sample", { size, seed });
  const left = rows.filter((row) => !row.verdict);
  const open = (row) => sampleLink(row, { size, seed });
  const field = (name, label, value, limits) =>
    h(
      "label",
      label,
      h("input", {
        type: "number",
        value,
        ...limits,
        onchange: ({ target }) => target.reportValidity() && change({ [name]: target.value }),
      }),
    );
  return h(
    "div.page",
    heading(
      "Sample of unflagged pages",
      "Grade them in order, and the estimate is fair to all the pages that no check flagged.",
      field("size", "Pages", size ?? 50, { min: 1, max: 2000 }),
      field("seed", "Seed", seed ?? 0, {}),
      left.length > 0 && primary("Grade pages", open(left[0])),
    ),
    h(
      "div.tiles",
      tile("Estimated accuracy", percent(estimate?.accuracy)),
      tile("95% interval", estimate ? `${percent(estimate.low)} to ${percent(estimate.high)}` : "–"),
      tile("Graded", count(estimate?.graded ?? 0)),
      tile("Left in this sample", count(left.length)),
    ),
    h(
      "section.card",
      rows.length
        ? table(
            rows,
            { File: (row) => row.file_name, "#Page": (row) => String(row.page), Grade: (row) => pill(row.verdict) },
            open,
          )
        : empty("There is no unflagged page"),
    ),
  );
}

export async function grade() {
  const { rows, bands, graded } = await get("to_grade");
  const columns = {
    Confidence: (band) => `${band.low.toFixed(2)} to ${band.high.toFixed(2)}`,
    "#Graded": (band) => count(band.graded),
    "#Exactly right": (band) => count(band.right),
    "#Share": (band) => percent(band.graded ? band.right / band.graded : null),
  };
  return h(
    "div.page",
    heading(
      "Grade tables",
      "Tables are drawn at random from every band of confidence, flagged or not. pdflake calibrate uses your grades.",
      rows.length ? primary("Grade tables", gradeLink(rows[0])) : h("span.muted", "No table is left to grade."),
    ),
    card(`${plural(graded, "table")} graded`, table(bands, columns)),
  );
}
