// Everything that a reviewer can do, once: the buttons, the keys and the list of keys all come from here.

import { address, request } from "../api.js";
import { h } from "../dom.js";
import { ask, key, toast } from "../parts.js";
import { change, go, pageLink, place } from "../router.js";
import { act, activeTable, bench, flagsHere, note } from "./bench.js";
import { chosen, editCell, nextDoubt } from "./grid.js";
import { rotate, zoom } from "./picture.js";
import { canTurnTo, step, turnTo } from "./walking.js";

const page = () => bench.doc.page?.number;
const isReviewing = () => !place().mode;
const canCorrect = () => place().mode !== "grade" && Boolean(bench.doc.page);
const withCells =
  (test = () => true) =>
  () =>
    canCorrect() && Boolean(chosen()) && test(chosen(), activeTable());
const withTable = () => canCorrect() && Boolean(activeTable());

// One row or column alone is merged with the next.
const mergeRows = ({ row, rows }) => correct({ kind: "merge_rows", row, rows: Math.max(rows, 2) });
const mergeColumns = ({ row, col, cols }) => correct({ kind: "merge_columns", row, col, cols: Math.max(cols, 2) });
const atCell = (kind) => () => correct({ kind, row: chosen().row, col: chosen().col });

export const COMMANDS = {
  next: { label: "Next", key: "j", about: "The next flag, or the next of a sample", run: () => step("on") },
  back: { label: "Back", key: "k", about: "The flag before", run: () => step("back") },
  pageOn: {
    label: "›",
    key: "]",
    about: "The next page",
    can: () => canTurnTo(page() + 1),
    run: () => turnTo(page() + 1),
  },
  pageBack: {
    label: "‹",
    key: "[",
    about: "The page before",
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
    run: reject,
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
    key: "u",
    about: "Undo what you did last",
    can: () => Boolean(lastOwn()),
    run: () => undo(lastOwn().id),
  },
  note: { key: "n", about: "Write a note", run: () => document.getElementById("note")?.focus() },
  doubt: { key: "d", about: "The next doubtful cell", can: withTable, run: nextDoubt },
  edit: { label: "Edit", key: "Enter", about: "Edit the cell", can: withCells(), run: editCell },
  mergeRows: {
    label: "Merge",
    key: "r",
    about: "Merge the rows, or a row with the next",
    can: withCells(({ row, rows }, table) => rows > 1 || row + 1 < table.n_rows),
    run: () => mergeRows(chosen()),
  },
  splitRow: { label: "Split", key: "R", about: "Split the row", can: withCells(), run: atCell("split_row") },
  mergeColumns: {
    label: "Merge",
    key: "c",
    about: "Merge the columns, or a column with the next",
    can: withCells(({ col, cols }, table) => cols > 1 || col + 1 < table.n_cols),
    run: () => mergeColumns(chosen()),
  },
  splitColumn: { label: "Split", key: "C", about: "Split the column", can: withCells(), run: atCell("split_column") },
  mergeCells: {
    label: "Merge",
    key: "m",
    about: "Merge the cells",
    can: withCells(({ cells }) => cells.length > 1),
    run: mergeCells,
  },
  splitCell: {
    label: "Split",
    key: "M",
    about: "Split a merged cell",
    can: withCells(({ cells, rows, cols }) => cells.length === 1 && rows * cols > 1),
    run: atCell("split_cell"),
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
    run: atCell("split_table"),
  },
  drop: {
    label: "Not a table",
    key: "Delete",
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
  rotate: { label: "↻", key: "o", about: "Turn the picture", run: rotate },
  zoomIn: { label: "+", key: "+", about: "Zoom in", run: () => zoom(1) },
  zoomOut: { label: "−", key: "-", about: "Zoom out", run: () => zoom(-1) },
  help: { label: "Keys", key: "?", about: "These keys", run: help },
};

const keyName = (name) => (/^[A-Z]$/.test(name) ? `⇧${name}` : name?.length === 1 ? name.toUpperCase() : name);
const run = async (command) => Promise.resolve(command.run()).catch((error) => toast(error.message, { failed: true }));

export function button(name, { showKey = false, ...attributes } = {}) {
  const command = COMMANDS[name];
  const title = command.key ? `${command.about} (${keyName(command.key)})` : command.about;
  // The second click of a double click would land on whatever the first one brought up.
  const onclick = (event) => (event.detail > 1 && !name.match(/^(page|zoom|rotate)/)) || run(command);
  return h(
    "button",
    { title, "data-command": name, disabled: command.can?.() === false, onclick, ...attributes },
    command.label,
    showKey && key(keyName(command.key)),
  );
}

/** Gives whether the key was a command's. */
export function press(event) {
  const candidate = activeTable()?.alternatives[event.key - 1]?.candidate;
  const command =
    candidate != null && canCorrect()
      ? { run: () => pickGrid(candidate) }
      : Object.values(COMMANDS).find((each) => each.key === event.key && each.can?.() !== false);
  if (command && !event.repeat && !bench.busy) run(command);
  return Boolean(command);
}

export const pickGrid = (candidate) => correct({ kind: "pick_grid", candidate, row: activeTable().cells[0]?.row });

export async function correct(edit) {
  const shape = () => JSON.stringify([activeTable()?.cells, bench.doc.page?.blocks.map((block) => block.text)]);
  const before = shape();
  const body = { edit: { table_id: activeTable()?.table_id, page: page(), ...edit } };
  return confirmed(await act("correct", body, { again: "Correct it", stillFits: () => shape() === before }));
}

export async function undo(target) {
  const answer = await act("undo", { target }, { again: "Undo" });
  if (answer) toast(`Undone: ${answer.undone?.what ?? "that"}.`);
}

async function verdict(name, number) {
  const again = name[0].toUpperCase() + name.slice(1);
  const body = {
    verdict: name,
    page: number,
    // Read when the request is sent, so that after being asked again it covers what the reviewer was then told of.
    get flags() {
      return (number ? flagsHere() : bench.doc.flags).map((flag) => flag.name);
    },
  };
  confirmed(
    await act("verdict", body, {
      again: { right: "Mark it right", wrong: "Mark it wrong" }[name] ?? again,
      withNote: true,
    }),
  );
}

const own = new Set();
const lastOwn = () => bench.doc.history.find((entry) => own.has(entry.id) && entry.state !== "undone");

function confirmed(answer) {
  const entry = answer && bench.doc.history.find((each) => each.id === answer.id);
  if (entry) {
    own.add(entry.id);
    bench.draw();
    const isOpen = () => bench.doc.doc_id === entry.doc_id && place().doc === entry.doc_id;
    const action = {
      label: "Undo",
      run: () => (isOpen() ? undo(entry.id) : go(pageLink(entry.doc_id, { tab: "history" }))),
    };
    toast(`You ${entry.what}.`, { action });
  }
  return Boolean(answer);
}

async function reject() {
  const reason = h("input", {
    "aria-label": "Why",
    placeholder: "Why (optional)",
    autofocus: true,
    value: note.get(),
    oninput: () => note.set(reason.value),
  });
  const about = h(
    "p",
    `${bench.doc.file_name} leaves the published tables, with its harvested rows. You can undo this.`,
  );
  if (await ask("Reject the document?", [about, reason], { yes: "Reject document", danger: true }))
    await verdict("reject");
  else bench.draw();
}

const grades = new Map();

/** The grade that the sampled page or table has. */
export function gradeGiven() {
  if (place().mode === "grade") return grades.get(place().table);
  return bench.doc.history.find(
    (entry) => entry.page === page() && entry.state !== "undone" && ["right", "wrong"].includes(entry.kind),
  )?.kind;
}

const canGrade = (name) => Boolean(place().mode) && gradeGiven() !== name;

async function grade(name) {
  const { mode, table } = place();
  if (mode === "sample") return verdict(name, page());
  if (await act("grade", { table_id: table, right: name === "right" })) {
    grades.set(table, name);
    bench.draw();
    toast(`Graded ${name}.`);
  }
}

function mergeCells() {
  const { row, col, rows, cols } = chosen();
  return correct({ kind: "merge_cells", row, col, rows, cols });
}

function header() {
  const { row, rows } = chosen();
  const isHeader = (at) =>
    activeTable().cells.some((cell) => cell.role === "header" && cell.row <= at && at < cell.row + cell.row_span);
  return correct({ kind: "header", row, rows: isHeader(row + rows - 1) && !isHeader(row + rows) ? 0 : rows });
}

function showWhole() {
  const { table_id } = activeTable();
  change({ table: table_id, whole: place().whole === table_id ? null : table_id, tab: "tables" }, { replace: true });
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
    ["1–9", "Use one of the other grids"],
    ["Esc", "Give up an edit or a box"],
  ];
  ask(
    "Keys",
    h(
      "dl.keys",
      [...keys, ...others].map(([name, about]) => h("div", h("dt", h("kbd", name)), h("dd", about))),
    ),
    { no: "Close" },
  );
}
