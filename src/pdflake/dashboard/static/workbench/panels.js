// What was read from the page, tab by tab: its tables, its text, its blocks; and the document's tables and history.

import { h, marked, percent, plural, when } from "../dom.js";
import { empty, key, pill } from "../parts.js";
import { change, linkTo, place } from "../router.js";
import { perform, undo } from "./actions.js";
import { activeTable, bench } from "./bench.js";
import { button, fileOf, pickGrid } from "./commands.js";
import { editBlock } from "./editor.js";
import { grid, preview } from "./grid.js";
import { inView, isTyping } from "./selection.js";

export const PANELS = { tables, text, blocks, contents, history };
export const STATEMENTS = {
  income: "Income statement",
  comprehensive_income: "Comprehensive income",
  balance: "Balance sheet",
  cash_flow: "Cash flows",
  equity: "Statement of equity",
};
const WITNESSES = { sum: "a sum", repeat: "the same figure elsewhere", identity: "an identity", person: "a person" };

/** How sure a number is, and why. */
export function standing({ confidence, verified_by, flagged, doubt }) {
  const witnesses = verified_by?.split(",").map((name) => WITNESSES[name] ?? name);
  return [
    flagged && `Flagged${doubt ? `: ${doubt}` : ""}`,
    confidence != null && `confidence ${percent(confidence)}`,
    witnesses ? `confirmed by ${new Intl.ListFormat("en").format(witnesses)}` : "no witness",
  ]
    .filter(Boolean)
    .join(" · ");
}

/** The line under a table: what the number in view means, or else what the keys do. */
export function numberLine() {
  const fact = inView()?.fact;
  const hint = isTyping()
    ? "Typing edits the cell. Hold Alt for a command, or press Esc."
    : "Click a cell or press an arrow, and then type to edit it.";
  if (!fact) return h("div.muted", place().mode !== "grade" && hint);
  const of = [fact.row_label, fact.column_path].filter(Boolean).join(" · ");
  if (place().mode === "grade") return h("div", h("b", fact.meaning), h("div.muted", of));
  return [
    h(
      "div",
      { title: of },
      h("b", fact.meaning),
      h("div", { class: fact.flagged ? "warned" : "muted" }, standing(fact)),
    ),
    button("acceptNumber", { showKey: true, class: fact.flagged && "primary" }),
  ];
}

/** One entry of a history, in words. */
export function deed(entry) {
  return h(
    "div.deed",
    { "data-state": entry.state },
    h("span", h("b", entry.reviewer ?? "Someone"), ` ${entry.what}`),
    " ",
    entry.state === "undone"
      ? h("small.muted", `undone by ${entry.undone_by ?? "someone"}`)
      : entry.state !== "applied" && pill(entry.state),
    entry.after != null &&
      h("div.change", h("del", entry.before || "nothing"), " → ", h("ins", entry.after || "nothing")),
    entry.note && h("q", entry.note),
  );
}

/** The buttons above a table. They are drawn again whenever the choice of cells changes. */
export function tools() {
  const group = (title, ...names) =>
    h(
      "div.group",
      { role: "group", "aria-label": title },
      h("span", title),
      h(
        "div",
        names.map((name) => button(name)),
      ),
    );
  return [
    group("Cells", "edit", "clear", "mergeCells", "splitCell"),
    group("Rows", "mergeRows", "splitRow", "insertAbove", "insertBelow", "deleteRows", "header"),
    group("Columns", "mergeColumns", "splitColumn"),
    group("Table", "describe", "join", "split", "drop"),
  ];
}

function tables() {
  const table = activeTable();
  if (!table) return empty("No table was found on this page", "If there is one, press B and draw a box around it.");
  const isGrading = place().mode === "grade";
  const { page_start: first, page_end: last } = table;
  const facts = [
    `${plural(table.n_rows, "row")}, ${plural(table.n_cols, "column")}`,
    first < last && `pages ${first} to ${last}`,
    !isGrading && `${table.method === "review" ? "edited" : table.method}, confidence ${percent(table.confidence)}`,
    table.unit,
    table.period,
  ];
  const chip = (each, at) =>
    h(
      "button.chip",
      {
        "aria-current": each === table && "true",
        onclick: () => change({ table: each.table_id, cell: null }, { replace: true }),
      },
      `Table ${at + 1}`,
    );
  const files = ["csv", "xlsx"].map((form) =>
    h(
      "a.button.quiet",
      { href: fileOf(form), download: true, title: `Download the whole table as ${form}` },
      form.toUpperCase(),
    ),
  );
  return [
    bench.doc.tables.length > 1 && !isGrading && h("div.filters", bench.doc.tables.map(chip)),
    h(
      "div.about",
      h(
        "div",
        table.caption && h("strong", table.caption),
        h("div.muted", { title: table.table_id }, facts.filter(Boolean).join(" · ")),
      ),
      first < last && button("whole", { class: "quiet", "aria-pressed": String(Boolean(place().whole)) }),
      button("copy", { class: "quiet" }),
      files,
    ),
    h(
      "div.cells",
      { "data-scroll": "cells" },
      grid(table),
      table.notes && h("p.muted", table.notes),
      !isGrading && alternatives(table),
    ),
  ];
}

