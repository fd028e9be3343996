// Above the tabs: why the page was flagged, what others have done, and typed text that was not saved.

import { capitalised, h, plural } from "../dom.js";
import { place } from "../router.js";
import { acknowledge, bench, flagsHere, news } from "./bench.js";
import { unsaved } from "./sending.js";
import { currentFlag, showFlag } from "./walking.js";

const QUESTIONS = {
  sample: "Is everything on this page read rightly: its text, its order and its tables?",
  grade: "Is this table exactly right: every row, column, merged cell and text?",
  number: "Is all that is said of the marked number right: its amount, its unit and its period?",
};

const notice = (state, text, label, dismiss) =>
  h(
    "div.notice.about",
    { "data-state": state, role: "alert" },
    h("div", text),
    h("button", { onclick: () => (dismiss(), bench.draw()) }, label),
  );

const lost = ({ text, cause }, at) =>
  notice("critical", ["Not saved: ", h("q", text), cause && ` (${cause})`], "Dismiss", () =>
    unsaved.set(unsaved.get().toSpliced(at, 1)),
  );

const reason = (flag) =>
  h(
    "button.reason",
    {
      "data-state": flag.severity,
      "aria-current": flag === currentFlag() && "true",
      title: capitalised(flag.stake),
      onclick: () => showFlag(flag),
    },
    h(
      "span",
      flag.page == null && h("b", "Whole document: "),
      flag.cell && h("b", `${flag.cell.name}: `),
      flag.message,
    ),
    h("code", flag.check),
  );

const remark = (flag) => h("div.reason", { "data-state": "info" }, h("span", flag.message), h("code", flag.check));

export function notices() {
  const { mode, cell } = place();
  const [told, others] = [news(), bench.doc.flags.length];
  const clear = others
    ? `No flag is open on this page. The document has ${plural(others, "other flag")}.`
    : "No flag is open in this document.";
  return [
    unsaved.get().map(lost),
    told.length > 0 && notice("info", told.join(" "), "Got it", acknowledge),
    mode && h("div.reason", { "data-state": "info" }, QUESTIONS[mode === "grade" && cell ? "number" : mode]),
    mode !== "grade" && [flagsHere().map(reason), bench.doc.remarks.map(remark)],
    !mode && !flagsHere().length && h("div.reason", { "data-state": "ok" }, clear),
  ];
}
