// What was read from the page, tab by tab: its tables, its text, its blocks, and the document's history.

import { h, marked, percent, plural, when } from "../dom.js";
import { empty, key, pill } from "../parts.js";
import { change, place } from "../router.js";
import { activeTable, bench } from "./bench.js";
import { button, fileOf, pickGrid, undo } from "./commands.js";
import { editor, grid, preview } from "./grid.js";

export const PANELS = { tables, text, blocks, history };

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
    group("Cells", "edit", "mergeCells", "splitCell"),
    group("Rows", "mergeRows", "splitRow", "header"),
    group("Columns", "mergeColumns", "splitColumn"),
    group("Table", "join", "split", "drop"),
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
    !isGrading &&
      (table.method === "review" ? "set by a reviewer" : `${table.method}, confidence ${percent(table.confidence)}`),
    table.unit,
  ];
  const chip = (each, at) =>
    h(
      "button.chip",
      { "aria-current": each === table && "true", onclick: () => change({ table: each.table_id }, { replace: true }) },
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
      first < last && button("whole", { class: "quiet", "aria-pressed": String(place().whole === table.table_id) }),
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
          { onclick: (event) => event.detail > 1 || ((bench.preview = null), pickGrid(other.candidate)) },
          "Use this grid",
          at < 9 && key(String(at + 1)),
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
    const edit = () => (Object.assign(bench, { block: at, editing: { block: at, text: block.text } }), bench.draw());
    const open = () => change({ tab: "tables", table: block.table_id }, { replace: true });
    const pick = () =>
      bench.block !== at && (Object.assign(bench, { block: at, editing: null }), bench.draw({ reveal: true }));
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
      bench.editing?.block === at
        ? editor(block.text, { kind: "block", block: at })
        : h("p", { dir: "auto" }, marked(block.text, place().find)),
    );
  };
  return h("ol.entries", { "data-scroll": "blocks" }, bench.doc.page.blocks.map(entry));
}

function history() {
  const entry = (each) =>
    h(
      "li.about",
      deed(each),
      h("small.muted", when(each.at)),
      each.state !== "undone" && h("button.quiet", { onclick: (event) => event.detail > 1 || undo(each.id) }, "Undo"),
    );
  const { history: entries, sources } = bench.doc;
  return h(
    "ol.entries",
    { "data-scroll": "history" },
    entries.length ? entries.map(entry) : h("li.muted", "Nobody has reviewed this document yet."),
    sources.map((source) => h("li.muted", "Source: ", source)),
  );
}
