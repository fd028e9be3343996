// The one field in which cells and blocks are typed. It is never drawn anew, so nothing can take its text away.
// While a cell is chosen it has the focus unseen, which is how a paste or an input method starts an edit.

import { h } from "../dom.js";
import { asSeen, setText } from "./actions.js";
import { bench, samePlace } from "./bench.js";
import { anchor, isTyping } from "./selection.js";
import { isSending } from "./sending.js";

// In pixels: room for a long number, however narrow its cell is.
const NARROWEST = 190;

const field = h("textarea", {
  "aria-label": "Corrected text",
  rows: 1,
  tabindex: -1,
  oninput: () => editing || (isTyping() ? editCell(field.value) : (field.value = "")),
  // Going to another window is not leaving the cell.
  onblur: () => document.hasFocus() && finish(),
});
const button = (tag, label, onclick) => h(tag, { onclick, onmousedown: (event) => event.preventDefault() }, label);
export const editor = h(
  "div.editor",
  field,
  h("div", button("button.primary", "Save", finish), button("button", "Cancel", cancel)),
);

let editing = null;

export const isEditing = () => Boolean(editing);
/** As in a spreadsheet, an arrow ends an edit that began by typing over the cell. */
export const isTypingOver = () => Boolean(editing?.isOver);

/** With `text`, in place of what the cell has. */
export const editCell = (text) => begin({ kind: "cell", ...asSeen(anchor()) }, text);
export const editBlock = ({ box, text }) => begin({ kind: "block", page: bench.doc.page.number, box, was: text });

function begin(edit, text) {
  editing = { edit, isOver: text != null };
  if (field.value !== text) field.value = text ?? edit.was;
  placeEditor();
  field.focus({ preventScroll: true });
}

/** For a key that had to wait its turn. */
export const retype = (key) => (field.value = key === "Backspace" ? field.value.slice(0, -1) : field.value + key);

export function finish() {
  if (!editing) return;
  const { edit } = editing;
  const text = edit.kind === "cell" ? field.value.trim().split(/\s+/).join(" ") : field.value.trim();
  if (text !== edit.was) setText({ ...edit, text });
  cancel();
}

export function cancel() {
  editing = null;
  field.value = "";
  bench.draw();
}

/** Lay the field over what is being edited or is chosen, and give it the focus unless another field has that. */
export function placeEditor() {
  const wanted = editing?.edit ?? (isTyping() && anchor());
  const over =
    wanted &&
    [...document.querySelectorAll(".panel :is(td, li p)")].find(({ item }) => item && samePlace(item, wanted));
  editor.classList.toggle("open", isEditing());
  editor.hidden = !wanted;
  if (over) {
    const [box, frame] = [over, editor.parentNode].map((element) => element.getBoundingClientRect());
    const width = Math.min(Math.max(box.width + 12, NARROWEST), frame.width);
    const left = Math.max(Math.min(box.left - frame.left - 6, frame.width - width), 0);
    Object.assign(editor.style, { width: `${width}px`, left: `${left}px` });
    editor.style.top = `${Math.max(Math.min(box.top - frame.top - 6, frame.height - editor.offsetHeight), 0)}px`;
  }
  // On a touch screen the focus would bring up the keyboard at every tap.
  const isWanted = wanted && (editing || !matchMedia("(pointer: coarse)").matches);
  if (isWanted && !document.querySelector("dialog, input:focus")) field.focus({ preventScroll: true });
}

addEventListener("popstate", finish);
addEventListener("beforeunload", (event) => {
  finish();
  if (isSending()) event.preventDefault();
});
