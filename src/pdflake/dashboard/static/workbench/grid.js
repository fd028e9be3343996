// A table as it was read, cell by cell.

import { h, marked } from "../dom.js";
import { place } from "../router.js";
import { bench, doubtful } from "./bench.js";
import { COMMANDS, run } from "./commands.js";
import { finish } from "./editor.js";
import { chooseClicked, chosen } from "./selection.js";

const NUMBER = /^[^\p{L}]*\d[^\p{L}]*$/u;
// In characters. A number is never wrapped, but a longer text is many numbers.
const LONGEST_NUMBER = 45;

const range = (from, to) => Array.from({ length: to - from }, (_, at) => from + at);

/** For a cell of the grid or of the picture. */
export function pressCell(event, table, cell) {
  event.preventDefault();
  finish();
  document.querySelector("input:focus")?.blur();
  chooseClicked(table, cell, event.shiftKey);
  if (event.detail === 2 && !event.shiftKey) run(COMMANDS.edit);
}

export function grid(table) {
  const isDoubtful = doubtful(table);
  const shown = (cell) => {
    const td = h(
      "td",
      {
        ...spans(cell),
        class: [
          cell.role,
          isDoubtful(cell) && "doubtful",
          cell.was != null && "corrected",
          cell.role === "body" && cell.text.length < LONGEST_NUMBER && NUMBER.test(cell.text) && "number",
        ],
        title: cell.was != null && `Corrected from: ${cell.was || "nothing"}`,
        onmousedown: (event) => event.button || pressCell(event, table, cell),
        onmouseenter: (event) =>
          event.buttons === 1 && chosen() && cell.page === bench.doc.page.number && chooseClicked(table, cell, true),
      },
      marked(cell.text, place().find),
    );
    return Object.assign(td, { item: cell });
  };
  const numbers = h(
    "tr",
    h("th"),
    range(0, table.n_cols).map((col) => h("th", String(col))),
  );
  const opensPage = (cells, before) => before?.[0] && cells[0] && before[0].page !== cells[0].page;
  const rows = rowsOf(table.cells).map(([row, cells], at, all) =>
    h(
      "tr",
      { class: opensPage(cells, all[at - 1]?.[1]) && "new-page" },
      h("th", { title: cells[0] && `Page ${cells[0].page}` }, String(row)),
      cells.map(shown),
    ),
  );
  return h("table.grid", h("thead", numbers), h("tbody", rows));
}

/** Another grid, only to look at. */
export function preview(cells) {
  const rows = rowsOf(cells).map(([, own]) =>
    h(
      "tr",
      own.map((cell) => h("td", { ...spans(cell), class: cell.role }, cell.text)),
    ),
  );
  return h("table.preview", h("tbody", rows));
}

const spans = (cell) => ({ rowspan: cell.row_span > 1 && cell.row_span, colspan: cell.col_span > 1 && cell.col_span });

/** Each row's number and the cells that start in it, which may be none. */
function rowsOf(cells) {
  if (!cells.length) return [];
  const rows = new Map(range(cells[0].row, cells.at(-1).row + 1).map((row) => [row, []]));
  for (const cell of cells) rows.get(cell.row).push(cell);
  return [...rows];
}
