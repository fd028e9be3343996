// A table as it was read, in which cells are chosen and edited.

import { h, marked } from "../dom.js";
import { toast } from "../parts.js";
import { change, place, remember } from "../router.js";
import { activeTable, bench, doubtful } from "./bench.js";
import { correct } from "./commands.js";

const NUMBER = /^[^\p{L}]*\d[^\p{L}]*$/u;
// In characters. A number is never wrapped, but a longer text is many numbers.
const LONGEST_NUMBER = 45;
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

const covers = (cell, row, col) =>
  cell.row <= row && row < cell.row + cell.row_span && cell.col <= col && col < cell.col + cell.col_span;
const cellAt = (row, col) => activeTable().cells.find((cell) => covers(cell, row, col));
const range = (from, to) => Array.from({ length: to - from }, (_, at) => from + at);
const least = (numbers) => numbers.reduce((a, b) => Math.min(a, b));
const most = (numbers) => numbers.reduce((a, b) => Math.max(a, b));

/** The chosen cells, and the rows and columns that they take up; or null. */
export function chosen() {
  const { selection } = bench;
  const table = activeTable();
  if (!selection || selection.table !== table?.table_id) return null;
  const ends = [cellAt(selection.row, selection.col), cellAt(selection.toRow, selection.toCol)].filter(Boolean);
  if (!ends.length) return null;
  const [row, col] = [least(ends.map((cell) => cell.row)), least(ends.map((cell) => cell.col))];
  const [bottom, right] = [
    most(ends.map((cell) => cell.row + cell.row_span)),
    most(ends.map((cell) => cell.col + cell.col_span)),
  ];
  const cells = table.cells.filter(
    (cell) => cell.row < bottom && cell.row + cell.row_span > row && cell.col < right && cell.col + cell.col_span > col,
  );
  return { row, col, rows: bottom - row, cols: right - col, cells };
}

/** Choose a cell or, with `extend`, all from the chosen one to it. The picture goes to the cell's page. */
export function choose(table, cell, extend = false) {
  const from = extend && chosen() && bench.selection.table === table.table_id ? bench.selection : cell;
  const isShown = table === activeTable() && document.querySelector("table.grid") && !bench.editing;
  bench.selection = { table: table.table_id, row: from.row, col: from.col, toRow: cell.row, toCol: cell.col };
  bench.editing = bench.block = null;
  remember({ table: table.table_id, tab: "tables" });
  if (cell.page !== bench.doc.page.number) change({ page: cell.page, flag: null }, { replace: true });
  else if (isShown) bench.drawSelection({ reveal: true });
  else bench.draw({ reveal: true });
}

/** Gives whether the key was an arrow. */
export function move(event) {
  const table = activeTable();
  if (!ARROWS[event.key] || !table?.cells.length || !document.querySelector("table.grid")) return false;
  const [down, across] = ARROWS[event.key];
  const from = chosen() && (cellAt(bench.selection.toRow, bench.selection.toCol) ?? chosen().cells[0]);
  const to = from
    ? cellAt(from.row + (down > 0 ? from.row_span : down), from.col + (across > 0 ? from.col_span : across))
    : table.cells[0];
  if (to) choose(table, to, event.shiftKey);
  return true;
}

export function nextDoubt() {
  const table = activeTable();
  const cells = table.cells.filter(doubtful(table));
  if (cells.length) choose(table, cells[(cells.indexOf(chosen()?.cells[0]) + 1) % cells.length]);
  else toast("No cell of this table is singled out.");
}

export function editCell() {
  if (place().mode === "grade") return;
  const [{ row, col, text }] = chosen().cells;
  bench.editing = { row, col, text, table: activeTable().table_id };
  remember({ tab: "tables" });
  bench.draw();
}

/** The field for `bench.editing`. Enter saves, and Escape gives up. What was typed outlives a refusal. */
export function editor(original, edit) {
  const { editing } = bench;
  const close = () => ((bench.editing = null), bench.draw());
  const save = async () => (editing.text === original || (await correct({ ...edit, text: editing.text }))) && close();
  const onkeydown = (event) => {
    if (event.isComposing || event.shiftKey) return;
    if (event.key === "Escape") close();
    if (event.key === "Enter") (event.preventDefault(), save());
  };
  const field = h("textarea", {
    "aria-label": "Corrected text",
    rows: 1,
    value: editing.text,
    oninput: () => (editing.text = field.value),
    onkeydown,
  });
  return h(
    "div.editor",
    field,
    h("div", h("button.primary", { onclick: save }, "Save"), h("button", { onclick: close }, "Cancel")),
  );
}

export function grid(table) {
  const isDoubtful = doubtful(table);
  const { editing } = bench;
  const shown = (cell) => {
    const isEdited = editing?.table === table.table_id && editing.row === cell.row && editing.col === cell.col;
    const td = h(
      "td",
      {
        ...spans(cell),
        class: [
          cell.role,
          isDoubtful(cell) && "doubtful",
          cell.was != null && "corrected",
          cell.role === "body" && cell.text.length < LONGEST_NUMBER && NUMBER.test(cell.text) && "number",
          isEdited && "edited",
        ],
        title: cell.was != null && `Corrected from: ${cell.was || "nothing"}`,
        onmousedown:
          !isEdited &&
          ((event) => (event.preventDefault(), document.activeElement.blur(), choose(table, cell, event.shiftKey))),
        onmouseenter:
          !editing &&
          ((event) =>
            event.buttons === 1 && chosen() && cell.page === bench.doc.page.number && choose(table, cell, true)),
        ondblclick: !isEdited && editCell,
      },
      marked(cell.text, place().find),
      isEdited && editor(cell.text, { kind: "cell", row: cell.row, col: cell.col }),
    );
    return Object.assign(td, { cell });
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
