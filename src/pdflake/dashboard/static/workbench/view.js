// The workbench: a page's picture beside what was read from it, why it was flagged, and the verdict.

import { get } from "../api.js";
import { count, fill, h, isIn, percent, plural } from "../dom.js";
import { empty, pill } from "../parts.js";
import { change, linkTo, place, remember } from "../router.js";
import { gradeGiven, perform } from "./actions.js";
import { activeTable, bench, cellAt, flagsHere, load, note } from "./bench.js";
import { button } from "./commands.js";
import { editor, placeEditor } from "./editor.js";
import { onCopy, onKey } from "./keys.js";
import { notices } from "./notices.js";
import { PANELS, numberLine, tools } from "./panels.js";
import { drawChosen, drawPicture, picture, revealInPicture } from "./picture.js";
import { chosen, isTyping, pointed } from "./selection.js";
import { isSending } from "./sending.js";
import { currentFlag, narrowing, turnTo } from "./walking.js";

const MOST_PAGES_NAMED = 8;
// The room that a grid's row and column numbers take.
const STICKY_PIXELS = 34;
const TAB_TITLES = { tables: "Tables", text: "Text", blocks: "Blocks", contents: "All tables", history: "History" };

const PARTS = ["bench-top", "picture-tools", "reasons", "tabs", "tools", "panel", "number-line", "verdicts"];
const [top, pictureTools, reasons, tabs, toolbar, panel, number, verdicts] = PARTS.map((name) => h(`div.${name}`));
const noteField = h("input", {
  id: "note",
  "aria-label": "Note",
  placeholder: "Note",
  title: "Kept with your verdict (N)",
  maxlength: 10000,
  oninput: () => note.set(noteField.value),
});
const pageField = h("input", {
  type: "number",
  "aria-label": "Page",
  min: 1,
  onchange: () => perform(() => (turnTo(+pageField.value), pageField.blur())),
});
const [verdictButtons, pageBefore, pageAfter] = [h("div"), h("div"), h("div")];
const left = h("span.left");
const root = h(
  "div.bench",
  { onshown: () => draw({ reveal: true }) },
  top,
  h("section.pane", fill(pictureTools, pageBefore, pageField, pageAfter), picture),
  h("section.pane", reasons, tabs, toolbar, panel, number, fill(verdicts, noteField, verdictButtons), editor),
);
let drawnAt = "";
// A button that is drawn anew while it is held down never gets its click, so drawing waits for the pointer.
let [isPressed, delayed] = [false, null];

export function workbench(now, quietly) {
  if (quietly) countLeft();
  if (quietly && isSending()) return Promise.resolve(null);
  const shown = open(quietly);
  bench.loading = shown.catch(() => {});
  return shown;
}

async function open(quietly) {
  if (!root.isConnected) bench.doc = null; // whoever comes back to a document sees it afresh
  const hasChanged = await load();
  const { doc } = bench;
  if (!doc || place().doc !== doc.doc_id) return null;
  document.title = `${doc.file_name} · pdflake`;
  if (doc.status === "failed") return empty(doc.file_name, `${doc.source} could not be read: ${doc.error}`);
  if (!quietly) arrive();
  if (hasChanged || !quietly) draw({ reveal: !quietly });
  return root;
}

/** Fix in the address what was chosen for the reviewer, so that clearing a flag does not move them. */
function arrive() {
  const flag = currentFlag();
  const { table, whole, find, cell } = place();
  const isHere = (id) => bench.doc.tables.some((each) => each.table_id === id);
  const hit = find && bench.doc.tables.find((each) => each.cells.some(({ text }) => isIn(text, find)));
  const named = [table, whole, hit?.table_id, flag?.table_id].find(isHere);
  remember({ page: bench.doc.page?.number, table: named, cell: isHere(table) ? cell : null });
  const end = chosen() && cellAt(bench.selection.toRow, bench.selection.toCol);
  if (end?.page !== bench.doc.page?.number) bench.selection = null;
  bench.usualTab = activeTable() && (named || (!flag && !find)) ? "tables" : "text";
  countLeft();
}

const tabNow = () => (!bench.doc.page ? "history" : Object.hasOwn(PANELS, place().tab) ? place().tab : bench.usualTab);

function draw({ reveal = false } = {}) {
  if (!root.isConnected || !bench.doc) return;
  if (isPressed) return ((delayed = { reveal: reveal || delayed?.reveal }), placeEditor());
  const { page, page_count } = bench.doc;
  const tab = tabNow();
  const where = [bench.doc.doc_id, !place().whole && page?.number, tab, activeTable()?.table_id].join();
  const { scrollTop = 0, scrollLeft = 0 } = (where === drawnAt && panel.querySelector("[data-scroll]")) || {};
  drawnAt = where;

  fill(top, heading());
  fill(reasons, notices());
  fill(tabs, page && tabButtons(tab));
  fill(panel, PANELS[tab]());
  fill(verdictButtons, place().mode ? grading() : deciding());
  if (noteField.value !== note.get()) noteField.value = note.get();
  noteField.hidden = place().mode === "grade";
  number.hidden = tab !== "tables" || !activeTable();
  toolbar.hidden = number.hidden || place().mode === "grade";
  picture.hidden = pageField.hidden = !page;
  Object.assign(pageField, { max: page_count, disabled: place().mode === "sample" });
  if (document.activeElement !== pageField) pageField.value = page?.number ?? "";
  fill(pageBefore, page && button("pageBack", { class: "quiet", "aria-label": "Page before" }));
  fill(pageAfter, page ? pictureButtons() : h("span.muted", "This document has no pages in the lake."));
  panel.querySelector("[data-scroll]")?.scrollTo(scrollLeft, scrollTop);
  if (page) (drawPicture(tab), drawSelection({ reveal }));
}

