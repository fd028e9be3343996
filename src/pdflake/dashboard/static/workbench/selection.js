// Which cells are chosen, and which one is only pointed at. Keys type in a chosen cell, and are commands otherwise.

import { toast } from "../parts.js";
import { change, place, remember } from "../router.js";
import { activeTable, bench, canCorrect, cellAt, doubtful, samePlace } from "./bench.js";
import { unsaved } from "./sending.js";
import { blocking, dropWaiting, inTurn } from "./turns.js";
import { currentFlag } from "./walking.js";

const least = (numbers) => numbers.reduce((a, b) => Math.min(a, b));
const most = (numbers) => numbers.reduce((a, b) => Math.max(a, b));

/** The chosen cells, and the rows and columns that they take up; or null. */
export function chosen() {
  const { selection } = bench;
  const table = activeTable();
  if (!selection || selection.table !== table?.table_id) return null;
  const ends = [cellAt(selection.row, selection.col), cellAt(selection.toRow, selection.toCol)].filter(Boolean);
  if (!ends.length) return null;
  const [row, col] = [least(ends.map((cell) => cell.row)), least(ends.map((cell) => cell.col))];
  const [bottom, right] = [
    most(ends.map((cell) => cell.row + cell.row_span)),
    most(ends.map((cell) => cell.col + cell.col_span)),
  ];
  const cells = table.cells.filter(
    (cell) => cell.row < bottom && cell.row + cell.row_span > row && cell.col < right && cell.col + cell.col_span > col,
  );
  return { row, col, rows: bottom - row, cols: right - col, cells };
}

/** The chosen cell in which typing goes. */
export const anchor = () => chosen() && (cellAt(bench.selection.row, bench.selection.col) ?? chosen().cells[0]);
export const isTyping = () => canCorrect() && bench.tab() === "tables" && Boolean(chosen());

/** The cell that the address or the flag means. */
export function pointed() {
  const flag = place().mode === "grade" ? null : currentFlag();
  const own = flag?.cell && flag.table_id === activeTable()?.table_id ? [flag.cell.row, flag.cell.col] : [];
  return cellAt(...(place().cell?.split(",").map(Number) ?? [...own, NaN, NaN].slice(0, 2)));
}

/** The one cell that is being looked at. */
export const inView = () => (place().mode === "grade" ? pointed() : (anchor() ?? pointed()));

/** Choose a cell or, with `extend`, all from the chosen one to it. The picture goes to the cell's page. */
export function choose(table, cell, extend = false) {
  const from = extend && chosen() && bench.selection.table === table.table_id ? bench.selection : cell;
  const isShown = table === activeTable() && bench.tab() === "tables";
  bench.selection = { table: table.table_id, row: from.row, col: from.col, toRow: cell.row, toCol: cell.col };
  bench.block = null;
  remember({ table: table.table_id, tab: "tables", cell: table === activeTable() ? place().cell : null });
  if (cell.page !== bench.doc.page.number) turnWith(cell);
  else if (isShown) bench.drawSelection({ reveal: true });
  else bench.draw({ reveal: true });
}

const turnWith = ({ page }) => blocking(() => (change({ page, flag: null }, { replace: true }), bench.loading));

/** A click means the cell that was under the pointer, and none if a step that came before it has changed that cell. */
export function chooseClicked({ table_id }, clicked, extend) {
  inTurn(() => {
    const table = bench.doc.tables.find((each) => each.table_id === table_id);
    const cell = table?.cells.find((each) => samePlace(each, clicked));
    if (cell) choose(table, cell, extend);
    else (unsaved.add(dropWaiting(), "the cell that was clicked has changed"), bench.draw());
  });
}

export function move([down, across], extend) {
  const table = activeTable();
  const from = chosen() && (cellAt(bench.selection.toRow, bench.selection.toCol) ?? anchor());
  const to = from
    ? cellAt(from.row + (down > 0 ? from.row_span : down), from.col + (across > 0 ? from.col_span : across))
    : (pointed() ?? table.cells.find((cell) => cell.page === bench.doc.page.number));
  if (to) choose(table, to, extend);
}

/** After rows have come or gone: this row, or the last if there is no such. */
export function chooseRow(row, col) {
  const cell = cellAt(row, col) ?? cellAt(activeTable()?.cells.at(-1).row, col);
  if (cell?.page === bench.doc.page.number) choose(activeTable(), cell);
}

export function nextDoubt() {
  const cells = activeTable().cells.filter(doubtful(activeTable()));
  if (!cells.length) return toast("No cell of this table is singled out.");
  const { page, row, col } = cells[(cells.indexOf(inView()) + 1) % cells.length];
  bench.selection = null;
  change({ page, table: activeTable().table_id, cell: `${row},${col}`, tab: "tables" }, { replace: true });
}
