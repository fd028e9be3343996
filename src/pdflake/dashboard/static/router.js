// The address holds all the state worth sharing, so links, Back and reload keep the place.

import { queryOf } from "./api.js";

export const place = () => Object.fromEntries(new URLSearchParams(location.search));
export const linkTo = (values) => `?${queryOf(values)}`;
export const pageLink = (doc, more = {}) => linkTo({ view: "document", doc, ...more });

export function go(link, { replace = false } = {}) {
  history.replaceState({ top: document.getElementById("view").scrollTop }, "");
  history[replace ? "replaceState" : "pushState"](null, "", link);
  dispatchEvent(new PopStateEvent("popstate"));
}

/** How far the view was scrolled when the reader last left it. */
export const leftAt = () => history.state?.top ?? 0;

/** Change a part of the place, and show it. */
export const change = (values, options) => go(linkTo({ ...place(), ...values }), options);

/** Change a part of the place that is already on show. */
export const remember = (values) => history.replaceState(history.state, "", linkTo({ ...place(), ...values }));

addEventListener("click", (event) => {
  const link = event.target.closest("a")?.getAttribute("href");
  if (!link?.startsWith("?") || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go(link);
});
