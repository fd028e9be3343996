// Moving on: from flag to flag through the queue, or through a sample. Nothing here happens by itself.

import { get } from "../api.js";
import { toast } from "../parts.js";
import { change, go, linkTo, pageLink, place } from "../router.js";
import { activeTable, bench } from "./bench.js";

export const sampleLink = (row, { size, seed }) => pageLink(row.doc_id, { page: row.page, mode: "sample", size, seed });
export const gradeLink = (row) =>
  pageLink(row.doc_id, { page: row.page_start, table: row.table_id, whole: row.table_id, mode: "grade" });

/** A flag's name in the address. Unlike its place in the list, it stays the same as other checks are cleared. */
function flagKey(flag) {
  const alike = bench.doc.flags.filter((other) => other.page === flag.page && other.check === flag.check);
  return [flag.check, alike.indexOf(flag) || null].filter(Boolean).join(".");
}

const wanted = (flags) =>
  flags.filter((flag) => [undefined, flag.check].includes(place().check) && flag.check !== "rejected");

/** The flag in the address or, with none there, the page's first. Those on the whole document come after all pages'. */
export function currentFlag() {
  const flags = wanted(bench.doc.flags);
  const here = flags.filter((flag) => [null, bench.doc.page?.number].includes(flag.page));
  if (place().flag) return here.find((flag) => flagKey(flag) === place().flag);
  return here[0]?.page != null || here.length === flags.length ? here[0] : undefined;
}

export function showFlag(flag) {
  bench.selection = null;
  change({
    page: flag.page ?? place().page,
    flag: flagKey(flag),
    table: flag.table_id,
    tab: flag.table_id ? "tables" : place().tab,
  });
}

/** A sampled page stands alone, and a table that is being graded keeps to its own pages. */
export function canTurnTo(page) {
  const { page_start = 1, page_end = bench.doc.page_count } = (place().mode === "grade" && activeTable()) || {};
  return place().mode !== "sample" && Number.isInteger(page) && page_start <= page && page <= page_end;
}

export const turnTo = (page) => canTurnTo(page) && change({ page, flag: null });

export async function step(way) {
  const { mode } = place();
  if (mode) return way === "back" ? history.back() : { sample: nextPage, grade: nextTable }[mode]?.();
  const flag = neighbour(way);
  if (flag) return showFlag(flag);
  const { at, check } = place();
  const next = await get("step", { doc: bench.doc.doc_id, way, at, check });
  const [first] = wanted(bench.doc.flags);
  if (next.doc) go(pageLink(next.doc, { at: next.at, check }));
  else if (!first || bench.doc.is_rejected) go(linkTo({ view: "queue", check }));
  else if (first === currentFlag()) toast("This is the only document left in the queue.");
  else showFlag(first);
}

/** The next flag in this document. If the current one has been cleared, the page says where that is. */
function neighbour(way) {
  const flags = bench.doc.is_rejected ? [] : wanted(bench.doc.flags);
  const page = bench.doc.page?.number ?? 0;
  const at = flags.indexOf(currentFlag());
  if (at >= 0) return flags[at + (way === "on" ? 1 : -1)];
  return way === "on"
    ? flags.find((flag) => (flag.page ?? Infinity) >= page)
    : flags.findLast((flag) => (flag.page ?? Infinity) < page);
}

async function nextPage() {
  const { size, seed, doc, page } = place();
  const { rows } = await get("sample", { size, seed });
  const at = rows.findIndex((row) => row.doc_id === doc && row.page === +page);
  const next = rows.slice(at + 1).find((row) => !row.verdict);
  go(next ? sampleLink(next, { size, seed }) : linkTo({ view: "sample", size, seed }));
}

async function nextTable() {
  const next = (await get("to_grade")).rows.find((row) => row.table_id !== place().table);
  go(next ? gradeLink(next) : linkTo({ view: "grade" }));
}
