// Sending what a reviewer does, one action after another, and keeping any text that could not be saved.

import { post } from "../api.js";
import { h } from "../dom.js";
import { ask, progress, toast } from "../parts.js";
import { reviewer } from "../reviewer.js";
import { place } from "../router.js";
import { acknowledge, bench, expect, load, news, note, versionSeen } from "./bench.js";
import { dropWaiting } from "./turns.js";

// An action is taken once however often it is sent, so one whose answer was lost is sent again.
const [ATTEMPTS, PAUSE_MILLISECONDS] = [4, 1000];
const NO_ANSWER = [undefined, 502, 504];

let last = Promise.resolve();
let unsent = 0;

export const isSending = () => unsent > 0;
export const allSent = () => last;

/** Typed text that was not saved, with the cause. It stays, through a reload too, until it is dismissed. */
export const unsaved = {
  get: () => JSON.parse(sessionStorage.unsaved ?? "[]"),
  set: (entries) => (sessionStorage.unsaved = JSON.stringify(entries)),
  add: (text, cause) => text && unsaved.set([...unsaved.get(), { text, cause }]),
};

/**
 * Send one action after those before it, and give the server's answer, or null if nothing was saved.
 *
 * With `again`, the label of its button, a reviewer who has not seen the document as it is gets told and asked again,
 * provided that `stillFits` finds the action to mean the same. Without, the action itself says what was seen.
 */
export function act(name, body, { again, stillFits = () => true, withNote = false, doing = "Saving", typed } = {}) {
  const by = { doc_id: bench.doc.doc_id, note: withNote ? note.get() : "", action_id: newId() };
  const attempt = async () => {
    by.reviewer = await reviewer();
    while (by.reviewer) {
      expect(name === "undo" ? { id: body.target, state: "undone" } : { id: by.action_id });
      try {
        return await send(name, { ...body, by: { ...by, seen: again ? versionSeen() : null } }, doing);
      } catch (error) {
        if (error.status !== 409) return giveUp(error, typed);
        if (again && !(await askAgain(again, stillFits))) break;
      }
    }
    return giveUp(null, typed);
  };
  document.body.classList.toggle("busy", ++unsent > 0);
  return (last = last.then(async () => {
    const answer = await attempt().catch((error) => giveUp(error, typed));
    if (answer && by.note === note.get(by.doc_id)) note.set("", by.doc_id);
    bench.typed = bench.typed.filter((edit) => edit !== typed);
    // The action stands whether or not the page can be fetched again; if it cannot, the next pulse says so.
    if (place().doc === by.doc_id) await load().catch(() => {});
    document.body.classList.toggle("busy", --unsent > 0);
    bench.draw();
    dispatchEvent(new Event("acted"));
    return answer;
  }));
}

async function send(name, body, doing) {
  const done = progress(doing);
  try {
    for (let left = ATTEMPTS - 1; ; left--) {
      try {
        return await post(name, body);
      } catch (error) {
        if (!left || !NO_ANSWER.includes(error.status)) throw error;
        await new Promise((resolve) => setTimeout(resolve, PAUSE_MILLISECONDS));
      }
    }
  } finally {
    done();
  }
}

function giveUp(error, typed) {
  const outcome = error && NO_ANSWER.includes(error.status) ? "Not known to be saved" : "Not saved";
  if (error) toast(`${outcome}: ${error.message}`, { failed: true });
  unsaved.add(typed?.text, error?.message);
  unsaved.add(dropWaiting(), "it was typed after a step that was not taken");
  return null;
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
  const advice = fits ? "" : " Look at it as it is now, and try again.";
  return ask("This document has changed since you opened it", [told, h("p", `Nothing of yours was saved.${advice}`)], {
    yes: fits && `${label} anyway`,
    no: "Look first",
    wary: true,
  });
}

const newId = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");
