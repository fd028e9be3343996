// Who is reviewing. The name is kept in this browser, and goes with each verdict, correction and grade.

import { h } from "./dom.js";
import { ask } from "./parts.js";

export const nameField = h("input", {
  "aria-label": "Reviewer",
  placeholder: "Your name",
  maxlength: 200,
  value: localStorage.reviewer ?? "",
  oninput: () => (localStorage.reviewer = nameField.value),
});

/** The name, asked for if there is none. Empty if the reviewer will not give one. */
export async function reviewer() {
  if (!nameField.value.trim()) {
    const field = h("input", { "aria-label": "Your name", required: true, autofocus: true, maxlength: 200 });
    const about = h("p", "Your name is stored with what you do, so that colleagues know whom to ask.");
    if (await ask("Who is reviewing?", [about, field], { yes: "Go on" }))
      localStorage.reviewer = nameField.value = field.value;
  }
  return nameField.value.trim();
}
