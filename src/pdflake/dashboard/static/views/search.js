// Documents by name and status, and pages by their text.

import { get } from "../api.js";
import { count, fill, h, percent, plural } from "../dom.js";
import { LISTED, empty, heading, pager, pill, table } from "../parts.js";
import { change, leftAt, pageLink, remember } from "../router.js";
import { hitLink } from "../workbench/walking.js";

const STATUSES = ["ok", "review", "quarantined", "failed"];

export async function search({ name, text, status, run, offset, hits }, quietly) {
  const sought = text?.trim();
  if (quietly && sought) return null; // hits that have been gathered are not thrown away because the lake has grown
  const filter = { name, status, run };
  const results = h("section.card");
  const page = h(
    "div.page",
    heading("Search", "Letter case, spacing and the shape of quotation marks do not matter."),
    form({ ...filter, text }),
    results,
  );
  const find = async () => {
    await gather(results, { ...filter, text: sought }, +(hits ?? LISTED));
    if (leftAt()) page.parentNode?.scrollTo(0, leftAt());
  };
  if (sought) page.addEventListener("shown", find);
  else fill(results, documents(await get("documents", { ...filter, offset })));
  return page;
}

function form({ name, text, status, run }) {
  const chosen = status?.split(",") ?? [];
  const submit = (event) => {
    event.preventDefault();
    const values = new FormData(element);
    change({
      name: values.get("name"),
      text: values.get("text"),
      status: values.getAll("status").join(","),
      offset: null,
      hits: null,
    });
  };
  const field = (key, label, value) =>
    h("input", { type: "search", name: key, value, placeholder: label, "aria-label": label, maxlength: 300 });
  const box = (state) =>
    h(
      "label.chip",
      h("input", { type: "checkbox", name: "status", value: state, checked: chosen.includes(state), onchange: submit }),
      state,
    );
  const element = h(
    "form.filters",
    { onsubmit: submit },
    field("text", "Text on the page", text),
    field("name", "File name or source", name),
    STATUSES.map(box),
    run && h("button.chip", { type: "button", title: run, onclick: () => change({ run: null }) }, "one run ×"),
    h("button.primary", "Search"),
  );
  return element;
}

function documents({ total, rows }) {
  const columns = {
    File: (row) => row.file_name,
    Status: (row) => pill(row.status),
    "#Pages": (row) => (row.page_count == null ? "" : count(row.page_count)),
    Source: (row) => [
      h("span.muted", row.source, row.names > 1 && ` and ${plural(row.names - 1, "other name")}`),
      h("div", row.error),
    ],
  };
  if (!total) return empty("No document matches");
  return [
    h("h2", plural(total, "document")),
    table(rows, columns, (row) => row.doc_id && pageLink(row.doc_id)),
    pager(total),
  ];
}

/** Fill `element` with hits as they come, until there are `wanted`, the lake ends or the reader leaves. */
async function gather(element, filter, wanted, found = { rows: [], more: {}, searched: 0 }) {
  const columns = {
    File: (row) => row.file_name,
    "#Page": (row) => String(row.page),
    Text: ({ text }) => [text[0], h("mark", text[1]), text[2]],
    Status: (row) => pill(row.status),
  };
  const more = () => {
    remember({ hits: found.rows.length + LISTED });
    gather(element, filter, found.rows.length + LISTED, found);
  };
  while (element.isConnected) {
    const going = found.more && found.rows.length < wanted;
    element.ariaBusy = String(Boolean(going));
    fill(
      element,
      h(
        "h2",
        plural(found.rows.length, "page"),
        found.more && h("small", `so far, with ${percent(found.searched)} of the lake searched${going ? "…" : ""}`),
      ),
      found.rows.length > 0 && table(found.rows, columns, (row) => hitLink(row, filter)),
      found.more && !going && h("div.pager", h("button", { onclick: more }, "Find more")),
    );
    if (!going) return;
    try {
      const next = await get("pages", { ...filter, ...found.more });
      found = { ...next, rows: [...found.rows, ...next.rows] };
    } catch (error) {
      return fill(element, empty("The search stopped", error.message));
    }
  }
}
