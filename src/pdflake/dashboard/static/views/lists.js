// The lists that lead to the workbench. Each export is a view.

import { get } from "../api.js";
import { capitalised, count, h, percent, plural, startOf, when } from "../dom.js";
import { card, empty, heading, pager, pill, primary, select, table, tile } from "../parts.js";
import { change, linkTo, pageLink } from "../router.js";
import { deed } from "../workbench/panels.js";
import { gradeLink, narrowing, sampleLink } from "../workbench/walking.js";

const listing = (total, rows, columns, linkOf, ...none) =>
  h("section.card", total ? [table(rows, columns, linkOf), pager(total)] : empty(...none));

export async function queue({ offset = 0, ...now }) {
  const narrowed = narrowing(now);
  const { total, flags, checks, recipes, runs, rows } = await get("queue", { ...narrowed, offset });
  const open = (row, at) => pageLink(row.doc_id, { at: +offset + at, ...narrowed });
  const chip = (values, isOn, ...label) =>
    h("a.chip", { href: linkTo({ view: "queue", ...narrowed, ...values }), "aria-current": isOn && "true" }, label);
  const chooser = (name, all, values, label) =>
    select(
      capitalised(name),
      now[name],
      [["", all], ...[...new Set([...values, now[name]])].filter(Boolean).map((value) => [value, label(value)])],
      (value) => change({ [name]: value, offset: null }),
    );
  const columns = {
    File: (row) => row.file_name,
    Why: ({ why, first }) => [
      h("b", capitalised(why)),
      h(
        "div",
        [first.page && `Page ${first.page}`, first.cell?.name].filter(Boolean).join(", "),
        first.page && ": ",
        first.message,
        " ",
        h("code", first.check),
      ),
    ],
    Status: (row) => pill(row.status),
    "#Flags": (row) => count(row.flags),
    "#Pages flagged": (row) => `${row.pages} of ${row.page_count}`,
  };
  return h(
    "div.page",
    heading(
      "Review queue",
      `${plural(flags, "flag")} in ${plural(total, "document")}, those that can do most harm first.`,
      rows.length > 0 && primary("Start reviewing", open(rows[0], 0)),
    ),
    h(
      "div.filters",
      chip({ statements: now.statements ? null : true }, Boolean(now.statements), "Statements only"),
      (recipes.length > 0 || now.recipe) && chooser("recipe", "All recipes", recipes, (name) => name),
      chooser("run", "All runs", runs, (run) => `${startOf(run)} · ${run.split("-").at(-1)}`),
    ),
    checks.length > 0 &&
      h(
        "div.filters",
        chip({ check: null }, !now.check, "All checks"),
        checks.map(([check, number]) => chip({ check }, check === now.check, check, h("b", count(number)))),
      ),
    listing(total, rows, columns, open, "Nothing waits for review", "Grade a sample to learn how good the rest is."),
  );
}

export async function flagged({ check, run, offset }) {
  const { total, documents, rows } = await get("flagged", { check, run, offset });
  const columns = {
    File: (row) => row.file_name ?? `The run of ${startOf(row.run_id)}`,
    "#Page": (row) => String(row.page ?? ""),
    Fault: (row) => row.message,
    Severity: (row) => pill(row.is_open || row.severity === "info" || !row.doc_id ? row.severity : "accepted"),
  };
  const open = (row) =>
    row.doc_id ? pageLink(row.doc_id, { page: row.page, table: row.table_id, check }) : linkTo({ run: row.run_id });
  const about = `${plural(total, "fault")} in ${plural(documents, "document")} ${run ? `of the run of ${startOf(run)}` : "of the lake"}.`;
  return h(
    "div.page",
    heading(
      check,
      about,
      rows.some((row) => row.is_open) && primary("Review these", linkTo({ view: "queue", check, run })),
    ),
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
  const columns = {
    Confidence: (band) => `${band.low.toFixed(2)} to ${band.high.toFixed(2)}`,
    "#Graded": (band) => count(band.graded),
    "#Right": (band) => count(band.right),
    "#Share": (band) => percent(band.graded ? band.right / band.graded : null),
  };
  const part = async (noun) => {
    const { rows, bands, graded } = await get("to_grade", { graded: `${noun}s` });
    const start = rows.length
      ? primary(`Grade ${noun}s`, gradeLink(rows[0]))
      : h("span", `No ${noun} is left to grade.`);
    return card(`${plural(graded, noun)} graded`, table(bands, columns), h("div.pager", start));
  };
  return h(
    "div.page",
    heading(
      "Grade tables and numbers",
      "They are drawn at random from every band of confidence, flagged or not. pdflake calibrate uses your grades.",
    ),
    h("div.cards.two", await Promise.all(["table", "number"].map(part))),
  );
}
