// The page's picture, upright, with its blocks, cells, flags and search hits drawn on it.

import { address, get, request } from "../api.js";
import { fill, h, svg } from "../dom.js";
import { change, place, remember } from "../router.js";
import { correct, perform } from "./actions.js";
import { activeTable, bench, blockOf, boxOf, doubtful, flagsHere, holds } from "./bench.js";
import { pressCell } from "./grid.js";
import { chosen, pointed } from "./selection.js";
import { currentFlag } from "./walking.js";

const ZOOMS = [0.5, 0.75, 1, 1.4, 2, 3];
const FURNITURE = ["header", "footer", "watermark", "struck"];
// In points: a smaller box is a slip of the hand.
const SMALLEST_BOX = 8;
// A reviewer who is still on a page after this long is looking at it, and not passing through.
const [GLANCE_MILLISECONDS, DWELL_MILLISECONDS] = [80, 1200];

const image = svg("image", { preserveAspectRatio: "none" });
const [paper, marks, hits, selected, dragged] = [
  svg("rect.paper"),
  svg("g"),
  svg("g.hits"),
  svg("g.selected"),
  svg("g.dragged"),
];
const turned = svg("g", paper, image, marks, hits, selected, dragged);
const sheet = svg("svg.sheet", { role: "img", "aria-label": "The page", onpointerdown: startBox }, turned);
const message = h("div.notice", { hidden: true, "data-state": "review" });
export const picture = h("div.picture", message, sheet);

const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

let shown = { page: null, hits: null, extraTurn: 0 };
let zoomStep = ZOOMS.indexOf(1);

const rect = ([x0, y0, x1, y1], name, more = {}) =>
  svg("rect", { x: x0, y: y0, width: Math.abs(x1 - x0), height: Math.abs(y1 - y0), class: name, ...more });

export function zoom(steps) {
  zoomStep = Math.min(Math.max(zoomStep + steps, 0), ZOOMS.length - 1);
  bench.draw({ reveal: true });
}

export function rotate() {
  shown.extraTurn += 90;
  bench.draw({ reveal: true });
}

export function drawPicture(tab) {
  const { doc_id, page, tables } = bench.doc;
  const { width, height, number } = page;
  if (shown.page !== `${doc_id} ${number}`)
    fetchImage((shown = { page: `${doc_id} ${number}`, extraTurn: 0 }), doc_id, number);
  if (shown.hits !== (place().find ?? "")) fetchHits(shown, doc_id, number, (shown.hits = place().find ?? ""));

  // A table printed sideways on an upright page is turned while it is the one being looked at.
  const angle =
    (((tab === "tables" && activeTable()?.cells.length > 1 ? activeTable().angle : page.angle) ?? 0) +
      shown.extraTurn) %
    360;
  const shift = { 0: [0, 0], 90: [height, 0], 180: [width, height], 270: [0, width] }[angle];
  turned.setAttribute("transform", `translate(${shift}) rotate(${angle})`);
  sheet.setAttribute("viewBox", angle % 180 ? `0 0 ${height} ${width}` : `0 0 ${width} ${height}`);
  sheet.style.width = `${100 * ZOOMS[zoomStep]}%`;
  sheet.classList.toggle("boxing", bench.boxing);
  for (const element of [paper, image]) (element.setAttribute("width", width), element.setAttribute("height", height));

  const flags = place().mode === "grade" ? [] : flagsHere().filter(boxOf);
  fill(
    marks,
    page.blocks.map((block, at) => !block.table_id && blockMark(block, at, tab === "blocks")),
    bench.preview ? bench.preview.cells.map((cell) => rect(cell.box, "candidate")) : tables.map(cellMarks),
    flags.map((flag) => rect(boxOf(flag), ["flag", flag === currentFlag() && "current"])),
    tab === "blocks" && readingOrder(page.blocks, angle),
  );
}

export function drawChosen() {
  const { page } = bench.doc;
  const boxes = page.blocks[bench.block]
    ? [page.blocks[bench.block].box]
    : (chosen()?.cells ?? [pointed()]).filter((cell) => cell?.page === page.number).map((cell) => cell.box);
  fill(
    selected,
    boxes.map((box) => rect(box, !chosen() && !page.blocks[bench.block] && "pointed")),
  );
}

/** Scroll to what matters most: the choice, a hit, the flag, or the table. */
export function revealInPicture() {
  const target =
    selected.firstChild ??
    hits.firstChild ??
    marks.querySelector(".flag.current") ??
    marks.querySelector(".table.active");
  if (!target) return;
  const [box, view] = [target.getBoundingClientRect(), picture.getBoundingClientRect()];
  if (box.top < view.top || box.bottom > view.bottom)
    picture.scrollTop += box.top - view.top - Math.max((view.height - box.height) / 2, 60);
  if (box.left < view.left || box.right > view.right)
    picture.scrollLeft += box.left - view.left - Math.max((view.width - box.width) / 2, 20);
}

