// The document on the workbench, and sending what a reviewer does to it.

import { get, post } from "../api.js";
import { h } from "../dom.js";
import { ask, toast } from "../parts.js";
import { reviewer } from "../reviewer.js";
import { place } from "../router.js";

/**
 * `doc` is the server's answer for the page on show. `selection` is `{table, row, col, toRow, toCol}`, and `editing`
 * the cell or block that is being typed in. `seen` is the last state of the document that the reviewer has been told of.
 */
export const bench = {
  doc: null,
  selection: null,
  editing: null,
  block: null,
  boxing: false,
  preview: null,
  busy: false,
  draw() {},
};

const DOUBTFUL = 0.9;
// A flag's box points at cells only if it is well short of the whole table.
const PART_OF_TABLE = 0.8;

let seen = null;
let asked = 0;

const mark = (entry) => `${entry.id}${entry.state === "undone" ? " undone" : ""}`;
export const area = ([x0, y0, x1, y1]) => (x1 - x0) * (y1 - y0);
export const boxOf = (flag) => flag.x0 != null && [flag.x0, flag.y0, flag.x1, flag.y1];
export const holds = ([x0, y0, x1, y1], [a, b, c, d]) =>
  x0 <= (a + c) / 2 && (a + c) / 2 <= x1 && y0 <= (b + d) / 2 && (b + d) / 2 <= y1;
export const flagsHere = () =>
  bench.doc.flags.filter((flag) => flag.page == null || flag.page === bench.doc.page?.number);
export const blockOf = (table) => bench.doc.page.blocks.find((block) => block.table_id === table.table_id);
export const activeTable = () =>
  bench.doc.tables.find((table) => table.table_id === place().table) ?? bench.doc.tables[0];

export const note = {
  get: () => sessionStorage[`note ${bench.doc.doc_id}`] ?? "",
  set: (text) => (sessionStorage[`note ${bench.doc.doc_id}`] = text),
};

/** Fetch the place in the address. Gives whether anything on show has changed. */
export async function load() {
  const mine = ++asked;
  const { doc: id, page, whole, check } = place();
  const doc = await get("document", { doc: id, page, whole, check });
  if (mine !== asked) return false;
  if (place().mode === "grade") doc.tables = doc.tables.filter((table) => table.table_id === place().table);
  const earlier = bench.doc;
  if (doc.doc_id !== earlier?.doc_id || doc.page?.number !== earlier.page?.number) {
    Object.assign(bench, { editing: null, block: null, boxing: false, preview: null });
  }
  bench.doc = doc;
  if (doc.doc_id !== earlier?.doc_id) bench.selection = null;
  if (doc.doc_id !== earlier?.doc_id || !news().length) acknowledge();
  return JSON.stringify(doc) !== JSON.stringify(earlier);
}

/** What others have done to the document that this reviewer has not yet acknowledged, in words. */
export function news() {
  const { history, run_id } = bench.doc;
  const deeds = history
    .filter((entry) => !seen.marks.has(mark(entry)))
    .reverse()
    .map((entry) =>
      entry.state === "undone"
        ? `${entry.undone_by ?? "Someone"} undid this: ${entry.reviewer ?? "someone"} ${entry.what}.`
        : `${entry.reviewer ?? "Someone"} ${entry.what}${entry.note ? `: ${entry.note}` : "."}`,
    );
  return run_id === seen.run_id ? deeds : ["A run has read the document again.", ...deeds];
}

export function acknowledge() {
  const { version, run_id, history } = bench.doc;
  seen = { version, run_id, marks: new Set(history.map(mark)) };
}

/** Whether the engine, or a flag, points at this cell. */
export function doubtful(table) {
  if (place().mode === "grade") return () => false; // a grade must not lean on what it is to measure
  const whole = area(blockOf(table).box);
  const boxes = flagsHere()
    .map(boxOf)
    .filter((box) => box && area(box) < PART_OF_TABLE * whole);
  return (cell) =>
    cell.confidence < DOUBTFUL ||
    (cell.page === bench.doc.page.number && boxes.some((box) => holds(box, cell.box) || holds(cell.box, box)));
}

/**
 * Send one action, and give the server's answer, or null if nothing was saved. If the document has changed unseen, the
 * reviewer is told and asked again, provided that `stillFits` finds the action to mean the same.
 */
export async function act(name, body, { again, stillFits = () => true, withNote = false } = {}) {
  if (bench.busy) return null;
  bench.busy = true;
  document.body.classList.add("busy");
  try {
    const by = {
      doc_id: bench.doc.doc_id,
      reviewer: await reviewer(),
      note: withNote ? note.get() : "",
      action_id: newId(),
    };
    while (by.reviewer) {
      try {
        return await send(name, { ...body, by: { ...by, seen: seen.version } });
      } catch (error) {
        if (error.status !== 409) throw error;
        if (!(await askAgain(again, stillFits))) break;
      }
    }
  } catch (error) {
    toast(`Not saved: ${error.message}`, { failed: true });
  } finally {
    bench.busy = false;
    document.body.classList.remove("busy");
    bench.draw();
  }
  return null;
}

async function send(name, body) {
  const answer = await post(name, body);
  seen.marks.add(answer.undone ? `${answer.undone.id} undone` : answer.id);
  if (body.by.note) sessionStorage.removeItem(`note ${body.by.doc_id}`);
  if (place().doc === body.by.doc_id) await load();
  dispatchEvent(new Event("acted"));
  return answer;
}

async function askAgain(label, stillFits) {
  await load();
  const told = h(
    "ul",
    news().map((deed) => h("li", deed)),
  );
  const fits = stillFits();
  acknowledge();
  bench.draw();
  const body = [
    told,
    h(
      "p",
      fits ? "Nothing of yours was saved." : "Nothing of yours was saved. Look at it as it is now, and try again.",
    ),
  ];
  return ask("This document has changed since you opened it", body, {
    yes: fits && `${label} anyway`,
    no: "Look first",
    wary: true,
  });
}

const newId = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");
