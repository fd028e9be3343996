// The pieces that several views share.

import { count, h } from "./dom.js";
import { go, linkTo, place } from "./router.js";

export const LISTED = 50;
const TOAST_MILLISECONDS = 6000;
const WORDS = {
  gate_failed: "gate failed",
  unfinished: "unfinished",
  unfit: "no longer fits",
  unneeded: "no longer needed",
};

export const pill = (state) =>
  state && h("span.pill", { "data-state": state }, WORDS[state] ?? state.replaceAll("_", " "));
export const key = (name) => name && h("kbd", { "aria-hidden": "true" }, name);
export const empty = (title, ...more) => h("div.empty", h("strong", title), h("p", more));
export const card = (title, ...body) => h("section.card", h("h2", title), body);
export const heading = (title, about, ...tools) => h("div.heading", h("div", h("h1", title), h("p", about)), tools);
export const primary = (label, href) => h("a.button.primary", { href }, label);

export function tile(label, value, { href, about, state } = {}) {
  return h(
    href ? "a.tile" : "div.tile",
    { href, "data-state": state },
    h("span", label),
    h("strong", value),
    h("small", about),
  );
}

/** `columns` maps each title to what a row shows there. A title that starts with # is a column of numbers. */
export function table(rows, columns, linkOf) {
  const numeric = (title) => ({ class: title.startsWith("#") && "number" });
  const follow = (link) => (event) => event.target.closest("a") || String(getSelection()) || go(link);
  const line = (row, at) => {
    const link = linkOf?.(row, at);
    const cells = Object.entries(columns).map(([title, show], column) =>
      h("td", numeric(title), link && !column ? h("a", { href: link }, show(row)) : show(row)),
    );
    return h("tr", link ? { class: "linked", onclick: follow(link) } : {}, cells);
  };
  const titles = Object.keys(columns).map((title) => h("th", numeric(title), title.replace("#", "")));
  return h("div.scroll", h("table.list", h("thead", h("tr", titles)), h("tbody", rows.map(line))));
}

export function pager(total) {
  const offset = +(place().offset ?? 0);
  const turn = (label, to, can) =>
    h("a.button", can ? { href: linkTo({ ...place(), offset: to || null }) } : {}, label);
  const range = `${count(offset + 1)} to ${count(Math.min(offset + LISTED, total))} of ${count(total)}`;
  const turns = [
    turn("Previous", Math.max(offset - LISTED, 0), offset),
    turn("Next", offset + LISTED, offset + LISTED < total),
  ];
  return (total > LISTED || offset > 0) && h("div.pager", h("span", range), turns);
}

export function select(label, value, options, onchange) {
  const choices = options.map(([own, text]) => h("option", { value: own, selected: own === (value ?? "") }, text));
  return h("select", { "aria-label": label, onchange: (event) => onchange(event.target.value) }, choices);
}

export function toast(text, { failed = false, action } = {}) {
  const act = () => (element.remove(), action.run());
  const element = h(
    "div.toast",
    { class: failed && "failed" },
    text,
    action && h("button", { onclick: act }, action.label),
  );
  document.getElementById("toasts").replaceChildren(element);
  setTimeout(() => element.remove(), TOAST_MILLISECONDS * (failed ? 2 : 1));
}

/** Show that a step is under way, and for how long, until the function that this gives is called. */
export function progress(doing) {
  const [since, seconds] = [Date.now(), h("span")];
  const element = h("div.progress", h("progress", { "aria-label": doing }), `${doing}…`, seconds);
  const timer = setInterval(() => (seconds.textContent = `${Math.round((Date.now() - since) / 1000)} s`), 1000);
  document.body.append(element);
  return () => (clearInterval(timer), element.remove());
}

/** A question. Resolves to whether the button labelled `yes` was pressed. */
export function ask(title, body, { yes, no = "Cancel", danger = false, wary = false } = {}) {
  const cancel = h("button", { type: "button", autofocus: wary || !yes, onclick: () => dialog.close() }, no);
  const agree = yes && h("button", { class: danger ? "danger" : "primary", autofocus: !wary }, yes);
  const submit = (event) => (event.preventDefault(), dialog.close("yes"));
  const dialog = h("dialog", h("form", { onsubmit: submit }, h("h2", title), body, h("footer", cancel, agree)));
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => (dialog.remove(), resolve(dialog.returnValue === "yes"))),
  );
}
