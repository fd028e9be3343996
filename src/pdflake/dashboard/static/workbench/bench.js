// The document on the workbench, what is chosen in it, and what others have done to it.

import { get } from "../api.js";
import { place } from "../router.js";

/**
 * `doc` is the server's answer for the page on show, and `loading` the wait for the next. `selection` is
 * `{table, row, col, toRow, toCol}`. `typed` holds the edits of text that are on their way to the server.
 */
export const bench = {
  doc: null,
  loading: null,
  selection: null,
  typed: [],
  block: null,
  boxing: false,
  preview: null,
  draw() {},
};

const DOUBTFUL = 0.9;
// A flag's box points at cells only if it is well short of the whole table.
const PART_OF_TABLE = 0.8;

const own = new Set();
let seen = null;
let latest = null;

const mark = (entry) => `${entry.id}${entry.state === "undone" ? " undone" : ""}`;
export const area = ([x0, y0, x1, y1]) => (x1 - x0) * (y1 - y0);
export const boxOf = (flag) => flag.x0 != null && [flag.x0, flag.y0, flag.x1, flag.y1];
export const holds = ([x0, y0, x1, y1], [a, b, c, d]) =>
  x0 <= (a + c) / 2 && (a + c) / 2 <= x1 && y0 <= (b + d) / 2 && (b + d) / 2 <= y1;
export const samePlace = (one, other) => one.page === other.page && String(one.box) === String(other.box);
export const flagsHere = () =>
  bench.doc.flags.filter((flag) => flag.page == null || flag.page === bench.doc.page?.number);
export const blockOf = (table) => bench.doc.page.blocks.find((block) => block.table_id === table.table_id);
export const activeTable = () =>
  bench.doc.tables.find((table) => table.table_id === (place().table ?? place().whole)) ?? bench.doc.tables[0];
export const cellAt = (row, col, table = activeTable()) =>
  table?.cells.find(
    (cell) => cell.row <= row && row < cell.row + cell.row_span && cell.col <= col && col < cell.col + cell.col_span,
  );
export const canCorrect = () => place().mode !== "grade" && Boolean(bench.doc.page);

export const note = {
  get: (doc = bench.doc.doc_id) => sessionStorage[`note ${doc}`] ?? "",
  set: (text, doc = bench.doc.doc_id) => (sessionStorage[`note ${doc}`] = text),
};

/** Fetch the place in the address. Gives whether anything on show has changed. */
export function load() {
  const { doc, page, table, whole, check, statements, recipe } = place();
  const mine = get("document", { doc, page, table, whole, check, statements, recipe }).then((answer) =>
    mine === latest ? show(answer) : latest,
  );
  return (latest = mine);
}

function show(doc) {
  if (place().mode === "grade") doc.tables = doc.tables.filter((table) => table.table_id === place().table);
  const earlier = bench.doc;
  const isOther = doc.doc_id !== earlier?.doc_id;
  if (isOther || doc.page?.number !== earlier.page?.number)
    Object.assign(bench, { block: null, boxing: false, preview: null });
  bench.doc = doc;
  bench.typed.forEach(showTyped);
  if (isOther) bench.selection = null;
  if (isOther || !news().length) acknowledge();
  else keepSelection(earlier);
  return JSON.stringify(doc) !== JSON.stringify(earlier);
}

/** Put typed text where it will be once it is saved. */
export function showTyped(edit) {
  const { doc_id, tables, page } = bench.doc;
  const items = edit.kind === "cell" ? tables.flatMap((table) => table.cells) : (page?.blocks ?? []);
  const item = items.find((each) => samePlace({ page: page.number, ...each }, edit) && each.text === edit.was);
  if (item && doc_id === edit.doc_id) Object.assign(item, { text: edit.text, was: edit.was, fact: null });
}

/** When somebody else has numbered the rows anew, the choice stays on the same part of the page. */
function keepSelection(earlier) {
  const { table: id, row, col, toRow, toCol } = bench.selection ?? {};
  const [before, table] = [earlier, bench.doc].map((doc) => doc.tables.find((each) => each.table_id === id));
  if (!before || !table || before.digest === table.digest) return;
  const again = (old) =>
    old &&
    (table.cells.find((cell) => samePlace(cell, old)) ??
      table.cells.find((cell) => cell.page === old.page && holds(cell.box, old.box)));
  const [from, to] = [cellAt(row, col, before), cellAt(toRow, toCol, before)].map(again);
  if (from && to) bench.selection = { table: id, row: from.row, col: from.col, toRow: to.row, toCol: to.col };
}

/** What others have done to the document that this reviewer has not yet acknowledged, in words. */
export function news() {
  const { history, run_id } = bench.doc;
  const deeds = history
    .filter((entry) => !seen.marks.has(mark(entry)) && !own.has(mark(entry)))
    .reverse()
    .map((entry) =>
      entry.state === "undone"
        ? `${entry.undone_by ?? "Someone"} undid this: ${entry.reviewer ?? "someone"} ${entry.what}.`
        : `${entry.reviewer ?? "Someone"} ${entry.what}${entry.note ? `: ${entry.note}` : "."}`,
    );
  return run_id === seen.run_id ? deeds : ["A run has read the document again.", ...deeds];
}

export function acknowledge() {
  const { version, run_id, history, tables } = bench.doc;
  seen = { version, run_id, marks: new Set(history.map(mark)), digests: tables.map((table) => table.digest) };
}

export const versionSeen = () => seen.version;
export const isAsSeen = (table) => !table || seen.digests.includes(table.digest);
/** What this reviewer is about to do will be no news. */
export const expect = (entry) => own.add(mark(entry));

/** Whether the engine, or a flag, points at this cell. */
export function doubtful(table) {
  if (place().mode === "grade") return () => false; // a grade must not lean on what it is to measure
  const whole = area(blockOf(table).box);
  const boxes = flagsHere()
    .map(boxOf)
    .filter((box) => box && area(box) < PART_OF_TABLE * whole);
  return (cell) =>
    cell.fact?.flagged ||
    (!cell.fact?.verified_by && cell.confidence < DOUBTFUL) ||
    (cell.page === bench.doc.page.number && boxes.some((box) => holds(box, cell.box) || holds(cell.box, box)));
}
