// The keyboard. With a cell chosen it works as in a spreadsheet, and commands take Alt; with none, they need no Alt.

import { perform } from "./actions.js";
import { activeTable, bench, canCorrect } from "./bench.js";
import { COMMANDS, pickGrid, run } from "./commands.js";
import { cancel, editCell, finish, isEditing, isTypingOver, retype } from "./editor.js";
import { chosen, isTyping, move, pointed } from "./selection.js";
import { inTurn, mustWait } from "./turns.js";

const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const ON = { Enter: [1, 0], Tab: [0, 1] };
const NAMED = ["Escape", "F2", "Delete", "Backspace", ...Object.keys({ ...ARROWS, ...ON })];
const CODES = { BracketLeft: "[", BracketRight: "]", Minus: "-", Equal: "+", Slash: "?" };
// Text that a spreadsheet would run as a formula, as in export/spreadsheets.py.
const FORMULA = /^\s*([=@]|[+-](?![\d\s.,%]*$))/;

const hasControl = (event) => (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");
const isCharacter = (event) =>
  [...event.key].length === 1 && !hasControl(event) && (!event.altKey || event.getModifierState("AltGraph"));
const onward = (event) => ARROWS[event.key] ?? ON[event.key].map((step) => (event.shiftKey ? -step : step));

/** By the key's place where its character is of no use, as under Alt on a Mac or in a Russian layout. */
function commandKey({ key, code, shiftKey }) {
  if (/^[!-~]$/.test(key)) return key;
  const letter = CODES[code] ?? code.replace(/^(Key|Digit)/, "");
  return letter.length > 1 ? null : shiftKey ? letter.toUpperCase() : letter.toLowerCase();
}

function controlKey(event) {
  const letter = commandKey(event)?.toUpperCase();
  return `Ctrl+${letter === "Z" && event.shiftKey ? "Y" : letter}`;
}

export function onKey(event) {
  if (document.querySelector("dialog") || event.isComposing) return;
  if (event.target.matches("input, select")) {
    if (event.target.id === "note" && ["Enter", "Escape"].includes(event.key)) (event.target.blur(), bench.draw());
  } else if (!mustWait()) {
    if (take(event)) event.preventDefault();
  } else if (isOurs(event)) {
    event.preventDefault();
    const typed = isCharacter(event) ? event.key : Object.hasOwn(ON, event.key) ? " " : "";
    if (!event.repeat) inTurn(() => takeLate(event), isTyping() ? typed : "");
  }
}

function isOurs(event) {
  if (isEditing()) return false;
  if (hasControl(event)) return ["Ctrl+Z", "Ctrl+Y"].includes(controlKey(event));
  return [...event.key].length === 1 || (NAMED.includes(event.key) && !event.altKey);
}

function takeLate(event) {
  const note = document.querySelector("#note:focus");
  if (note && isCharacter(event)) ((note.value += event.key), note.dispatchEvent(new Event("input")));
  else if (note) note.blur();
  else if (isEditing() && (isCharacter(event) || event.key === "Backspace")) retype(event.key);
  else take(event);
}

/** Gives whether the key was used. */
function take(event) {
  const { key } = event;
  if (isEditing()) return whileEditing(event);
  if (hasControl(event)) return command(controlKey(event), event);
  if (key === "Enter" && event.target.matches("button, a") && event.target.isConnected) return false;
  const hasGrid = bench.tab() === "tables" && Boolean(activeTable());
  if (key === "Escape") (Object.assign(bench, { boxing: false, selection: null }), bench.draw());
  else if (hasGrid && Object.hasOwn(ARROWS, key) && !event.altKey) move(ARROWS[key], event.shiftKey);
  else if (isTyping() && key === "Tab") move(onward(event));
  else if (isTyping() && isCharacter(event)) editCell(key);
  else if (isTyping() && ["Delete", "Backspace"].includes(key)) run(COMMANDS.clear);
  else if (hasGrid && canCorrect() && ["Enter", "F2"].includes(key) && (chosen() || pointed())) run(COMMANDS.edit);
  else return [...key].length === 1 && command(commandKey(event), event);
  return true;
}

function whileEditing(event) {
  const { key, shiftKey } = event;
  const isLineBreak = key === "Enter" && shiftKey && !isTyping();
  const leaves =
    (Object.hasOwn(ON, key) && !isLineBreak) || (Object.hasOwn(ARROWS, key) && isTypingOver() && !shiftKey);
  if (key === "Escape") cancel();
  if (leaves) (finish(), isTyping() && move(onward(event)));
  return leaves || key === "Escape";
}

function command(key, { altKey, repeat }) {
  const other = altKey && canCorrect() && activeTable()?.alternatives[key - 1];
  const found = Object.values(COMMANDS).find((each) => each.key === key && each.can?.() !== false);
  if (other) repeat || perform(() => pickGrid(other.candidate));
  else if (found && (!repeat || found.repeats)) run(found);
  return Boolean(other || found);
}

/** The chosen cells, for a spreadsheet. */
export function onCopy(event) {
  if (isEditing() || !isTyping() || !event.target.closest?.(".editor")) return;
  const { row, col, rows, cols, cells } = chosen();
  const texts = Array.from({ length: rows }, () => Array(cols).fill(""));
  for (const { text, ...cell } of cells)
    texts[Math.max(cell.row - row, 0)][Math.max(cell.col - col, 0)] = FORMULA.test(text) ? `'${text}` : text;
  event.clipboardData.setData("text/plain", texts.map((line) => line.join("\t")).join("\n"));
  event.preventDefault();
}
