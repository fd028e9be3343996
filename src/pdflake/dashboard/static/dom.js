// Building elements. A string child is always a text node, so nothing from a PDF or a note is ever read as markup.

const SVG = "http://www.w3.org/2000/svg";
// Typeset and typed marks. search.py has the same.
const ALIKE = ["'‘’ʼ′", '"“”„«»'];

/** `h("a.link", {href, onclick}, ...children)`. Null and false are left out, as attributes and as children. */
export const h = (tag, ...rest) => build((name) => document.createElement(name), tag, rest);
export const svg = (tag, ...rest) => build((name) => document.createElementNS(SVG, name), tag, rest);

export function fill(element, ...children) {
  element.replaceChildren(...present(children));
  return element;
}

function build(create, tag, rest) {
  const [name, ...classes] = tag.split(".");
  const element = create(name);
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [key, value] of Object.entries(attributes)) {
    if (value == null || value === false) continue;
    if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
    else if (key === "style") Object.assign(element.style, value);
    else if (key === "class") classes.push(...present([value]));
    else if (key === "value") element.value = value;
    else element.setAttribute(key, value === true ? "" : value);
  }
  if (classes.length) element.classList.add(...classes);
  element.append(...present(rest));
  return element;
}

const present = (children) =>
  children.flat(Infinity).filter((child) => child != null && child !== false && child !== "");

export const count = (number) => number.toLocaleString("en");
export const plural = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
export const percent = (share) =>
  share == null ? "–" : `${+(100 * share).toFixed(share < 0.1 || share > 0.99 ? 1 : 0)}%`;
export const rounded = (number) => (number == null ? "–" : count(+number.toFixed(number < 100 ? 1 : 0)));
export const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

export function when(time, more = {}) {
  const parts = { day: "numeric", month: "short", hour: "2-digit", minute: "2-digit", ...more };
  return new Date(time).toLocaleString("en-GB", parts);
}

/** To the second, since several runs may start in one minute. */
export const started = (run) => when(run.started_at, { second: "2-digit" });
/** The same from a run's id, which begins with that time. */
export const startOf = (id) =>
  started({ started_at: id.replace(/^(....)(..)(..)T(..)(..)(..).*/, "$1-$2-$3T$4:$5:$6Z") });
export const capitalised = (text) => text[0].toUpperCase() + text.slice(1);

/** What matches `sought`, whatever its letter case, spacing and quotation marks; or null. */
function patternOf(sought) {
  const escaped = (group) => [...group].map((letter) => `\\u{${letter.codePointAt(0).toString(16)}}`).join("");
  const letters = [...(sought ?? "").replace(/\s/g, "")];
  const groups = letters.map((letter) => `[${escaped(ALIKE.find((group) => group.includes(letter)) ?? letter)}]`);
  return groups.length ? new RegExp(`(${groups.join("\\s*")})`, "iu") : null;
}

export const isIn = (text, sought) => Boolean(patternOf(sought)?.test(text));

/** `text` with each occurrence of `sought` marked. */
export function marked(text, sought) {
  const pattern = patternOf(sought);
  return pattern ? text.split(pattern).map((piece, at) => (at % 2 ? h("mark", piece) : piece)) : text;
}
