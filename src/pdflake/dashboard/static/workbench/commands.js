// Everything that a reviewer can do, once: the buttons, the keys and the list of keys all come from here.

import { address, request } from "../api.js";
import { h } from "../dom.js";
import { ask, key, toast } from "../parts.js";
import { change, place } from "../router.js";
import * as actions from "./actions.js";
import { activeTable, bench, canCorrect } from "./bench.js";
import { editCell, finish } from "./editor.js";
import { rotate, zoom } from "./picture.js";
import { anchor, choose, chooseRow, chosen, inView, nextDoubt, pointed } from "./selection.js";
import { inTurn } from "./turns.js";
import { canTurnTo, step, turnTo } from "./walking.js";

const { correct, grade, verdict } = actions;
const page = () => bench.doc.page?.number;
const isReviewing = () => !place().mode;
const canGrade = (name) => Boolean(place().mode) && actions.gradeGiven() !== name;
const withCells =
  (test = () => true) =>
  () =>
    canCorrect() && Boolean(chosen()) && test(chosen(), activeTable());
const withTable = () => canCorrect() && Boolean(activeTable());

function onChosen(kind, more = {}) {
  const { row, col, rows, cols } = chosen();
  return correct({ kind, row, col, rows, cols, ...more });
}

// `isLocal` marks a command that needs neither the server nor typed text to be saved first, and `repeats`
// one that may be given many times in quick succession.
export const COMMANDS = {
  next: {
    label: "Next",
    key: "j",
    about: "The next flag, hit or flagged figure, or the next of a sample",
    repeats: true,
    run: () => step("on"),
  },
  back: { label: "Back", key: "k", about: "The one before", repeats: true, run: () => step("back") },
  pageOn: {
    label: "›",
    key: "]",
    about: "The next page",
    repeats: true,
    can: () => canTurnTo(page() + 1),
    run: () => turnTo(page() + 1),
  },
  pageBack: {
    label: "‹",
    key: "[",
    about: "The page before",
    repeats: true,
    can: () => canTurnTo(page() - 1),
    run: () => turnTo(page() - 1),
  },
  acceptPage: {
    label: "Accept page",
    key: "a",
    about: "Accept the page",
    can: () => isReviewing() && bench.doc.flags.some((flag) => flag.page === page()),
    run: () => verdict("accept", page()),
  },
  acceptAll: {
    label: "Accept document",
    key: "A",
    about: "Accept the document",
    can: () => isReviewing() && bench.doc.flags.length > 0,
    run: () => verdict("accept"),
  },
  reject: {
    label: "Reject",
    key: "x",
    about: "Reject the document",
    can: () => isReviewing() && !bench.doc.is_rejected,
    run: actions.reject,
  },
  right: {
    label: "Right",
    key: "y",
    about: "In a sample: it is right",
    can: () => canGrade("right"),
    run: () => grade("right"),
  },
  wrong: {
    label: "Wrong",
    key: "x",
    about: "In a sample: it is wrong",
    can: () => canGrade("wrong"),
    run: () => grade("wrong"),
  },
  undo: {
    label: "Undo",
    key: "Ctrl+Z",
    about: "Undo what you did last",
    can: () => place().mode !== "grade" && (Boolean(actions.lastOwn()) || bench.typed.length > 0),
    run: () => actions.undo(actions.lastOwn().id),
  },
  redo: {
    label: "Redo",
    key: "Ctrl+Y",
    about: "Do again what you undid",
    can: () => place().mode !== "grade" && actions.redoable().length > 0,
    run: actions.redo,
  },
  note: { key: "n", about: "Write a note", isLocal: true, run: () => document.getElementById("note")?.focus() },
  doubt: { key: "d", about: "The next doubtful cell", can: withTable, run: nextDoubt },
  acceptNumber: {
    label: "Accept number",
    key: "v",
    about: "Accept the number, with its unit and period",
    can: () => canCorrect() && Boolean(inView()?.fact) && !inView().fact.verified_by?.split(",").includes("person"),
    run: () => actions.acceptNumber(inView()),
  },
  edit: {
    label: "Edit",
    key: "Enter",
    about: "Edit the cell",
    isLocal: true,
    can: () => canCorrect() && Boolean(inView()),
    run: () => (chosen() || choose(activeTable(), pointed()), editCell()),
  },
  clear: {
    label: "Clear",
    key: "Delete",
    about: "Clear the cells",
    isLocal: true,
    can: withCells(({ cells }) => cells.some((cell) => cell.text)),
    run: clear,
  },
  // One row or column alone is merged with the next.
  mergeRows: {
    label: "Merge",
    key: "r",
    about: "Merge the rows, or a row with the next",
    can: withCells(({ row, rows }, table) => rows > 1 || row + 1 < table.n_rows),
    run: () => onChosen("merge_rows", { rows: Math.max(chosen().rows, 2) }),
  },
  splitRow: { label: "Split", key: "R", about: "Split the rows", can: withCells(), run: () => onChosen("split_row") },
  insertAbove: { label: "Add ↑", key: "I", about: "Insert a row above", can: withCells(), run: () => insertRow(0) },
  insertBelow: {
    label: "Add ↓",
    key: "i",
    about: "Insert a row below",
    can: withCells(),
    run: () => insertRow(chosen().rows),
  },
  deleteRows: {
    label: "Delete",
    key: "D",
    about: "Delete the rows, with their text",
    can: withCells(({ rows }, table) => rows < table.n_rows),
    run: deleteRows,
  },
  mergeColumns: {
    label: "Merge",
    key: "c",
    about: "Merge the columns, or a column with the next",
    can: withCells(({ col, cols }, table) => cols > 1 || col + 1 < table.n_cols),
    run: () => onChosen("merge_columns", { cols: Math.max(chosen().cols, 2) }),
  },
  splitColumn: {
    label: "Split",
    key: "C",
    about: "Split the columns",
    can: withCells(),
    run: () => onChosen("split_column"),
  },
  mergeCells: {
    label: "Merge",
    key: "m",
    about: "Merge the cells",
    can: withCells(({ cells }) => cells.length > 1),
    run: () => onChosen("merge_cells"),
  },
  splitCell: {
    label: "Split",
    key: "M",
    about: "Split every merged cell that is chosen",
    can: withCells(({ cells }) => cells.some((cell) => cell.row_span * cell.col_span > 1)),
    run: () => onChosen("split_cell"),
  },
  describe: {
    label: "Describe",
    key: "p",
    about: "Set the table's caption, unit and period",
    can: withTable,
    run: actions.describe,
  },
  header: {
    label: "Header",
    key: "h",
    about: "End the header with this row, or take it out of the header",
    can: withCells(),
    run: header,
  },
  join: {
    label: "Join next",
    key: "t",
    about: "Join the table with the next",
    can: withTable,
    run: () => correct({ kind: "join_tables", row: activeTable().cells.at(-1)?.row }),
  },
  split: {
    label: "Split here",
    key: "T",
    about: "Start a new table at this row",
    can: withCells(({ row }) => row > 0),
    run: () => onChosen("split_table"),
  },
  drop: {
    label: "Not a table",
    about: "Turn the table into text",
    can: withTable,
    run: () => correct({ kind: "drop_table", row: activeTable().cells[0]?.row }),
  },
  box: {
    label: "Box a table",
    key: "b",
    about: "Draw a box around a table and have it read",
    can: canCorrect,
    run: () => ((bench.boxing = !bench.boxing), bench.draw()),
  },
  whole: {
    label: "Whole table",
    key: "w",
    about: "Show a table's rows from all its pages",
    can: () => activeTable()?.page_start < activeTable()?.page_end,
    run: showWhole,
  },
  copy: { label: "Copy", about: "Copy the table", can: () => Boolean(activeTable()), run: copy },
  rotate: { label: "↻", key: "o", about: "Turn the picture", isLocal: true, repeats: true, run: rotate },
  zoomIn: { label: "+", key: "+", about: "Zoom in", isLocal: true, repeats: true, run: () => zoom(1) },
  zoomOut: { label: "−", key: "-", about: "Zoom out", isLocal: true, repeats: true, run: () => zoom(-1) },
  help: { label: "Keys", key: "?", about: "These keys", isLocal: true, run: help },
};

