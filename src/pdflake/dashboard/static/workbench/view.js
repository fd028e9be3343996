// The workbench: a page's picture beside what was read from it, why it was flagged, and the verdict.

import { get } from "../api.js";
import { count, fill, h, percent, plural } from "../dom.js";
import { empty, pill } from "../parts.js";
import { change, linkTo, place, remember } from "../router.js";
import { acknowledge, activeTable, bench, doubtful, flagsHere, load, news, note } from "./bench.js";
import { button, gradeGiven, press } from "./commands.js";
import { chosen, move } from "./grid.js";
import { PANELS, tools } from "./panels.js";
import { drawChosen, drawPicture, picture, revealInPicture } from "./picture.js";
import { currentFlag, showFlag, turnTo } from "./walking.js";

const MOST_PAGES_NAMED = 12;
const QUESTIONS = {
  sample: "Is everything on this page read rightly: its text, its order and its tables?",
  grade: "Is this table exactly right: every row, column, merged cell and text?",
};

const [top, pictureTools, reasons, tabs, toolbar, panel, verdicts] = [
  "bench-top",
  "picture-tools",
  "reasons",
  "tabs",
  "tools",
  "panel",
  "verdicts",
].map((name) => h(`div.${name}`));
const noteField = h("input", {
  id: "note",
  "aria-label": "Note",
  placeholder: "Note",
  title: "Kept with your verdict (N)",
  maxlength: 10000,
  oninput: () => note.set(noteField.value),
});
const verdictButtons = h("div");
const left = h("span.left");
const root = h(
  "div.bench",
  { onshown: () => draw({ reveal: true }) },
  top,
  h("section.pane", pictureTools, picture),
  h("section.pane", reasons, tabs, toolbar, panel, fill(verdicts, noteField, verdictButtons)),
);
let drawnAt = "";

export async function workbench(now, quietly) {
  if (quietly) countLeft();
  if (quietly && bench.busy) return null;
  if (!root.isConnected) bench.doc = null; // whoever comes back to a document sees it afresh
  const hasChanged = await load();
  const { doc } = bench;
  if (!doc || place().doc !== doc.doc_id) return null;
  document.title = `${doc.file_name} · pdflake`;
  if (doc.status === "failed") return empty(doc.file_name, `${doc.source} could not be read: ${doc.error}`);
  if (!quietly) arrive();
  if (root.isConnected && (hasChanged || !quietly) && !(quietly && bench.editing)) draw({ reveal: !quietly });
  return root;
}

/** Fix in the address what was chosen for the reviewer, so that clearing a flag does not move them. */
function arrive() {
  const flag = currentFlag();
  const { table, find, mode } = place();
  remember({ page: bench.doc.page?.number, table: table ?? flag?.table_id });
  const active = activeTable();
  const first = active && !chosen() && !find && !mode && active.cells.find(doubtful(active));
  if (first)
    bench.selection = { table: active.table_id, row: first.row, col: first.col, toRow: first.row, toCol: first.col };
  bench.usualTab = active && !find && (flag?.table_id || table || !flag) ? "tables" : "text";
  countLeft();
}

const tabNow = () => (Object.hasOwn(PANELS, place().tab) ? place().tab : bench.usualTab);

function draw({ reveal = false } = {}) {
  if (!root.isConnected || !bench.doc) return;
  const { page } = bench.doc;
  const tab = page ? tabNow() : "history";
  const where = [bench.doc.doc_id, place().whole ?? page?.number, tab, activeTable()?.table_id].join();
  const { scrollTop = 0, scrollLeft = 0 } = (where === drawnAt && panel.querySelector("[data-scroll]")) || {};
  drawnAt = where;

  fill(top, heading());
  fill(reasons, notices());
  fill(tabs, page && tabButtons(tab));
  fill(panel, PANELS[tab]()).querySelector("[data-scroll]")?.scrollTo(scrollLeft, scrollTop);
  fill(verdictButtons, place().mode ? grading() : deciding());
  noteField.value = note.get();
  noteField.hidden = place().mode === "grade";
  toolbar.hidden = tab !== "tables" || !activeTable() || place().mode === "grade";
  picture.hidden = !page;
  fill(pictureTools, page ? pictureButtons() : h("span.muted", "This document has no pages in the lake."));
  if (page) (drawPicture(tab), drawSelection({ reveal }));
  const field = panel.querySelector(".editor textarea");
  if (field && !document.querySelector("dialog")) (field.focus(), bench.editing.block == null && field.select());
}

function drawSelection({ reveal = false } = {}) {
  const cells = new Set(chosen()?.cells);
  for (const td of panel.querySelectorAll("table.grid td")) td.ariaSelected = cells.has(td.cell) ? "true" : null;
  fill(toolbar, tools());
  drawChosen();
  if (!reveal) return;
  const { toRow, toCol } = bench.selection ?? {};
  const end = [...panel.querySelectorAll("td[aria-selected]")].find(
    ({ cell }) => cell.row === toRow && cell.col === toCol,
  );
  (end ?? panel.querySelector("li[aria-current], mark"))?.scrollIntoView({ block: "nearest", inline: "nearest" });
  revealInPicture();
}

Object.assign(bench, { draw, drawSelection, drawPicture: () => drawPicture(tabNow()) });