function drawSelection({ reveal = false } = {}) {
  const [cells, meant] = [new Set(chosen()?.cells), pointed()];
  const tds = [...panel.querySelectorAll("table.grid td")];
  for (const td of tds) {
    td.ariaSelected = cells.has(td.item) ? "true" : null;
    td.classList.toggle("pointed", td.item === meant);
  }
  root.classList.toggle("typing", isTyping());
  fill(toolbar, tools());
  fill(number, numberLine());
  drawChosen();
  if (reveal) {
    const end = chosen() ? cellAt(bench.selection.toRow, bench.selection.toCol) : meant;
    const target = tds.find(({ item }) => item === end) ?? panel.querySelector("li[aria-current], mark");
    // In a whole table, the rows of the page on show come to the top.
    const opening = place().whole && tds.find(({ item }) => item.page === bench.doc.page.number);
    if (target || opening) scrollPanelTo(target ?? opening, !target);
    revealInPicture();
  }
  placeEditor();
}

/** Unlike `scrollIntoView`, it leaves the window where it is, which on a phone is at the picture. */
function scrollPanelTo(element, toTop) {
  const scroller = panel.querySelector("[data-scroll]");
  const [box, view] = [element, scroller].map((each) => each.getBoundingClientRect());
  const [above, before] = [box.top - view.top - STICKY_PIXELS, box.left - view.left - STICKY_PIXELS];
  scroller.scrollTop +=
    toTop || above < 0 ? above : Math.min(Math.max(box.bottom - view.bottom + STICKY_PIXELS, 0), above);
  scroller.scrollLeft += before < 0 ? before : Math.min(Math.max(box.right - view.right + STICKY_PIXELS, 0), before);
}

Object.assign(bench, { draw, drawSelection, tab: tabNow, drawPicture: () => drawPicture(tabNow()) });

function heading() {
  const { file_name, source, status, is_rejected, flags, pending } = bench.doc;
  const { mode, check, statements, recipe, find } = place();
  const pages = [...new Set(flags.map((flag) => flag.page).filter(Boolean))].sort((a, b) => a - b);
  const link = (page) =>
    h(
      "a.chip",
      {
        href: linkTo({ ...place(), page, flag: null, cell: null }),
        "aria-current": page === bench.doc.page?.number && "true",
      },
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
      [check, statements && "statements", recipe].map((name) => name && !find && h("code", name)),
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
  const about = [...new Set([page.kind, page.method]), `confidence ${percent(page.confidence)}`].join(" · ");
  return [
    h("span.muted", `of ${count(page_count)}`),
    button("pageOn", { class: "quiet", "aria-label": "Next page" }),
    h("span.muted.wide", { title: about }, bench.boxing ? "Drag a box around the whole table." : about),
    button("zoomOut", { class: "quiet", "aria-label": "Zoom out" }),
    button("zoomIn", { class: "quiet", "aria-label": "Zoom in" }),
    button("rotate", { class: "quiet", "aria-label": "Turn" }),
    place().mode !== "grade" && button("box", { "aria-pressed": String(bench.boxing) }),
  ];
}

function tabButtons(current) {
  const counts = {
    tables: bench.doc.tables.length,
    blocks: bench.doc.page.blocks.length,
    contents: bench.doc.contents.length,
    history: bench.doc.history.length,
  };
  const open = (tab) => () => ((bench.block = null), change({ tab }, { replace: true }));
  const buttons = Object.keys(PANELS).map((tab) =>
    h(
      "button",
      { role: "tab", "aria-selected": String(tab === current), onclick: open(tab) },
      TAB_TITLES[tab],
      counts[tab] > 0 && h("small", String(counts[tab])),
    ),
  );
  return [
    buttons,
    place().mode !== "grade" &&
      h(
        "div",
        ["undo", "redo"].map((name) => button(name, { class: "quiet" })),
      ),
  ];
}

// The buttons keep their places whatever is possible, so that a late click cannot land on another verdict.
const deciding = () => [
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
  const { mode, size, seed, cell, find, entity } = place();
  const counters = {
    sample: async () =>
      `${plural((await get("sample", { size, seed })).rows.filter((row) => !row.verdict).length, "page")} left`,
    grade: async () =>
      `${plural((await get("to_grade", { graded: cell && "numbers" })).graded, cell ? "number" : "table")} graded`,
    search: async () => `Hits of “${find}”`,
    figures: async () =>
      `${plural((await get("financials", { entity })).filter((row) => row.flagged).length, "flagged figure")} left`,
    queue: async () =>
      get("left", narrowing()).then(
        ({ flags, total }) => `${plural(flags, "flag")} left in ${plural(total, "document")}`,
      ),
  };
  const counter = counters[mode ?? (find ? "search" : entity ? "figures" : "queue")] ?? counters.queue;
  left.textContent = await counter().catch(() => "");
}

function release() {
  const wanted = delayed;
  [isPressed, delayed] = [false, null];
  if (wanted) draw(wanted);
}

root.addEventListener("pointerdown", (event) => (isPressed = Boolean(event.target.closest("button, a, li"))), true);
for (const name of ["pointerup", "pointercancel"]) addEventListener(name, () => setTimeout(release), true);
addEventListener("click", () => (isPressed = false), true);
panel.addEventListener("scroll", placeEditor, true);
addEventListener("keydown", (event) => root.isConnected && bench.doc && onKey(event));
addEventListener("copy", (event) => root.isConnected && bench.doc && onCopy(event));