function alternatives(table) {
  const size = (cells) =>
    `${plural(cells.at(-1).row + cells.at(-1).row_span, "row")}, ${plural(cells.at(-1).col + cells.at(-1).col_span, "column")}`;
  const look = (other) => () => ((bench.preview = other), bench.drawPicture());
  const offer = (other, at) =>
    h(
      "div.candidate",
      { onmouseenter: look(other), onmouseleave: look(null) },
      h(
        "div.about",
        h("div.muted", `${size(other.cells)} · ${other.method}, confidence ${percent(other.confidence)}`),
        h(
          "button",
          {
            onclick: (event) => event.detail > 1 || perform(() => pickGrid(other.candidate)),
          },
          "Use this grid",
          at < 9 && key(`Alt+${at + 1}`),
        ),
      ),
      preview(other.cells),
    );
  return (
    table.alternatives.length > 0 &&
    h("div.candidates", h("h3", "Other grids that the engine weighed"), table.alternatives.map(offer))
  );
}

function text() {
  const { text: body } = bench.doc.page;
  return h(
    "div.text",
    { "data-scroll": "text", dir: "auto" },
    body ? marked(body, place().find) : empty("No text was read"),
  );
}

function blocks() {
  const entry = (block, at) => {
    const edit = () => ((bench.block = at), bench.draw(), editBlock(block));
    const open = () => change({ tab: "tables", table: block.table_id }, { replace: true });
    const pick = () => bench.block !== at && ((bench.block = at), bench.draw({ reveal: true }));
    const stopping = (run) => (event) => (event.stopPropagation(), run());
    return h(
      "li",
      { "aria-current": bench.block === at && "true", onclick: pick },
      h(
        "div.about",
        h(
          "div.muted",
          h("b", { "data-kind": block.kind }, `${at} ${block.kind}`),
          block.font && ` ${block.font}`,
          block.size > 0 && ` ${block.size} pt`,
        ),
        place().mode !== "grade" &&
          h("button.quiet", { onclick: stopping(block.table_id ? open : edit) }, block.table_id ? "Open" : "Edit"),
      ),
      Object.assign(h("p", { dir: "auto" }, marked(block.text, place().find)), {
        item: { page: bench.doc.page.number, box: block.box },
      }),
    );
  };
  return h("ol.entries", { "data-scroll": "blocks" }, bench.doc.page.blocks.map(entry));
}

function contents() {
  const entry = (table, at) => {
    const { table_id, page_start: first, page_end: last, statement, caption, flagged } = table;
    const href = linkTo({ ...place(), page: first, table: table_id, tab: "tables", flag: null, cell: null });
    const flags = bench.doc.flags.filter((flag) => flag.table_id === table_id).length;
    const about = `${first < last ? `pages ${first} to ${last}` : `page ${first}`} · ${table.n_rows} × ${table.n_cols}`;
    return h(
      "li.about",
      { "aria-current": table_id === activeTable()?.table_id && "true" },
      h("div", h("a", { href }, STATEMENTS[statement] ?? caption ?? `Table ${at + 1}`), h("div.muted", about)),
      place().mode !== "grade" && [
        flagged > 0 && h("span.pill", { "data-state": "review" }, plural(flagged, "flagged number")),
        flags > 0 && h("span.pill", { "data-state": "review" }, plural(flags, "flag")),
      ],
    );
  };
  const { contents: tables } = bench.doc;
  return tables.length
    ? h("ol.entries", { "data-scroll": "contents" }, tables.map(entry))
    : empty("No table was found in this document");
}

function history() {
  const entry = (each) =>
    h(
      "li.about",
      deed(each),
      h("small.muted", when(each.at)),
      each.state !== "undone" &&
        h("button.quiet", { onclick: (event) => event.detail > 1 || perform(() => undo(each.id)) }, "Undo"),
    );
  const { history: entries, sources } = bench.doc;
  return h(
    "ol.entries",
    { "data-scroll": "history" },
    entries.length ? entries.map(entry) : h("li.muted", "Nobody has reviewed this document yet."),
    sources.map((source) => h("li.muted", "Source: ", source)),
  );
}
