// The frame around the views: navigation, notices, the theme, and noticing that the lake has changed.

import { get } from "./api.js";
import { count, fill, h, plural, started } from "./dom.js";
import { empty, progress } from "./parts.js";
import { nameField } from "./reviewer.js";
import { leftAt, linkTo, place } from "./router.js";
import { financials } from "./views/financials.js";
import * as lists from "./views/lists.js";
import { overview } from "./views/overview.js";
import { search } from "./views/search.js";
import { trends } from "./views/trends.js";
import { workbench } from "./workbench/view.js";

const POLL_MILLISECONDS = 3000;
const TABS = {
  overview: "Overview",
  trends: "Trends",
  financials: "Financials",
  search: "Search",
  queue: "Review queue",
  sample: "Sample",
  grade: "Grade",
  rejected: "Rejected",
  history: "History",
};
const VIEWS = { ...lists, overview, trends, financials, search, document: workbench };

const main = document.getElementById("view");
const badge = h("span.badge", { title: "Flags left", hidden: true });
const tabs = Object.entries(TABS).map(([view, title]) =>
  h("a", { href: linkTo({ view }), "data-view": view }, title, view === "queue" && badge),
);
let turn = 0;
let version;

async function show({ quietly = false } = {}) {
  const now = place();
  const view = Object.hasOwn(VIEWS, now.view) ? now.view : "overview";
  const mine = ++turn;
  const tab = view === "document" ? (now.mode ?? (now.find ? "search" : now.entity ? "financials" : "queue")) : view;
  for (const each of tabs) each.ariaCurrent = each.dataset.view === tab ? "page" : null;
  if (view !== "document") document.title = `${TABS[view] ?? "Failed check"} · pdflake`;
  if (!quietly) main.ariaBusy = "true";
  const done = !quietly && progress("Loading");
  const shown = await VIEWS[view](now, quietly).catch(
    (error) => !quietly && empty("This cannot be shown", error.message),
  );
  if (done) done();
  if (mine !== turn) return;
  if (shown && shown !== main.firstChild) {
    const top = quietly ? main.scrollTop : leftAt();
    fill(main, shown).scrollTop = top;
    shown.dispatchEvent(new Event("shown"));
  }
  main.ariaBusy = "false";
}

async function watch() {
  try {
    const pulse = await get("pulse");
    fill(document.getElementById("notices"), notices(pulse));
    const isInUse = main.ariaBusy === "true" || document.querySelector("body.busy, .page :is(input, select):focus");
    if (pulse.version === version || (version && isInUse)) return;
    if (version) show({ quietly: true });
    version = pulse.version;
    const { flags } = await get("left");
    Object.assign(badge, { textContent: count(flags), hidden: !flags });
  } catch (error) {
    fill(document.getElementById("notices"), notice("failed", error.message));
  }
}

const notice = (state, ...text) => h("div.notice", { "data-state": state }, text);

function notices({ latest, held_up, fault }) {
  const href = latest && linkTo({ view: "overview", run: latest.run_id });
  const link = latest && h("a", { href }, `The run of ${started(latest)}`);
  const running = [
    latest?.state === "unfinished" && [link, " is in progress, or was cut short. You can go on reviewing. "],
    held_up > 0 && `${plural(held_up, "saved action")} will reach the tables when the run publishes its next batch.`,
  ];
  return [
    fault && notice("quarantined", `Not yet in the tables: ${fault}`),
    running.some(Boolean) && notice("info", running),
    latest?.state === "gate_failed" &&
      notice("gate_failed", link, ` failed its gate: ${latest.gate_failure ?? "see its faults"}`),
  ];
}

function switchTheme() {
  const now =
    document.documentElement.dataset.theme ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
  localStorage.theme = document.documentElement.dataset.theme = now === "dark" ? "light" : "dark";
}

async function poll() {
  if (!document.hidden) await watch();
  setTimeout(poll, POLL_MILLISECONDS);
}

if (localStorage.theme) document.documentElement.dataset.theme = localStorage.theme;
const brand = h("a.brand", { href: "?" }, h("img", { src: "icon.svg", alt: "" }), "pdflake");
const theme = h("button.quiet", { onclick: switchTheme, title: "Light or dark", "aria-label": "Light or dark" }, "◐");
fill(document.getElementById("top"), brand, h("nav", tabs), nameField, theme);
addEventListener("popstate", () => show());
addEventListener("acted", watch);
get("about").then(({ lake, user }) => {
  brand.title = lake;
  nameField.value ||= user;
});
show().then(poll);