const keyName = (name) => (/^[A-Z]$/.test(name) ? `⇧${name}` : name?.length === 1 ? name.toUpperCase() : name);

/** In its turn, and only if it can still be done by then. */
export function run(command) {
  const task = () => command.can?.() !== false && command.run();
  finish();
  return command.isLocal ? inTurn(task) : actions.perform(task);
}

export function button(name, { showKey = false, ...attributes } = {}) {
  const command = COMMANDS[name];
  const title = command.key ? `${command.about} (${keyName(command.key)})` : command.about;
  // The second click of a double click would land on whatever the first one brought up.
  const onclick = (event) => (event.detail > 1 && !command.repeats) || run(command);
  return h(
    "button",
    { title, "data-command": name, disabled: command.can?.() === false, onclick, ...attributes },
    command.label,
    showKey && key(keyName(command.key)),
  );
}

export async function pickGrid(candidate) {
  const { row } = activeTable().cells.find((cell) => cell.page === page());
  if (!(await correct({ kind: "pick_grid", candidate, row }))) return;
  Object.assign(bench, { preview: null, selection: null });
  bench.draw();
  document.querySelector(".cells")?.scrollTo(0, 0);
}

function clear() {
  if (chosen().cells.length > 1) return actions.perform(() => onChosen("clear_cells"));
  actions.setText({ kind: "cell", ...actions.asSeen(anchor()), text: "" });
  bench.draw();
}

