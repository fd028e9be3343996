// What a reviewer's commands send: corrections, verdicts and grades, and undoing and redoing them.

import { capitalised, h } from "../dom.js";
import { ask, toast } from "../parts.js";
import { nameField } from "../reviewer.js";
import { go, pageLink, place } from "../router.js";
import { activeTable, bench, flagsHere, isAsSeen, note, showTyped } from "./bench.js";
import { act, allSent } from "./sending.js";
import { blocking, dropWaiting, inTurn } from "./turns.js";

const DOING = {
  add_table: "Reading the box",
  split_row: "Splitting",
  split_column: "Splitting",
  split_cell: "Splitting",
};
const page = () => bench.doc.page?.number;

/** Do `task` in its turn, once typed text is saved. What follows waits for it, and for any page that it opens. */
export const perform = (task) =>
  inTurn(() =>
    blocking(async () => {
      await allSent();
      await task();
      await bench.loading;
    }),
  );

/** Change the active table, provided that it is still as it is shown. Gives whether that was saved. */
export async function correct(edit, typed) {
  const { table_id, digest } = activeTable() ?? {};
  const body = { edit: { table_id, digest, page: page(), ...edit } };
  const wasSeen = isAsSeen(activeTable());
  const stillFits = () => wasSeen && activeTable()?.digest === digest;
  return confirmed(await act("correct", body, { again: "Correct it", stillFits, doing: DOING[edit.kind], typed }));
}

/** What names a cell to the server: its place and its text as they were seen, and not its number. */
export function asSeen({ page, box, text, row, col }) {
  const { table_id, digest } = activeTable();
  return { table_id, digest, page, box, was: text, row, col };
}

/** Text shows at once, and is saved behind the reviewer's back. */
export function setText(edit) {
  const typed = { ...edit, doc_id: bench.doc.doc_id };
  bench.typed.push(typed);
  showTyped(typed);
  act("correct", { edit }, { typed }).then(confirmed);
}

export const acceptNumber = async (cell) =>
  confirmed(await act("correct", { edit: { kind: "accept_number", ...asSeen(cell) } }, { again: "Accept it" }));

export async function describe() {
  const table = activeTable();
  const examples = { caption: "", unit: "In millions of US dollars", period: "Three months ended 30 June 2024" };
  const fields = Object.entries(examples).map(([name, placeholder]) =>
    h("input", { name, placeholder, value: table[name] ?? "", maxlength: 2000, autofocus: name === "caption" }),
  );
  const labels = fields.map((field) => h("label", capitalised(field.name), field));
  const about = h("p.muted", "Write the unit and the period as a report prints them. The table's numbers follow them.");
  if (!(await ask("Describe the table", [labels, about], { yes: "Save" }))) return;
  if (fields.every((field) => field.value.trim() === (table[field.name] ?? ""))) return;
  const values = Object.fromEntries(fields.map((field) => [field.name, field.value]));
  const [{ row }] = table.cells;
  const text = Object.values(values).filter(Boolean).join("; ");
  await correct({ kind: "describe_table", table_id: table.table_id, digest: table.digest, row, ...values }, { text });
}

export async function verdict(name, number) {
  const labels = { right: "Mark it right", wrong: "Mark it wrong", accept: "Accept", reject: "Reject" };
  const body = {
    verdict: name,
    page: number,
    // Read when the request is sent, so that after being asked again it covers what the reviewer was then told of.
    get flags() {
      return (number ? flagsHere() : bench.doc.flags).map((flag) => flag.name);
    },
  };
  confirmed(await act("verdict", body, { again: labels[name], withNote: true }));
}

export async function reject() {
  note.set(note.get() + dropWaiting());
  const reason = h("input", {
    "aria-label": "Why",
    placeholder: "Why (optional)",
    autofocus: true,
    value: note.get(),
    oninput: () => note.set(reason.value),
  });
  const about = `${bench.doc.file_name} leaves the published tables, with its harvested rows. You can undo this.`;
  if (await ask("Reject the document?", [h("p", about), reason], { yes: "Reject document", danger: true }))
    await verdict("reject");
  else bench.draw();
}

const grades = new Map();
const gradeKey = () => `${place().table} ${place().cell}`;

/** The grade that the sampled page, table or number has. */
export function gradeGiven() {
  if (place().mode === "grade") return grades.get(gradeKey());
  return bench.doc.history.find(
    (entry) => entry.page === page() && entry.state !== "undone" && ["right", "wrong"].includes(entry.kind),
  )?.kind;
}

export async function grade(name) {
  const { mode, table, cell } = place();
  if (mode === "sample") return verdict(name, page());
  const [key, [row, col]] = [gradeKey(), cell?.split(",").map(Number) ?? []];
  if (await act("grade", { table_id: table, row, col, right: name === "right" })) {
    grades.set(key, name);
    bench.draw();
    toast(`Graded ${name}.`);
  }
}

// What can be undone is in the document's history. What this browser has undone since its last new action is kept here.
const redoKey = (doc = bench.doc.doc_id) => `redo ${doc} ${nameField.value.trim()}`;
export const redoable = () => JSON.parse(localStorage[redoKey()] ?? "[]");
export const lastOwn = () =>
  bench.doc.history.find(
    (entry) => entry.reviewer === nameField.value.trim() && !["undone", "superseded"].includes(entry.state),
  );

export async function undo(target) {
  const [key, earlier] = [redoKey(), redoable()];
  const answer = await act("undo", { target }, { again: "Undo" });
  if (!answer) return;
  localStorage[key] = JSON.stringify([...earlier, target]);
  bench.draw();
  toast(`Undone: ${answer.undone?.what ?? "that"}.`);
}

export async function redo() {
  const [key, targets] = [redoKey(), redoable()];
  const answer = await act("redo", { target: targets.pop() }, { again: "Redo" });
  if (!answer) return;
  localStorage[key] = JSON.stringify(targets);
  bench.draw();
  toast(`Redone: ${bench.doc.history.find((entry) => entry.id === answer.id)?.what ?? "that"}.`);
}

function confirmed(answer) {
  if (!answer) return false;
  const { id, doc_id } = answer;
  localStorage.removeItem(redoKey(doc_id));
  const entry = bench.doc?.history.find((each) => each.id === id);
  const run = () => (place().doc === doc_id ? perform(() => undo(id)) : go(pageLink(doc_id, { tab: "history" })));
  toast(entry ? `You ${entry.what}.` : "Saved.", { action: { label: "Undo", run } });
  bench.draw();
  return true;
}