function blockMark(block, at, isOutlined) {
  const pick = () => {
    Object.assign(bench, { block: at, selection: null });
    remember({ tab: "blocks" });
    bench.draw({ reveal: true });
  };
  const mark = rect(block.box, ["block", isOutlined && "outlined"], { "data-kind": block.kind, onclick: pick });
  return fill(mark, svg("title", block.kind));
}

function cellMarks(table) {
  const isDoubtful = doubtful(table);
  const mark = (cell) =>
    rect(cell.box, ["cell", cell.role, isDoubtful(cell) && "doubtful", cell.was != null && "corrected"], {
      onmousedown: (event) => event.button || pressCell(event, table, cell),
    });
  const cells = table.cells.filter((cell) => cell.page === bench.doc.page.number);
  return [cells.map(mark), rect(blockOf(table).box, ["table", table === activeTable() && "active"])];
}

function readingOrder(blocks, angle) {
  const middles = blocks
    .filter((block) => !FURNITURE.includes(block.kind))
    .map(({ box }) => `${(box[0] + box[2]) / 2},${(box[1] + box[3]) / 2}`);
  const label = ({ box, kind }, at) => {
    const corner = [box[angle === 180 || angle === 270 ? 2 : 0], box[angle === 90 || angle === 180 ? 3 : 1]];
    return svg(
      "text.label",
      { "data-kind": kind, y: -2, transform: `translate(${corner}) rotate(${-angle})` },
      `${at} ${kind}`,
    );
  };
  return [svg("polyline.order", { points: middles.join(" ") }), blocks.map(label)];
}

async function fetchImage(mine, doc, page) {
  URL.revokeObjectURL(image.getAttribute("href"));
  image.removeAttribute("href");
  message.hidden = true;
  picture.scrollTo(0, 0);
  picture.ariaBusy = "true";
  try {
    await pause(GLANCE_MILLISECONDS);
    if (mine !== shown) return;
    const png = await (await request(address("picture", { doc, page }))).blob();
    if (mine === shown) image.setAttribute("href", URL.createObjectURL(png));
  } catch (error) {
    if (mine === shown) fill(message, `There is no picture of this page: ${error.message}`).hidden = false;
  }
  if (mine === shown) picture.ariaBusy = "false";
}

/** The words of a scan take OCR, so its cells or blocks are marked until they come. */
async function fetchHits(mine, doc, page, text) {
  const isWanted = () => mine === shown && mine.hits === text && text.trim();
  fill(hits);
  for (const slowly of ["ocr", "repair"].includes(bench.doc.page.route) ? [false, true] : [false]) {
    if (slowly) await pause(DWELL_MILLISECONDS);
    const boxes = isWanted() ? await get("hits", { doc, page, text, slowly }).catch(() => []) : [];
    if (!isWanted() || !boxes.length) return;
    fill(
      hits,
      boxes.map((box) => rect(box)),
    );
    revealInPicture();
  }
}

function startBox(down) {
  if (!bench.boxing) return;
  const pointOf = (event) =>
    new DOMPoint(event.clientX, event.clientY).matrixTransform(turned.getScreenCTM().inverse());
  const start = pointOf(down);
  const boxTo = ({ x, y }) => [Math.min(start.x, x), Math.min(start.y, y), Math.max(start.x, x), Math.max(start.y, y)];
  down.preventDefault();
  sheet.setPointerCapture(down.pointerId);
  sheet.onpointermove = (event) => fill(dragged, rect(boxTo(pointOf(event))));
  sheet.onpointerup = sheet.onpointercancel = (event) => {
    sheet.onpointermove = sheet.onpointerup = sheet.onpointercancel = null;
    const box = boxTo(pointOf(event));
    const isMeant =
      event.type === "pointerup" && bench.boxing && Math.min(box[2] - box[0], box[3] - box[1]) >= SMALLEST_BOX;
    if (isMeant) perform(() => addTable(box));
    else fill(dragged);
  };
}

async function addTable(box) {
  const isSaved = await correct({ kind: "add_table", box });
  fill(dragged);
  if (!isSaved) return;
  Object.assign(bench, { boxing: false, selection: null });
  const table = bench.doc.tables.find((each) => holds(box, blockOf(each).box));
  change({ tab: "tables", table: table?.table_id, cell: null }, { replace: true });
}