function heading() {
  const { file_name, source, status, is_rejected, flags, pending } = bench.doc;
  const { mode, check } = place();
  const pages = [...new Set(flags.map((flag) => flag.page).filter(Boolean))];
  const link = (page) =>
    h(
      "a.chip",
      { href: linkTo({ ...place(), page, flag: null }), "aria-current": page === bench.doc.page?.number && "true" },
      String(page),
    );
  const from = Math.max(Math.min(pages.indexOf(bench.doc.page?.number) - 2, pages.length - MOST_PAGES_NAMED), 0);
  return [
    h("h1", { title: source }, file_name),
    mode !== "grade" && pill(is_rejected ? "rejected" : status),
    pending > 0 &&
      h("small.muted", { title: "It is saved. The tables and checks follow once it is committed." }, "committing…"),
    !mode &&
      pages.length > 0 &&
      h(
        "div.flagged",
        "Flagged pages",
        pages.slice(from, from + MOST_PAGES_NAMED).map(link),
        pages.length > MOST_PAGES_NAMED && `of ${pages.length}`,
      ),
    h(
      "div.walk",
      check && h("code", check),
      left,
      button("back", { showKey: true }),
      button("next", { showKey: true, class: isDone() && "primary" }),
      button("help", { class: "quiet" }),
    ),
  ];
}

const isDone = () => (place().mode ? Boolean(gradeGiven()) : bench.doc.is_rejected || !flagsHere().length);

function pictureButtons() {
  const { page, page_count } = bench.doc;
  const number = h("input", {
    type: "number",
    "aria-label": "Page",
    min: 1,
    max: page_count,
    value: page.number,
    disabled: place().mode === "sample",
    onchange: () => turnTo(+number.value),
  });
  const about = [...new Set([page.kind, page.method]), `confidence ${percent(page.confidence)}`].join(" · ");
  return [
    button("pageBack", { class: "quiet", "aria-label": "Page before" }),
    number,
    h("span.muted", `of ${count(page_count)}`),
    button("pageOn", { class: "quiet", "aria-label": "Next page" }),
    h("span.muted.wide", { title: about }, bench.boxing ? "Drag a box around the whole table." : about),
    button("zoomOut", { class: "quiet", "aria-label": "Zoom out" }),
    button("zoomIn", { class: "quiet", "aria-label": "Zoom in" }),
    button("rotate", { class: "quiet", "aria-label": "Turn" }),
    place().mode !== "grade" && button("box", { "aria-pressed": String(bench.boxing) }),
  ];
}

function notices() {
  const { mode } = place();
  const told = news();
  const reason = (flag) =>
    h(
      "button.reason",
      { "data-state": flag.severity, "aria-current": flag === currentFlag() && "true", onclick: () => showFlag(flag) },
      h("span", flag.page == null && h("b", "Whole document: "), flag.message),
      h("code", flag.check),
    );
  const remark = (flag) => h("div.reason", { "data-state": "info" }, h("span", flag.message), h("code", flag.check));
  const others = bench.doc.flags.length;
  return [
    told.length > 0 &&
      h(
        "div.notice.about",
        { "data-state": "info", role: "alert" },
        h("div", told.join(" ")),
        h("button", { onclick: () => (acknowledge(), draw()) }, "Got it"),
      ),
    mode && h("div.reason", { "data-state": "info" }, QUESTIONS[mode]),
    mode !== "grade" && [flagsHere().map(reason), bench.doc.remarks.map(remark)],
    !mode &&
      !flagsHere().length &&
      h(
        "div.reason",
        { "data-state": "ok" },
        others
          ? `No flag is open on this page. The document has ${plural(others, "other flag")}.`
          : "No flag is open in this document.",
      ),
  ];
}

function tabButtons(current) {
  const counts = {
    tables: bench.doc.tables.length,
    blocks: bench.doc.page.blocks.length,
    history: bench.doc.history.length,
  };
  const open = (tab) => () => (
    Object.assign(bench, { editing: null, block: null }),
    change({ tab }, { replace: true })
  );
  return Object.keys(PANELS).map((tab) =>
    h(
      "button",
      { role: "tab", "aria-selected": String(tab === current), onclick: open(tab) },
      tab[0].toUpperCase() + tab.slice(1),
      counts[tab] > 0 && h("small", String(counts[tab])),
    ),
  );
}

// The buttons keep their places whatever is possible, so that a late click cannot land on another verdict.
const deciding = () => [
  button("undo", { class: "quiet" }),
  button("reject", { showKey: true, class: "wary" }),
  button("acceptAll", { showKey: true }),
  button("acceptPage", { showKey: true, class: "primary" }),
];
const grading = () => [
  gradeGiven() && h("span.muted", "Graded ", pill(gradeGiven())),
  button("wrong", { showKey: true, class: "wary" }),
  button("right", { showKey: true, class: "primary" }),
];

async function countLeft() {
  const { mode, check, size, seed } = place();
  const counters = {
    sample: async () =>
      `${plural((await get("sample", { size, seed })).rows.filter((row) => !row.verdict).length, "page")} left`,
    grade: async () => `${plural((await get("to_grade")).graded, "table")} graded`,
    queue: async () =>
      get("queue", { check }).then(
        ({ flags, total }) => `${plural(flags, "flag")} left in ${plural(total, "document")}`,
      ),
  };
  left.textContent = await (counters[mode] ?? counters.queue)().catch(() => "");
}

addEventListener("keydown", (event) => {
  if (!root.isConnected || document.querySelector("dialog") || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target.matches("input, textarea, select")) {
    if (event.target === noteField && !event.isComposing && ["Enter", "Escape"].includes(event.key)) noteField.blur();
    return;
  }
  if (event.key === "Escape") (Object.assign(bench, { boxing: false, editing: null }), draw());
  else if (event.key === "Enter" && event.target.matches("button, a")) return;
  else if (move(event) || press(event)) event.preventDefault();
});