async function insertRow(rows) {
  const { row, col } = chosen();
  if (await correct({ kind: "insert_row", row, rows })) chooseRow(row + rows, col);
}

async function deleteRows() {
  const { row, col } = chosen();
  if (await onChosen("delete_rows")) chooseRow(row, col);
}

function header() {
  const { row, rows } = chosen();
  const isHeader = (at) =>
    activeTable().cells.some((cell) => cell.role === "header" && cell.row <= at && at < cell.row + cell.row_span);
  return correct({ kind: "header", row, rows: isHeader(row + rows - 1) && !isHeader(row + rows) ? 0 : rows });
}

function showWhole() {
  const { table_id } = activeTable();
  change({ table: table_id, whole: place().whole ? null : table_id, tab: "tables" }, { replace: true });
}

export const fileOf = (form) => address("download", { doc: bench.doc.doc_id, table: activeTable().table_id, form });

async function copy() {
  if (!navigator.clipboard)
    throw new Error("A browser allows copying only on localhost or over HTTPS. Download the table instead.");
  await navigator.clipboard.writeText(await (await request(fileOf("tsv"))).text());
  toast("The table is copied. Paste it into a spreadsheet.");
}

function help() {
  const keys = Object.values(COMMANDS)
    .filter((each) => each.key)
    .map((each) => [keyName(each.key), each.about]);
  const others = [
    ["←↑→↓", "Move among cells; with ⇧, choose several"],
    ["Alt+1–9", "Use one of the other grids"],
    ["Esc", "Give up an edit, a box or the choice of cells"],
  ];
  ask(
    "Keys",
    [
      h("p", "While a cell is chosen, typing edits it. Hold Alt for the commands below, or press Esc first."),
      h(
        "dl.keys",
        [...keys, ...others].map(([name, about]) => h("div", h("dt", h("kbd", name)), h("dd", about))),
      ),
    ],
    { no: "Close" },
  );
}
