// Moving on: from flag to flag through the queue, or through hits, figures or a sample.
// Nothing here happens by itself.

import { get } from "../api.js";
import { progress, toast } from "../parts.js";
import { change, go, linkTo, pageLink, place } from "../router.js";
import { activeTable, bench } from "./bench.js";

/** The part of the queue that the address asks for. */
export const narrowing = ({ check, statements, recipe, run } = place()) => ({ check, statements, recipe, run });
export const hitLink = ({ doc_id, page, part, hit }, { text, name, status, run }) =>
  pageLink(doc_id, { page, find: text, name, status, run, part, hit });
export const figureLink = ({ doc_id, page, table_id, row, col, entity }) =>
  pageLink(doc_id, { page, table: table_id, cell: `${row},${col}`, entity });
export const sampleLink = (row, { size, seed }) => pageLink(row.doc_id, { page: row.page, mode: "sample", size, seed });
export const gradeLink = ({ doc_id, table_id, page, page_start, row, col }) =>
  pageLink(doc_id, {
    page: page ?? page_start,
    table: table_id,
    whole: table_id,
    cell: page && `${row},${col}`,
    mode: "grade",
  });

// The flag that was last on show. Once it is cleared, the walk goes on from its place in the order.
let passed = null;

/** A flag's name in the address. Unlike its place in the list, it stays the same as other checks are cleared. */
function flagKey(flag) {
  const alike = bench.doc.flags.filter((other) => other.page === flag.page && other.check === flag.check);
  return [flag.check, alike.indexOf(flag) || null].filter(Boolean).join(".");
}

const wanted = (flags) => flags.filter((flag) => flag.is_wanted && flag.check !== "rejected");

/** The flag in the address or, with none there, the worst that can be seen on this page. */
export function currentFlag() {
  const flags = wanted(bench.doc.flags);
  const here = flags.filter((flag) => [null, bench.doc.page?.number].includes(flag.page));
  const found = place().flag
    ? here.find((flag) => flagKey(flag) === place().flag)
    : here.find((flag) => flag.page != null || flag === flags[0]);
  passed = found ?? passed;
  return found;
}

export function showFlag(flag) {
  bench.selection = null;
  change({
    page: flag.page ?? place().page,
    flag: flagKey(flag),
    table: flag.table_id,
    cell: null,
    tab: flag.table_id ? "tables" : place().tab,
  });
}

/** A sampled page stands alone, and a table that is being graded keeps to its own pages. */
export function canTurnTo(page) {
  const { page_start = 1, page_end = bench.doc.page_count } = (place().mode === "grade" && activeTable()) || {};
  return place().mode !== "sample" && Number.isInteger(page) && page_start <= page && page <= page_end;
}

export const turnTo = (page) =>
  canTurnTo(page) && change({ page, flag: null, cell: place().mode === "grade" ? place().cell : null });

export async function step(way) {
  const { mode, find, entity } = place();
  const onward = { sample: nextPage, grade: nextToGrade }[mode] ?? (find ? nextHit : entity && nextFigure);
  if (onward) return way === "back" ? history.back() : onward();
  const flag = neighbour(way);
  if (flag) return showFlag(flag);
  const next = await get("step", { doc: bench.doc.doc_id, way, at: place().at, ...narrowing() });
  const [first] = wanted(bench.doc.flags);
  if (next.doc) go(pageLink(next.doc, { at: next.at, ...narrowing() }));
  else if (!first || bench.doc.is_rejected) go(linkTo({ view: "queue", ...narrowing() }));
  else if (first === currentFlag()) toast("This is the only document left in the queue.");
  else showFlag(first);
}

/** The next flag in this document, which has the worst first and those alike by page. */
function neighbour(way) {
  const flags = bench.doc.is_rejected ? [] : wanted(bench.doc.flags);
  const at = flags.indexOf(currentFlag());
  if (at >= 0) return flags[at + (way === "on" ? 1 : -1)];
  if (passed?.doc_id !== bench.doc.doc_id) return way === "on" ? flags[0] : undefined;
  const isLater = (flag) =>
    flag.harm < passed.harm || (flag.harm === passed.harm && (flag.page ?? Infinity) >= passed.page);
  const here = flags.find((flag) => flag.page === bench.doc.page?.number);
  return way === "on" ? (here ?? flags.find(isLater)) : flags.findLast((flag) => !isLater(flag));
}

async function nextHit() {
  const { find: text, name, status, run, part, hit, doc, page } = place();
  const filter = { text, name, status, run };
  const done = progress("Searching");
  try {
    for (let more = part ? { part, skip: +hit + 1 } : {}; more;) {
      const found = await get("pages", { ...filter, ...more });
      const next = found.rows.find((row) => row.doc_id !== doc || row.page !== +page);
      if (next) return go(hitLink(next, filter));
      more = found.more;
    }
    toast("This is the last hit.");
  } finally {
    done();
  }
}

async function nextFigure() {
  const { entity, table, cell } = place();
  const rows = await get("financials", { entity });
  const isHere = (row) => row.table_id === table && `${row.row},${row.col}` === cell;
  const at = rows.findIndex(isHere) + 1;
  const next = [...rows.slice(at), ...rows.slice(0, at)].find((row) => row.flagged && !isHere(row));
  bench.selection = null;
  go(next ? figureLink(next) : linkTo({ view: "financials", entity }));
}

async function nextPage() {
  const { size, seed, doc, page } = place();
  const { rows } = await get("sample", { size, seed });
  const at = rows.findIndex((row) => row.doc_id === doc && row.page === +page);
  const next = rows.slice(at + 1).find((row) => !row.verdict);
  go(next ? sampleLink(next, { size, seed }) : linkTo({ view: "sample", size, seed }));
}

async function nextToGrade() {
  const { table, cell } = place();
  const { rows } = await get("to_grade", { graded: cell && "numbers" });
  const next = rows.find((row) => row.table_id !== table || (cell && `${row.row},${row.col}` !== cell));
  bench.selection = null;
  go(next ? gradeLink(next) : linkTo({ view: "grade" }));
}
