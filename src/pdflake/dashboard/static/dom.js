// Building elements. A string child is always a text node, so nothing from a PDF or a note is ever read as markup.

const SVG = "http://www.w3.org/2000/svg";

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

export function when(time) {
  const parts = { day: "numeric", month: "short", hour: "2-digit", minute: "2-digit" };
  return new Date(time).toLocaleString("en-GB", parts);
}

/** `text` with each occurrence of `sought` marked, whatever its letter case and spacing. */
export function marked(text, sought) {
  const letters = [...(sought ?? "").replace(/\s/g, "")].map((letter) => `\\u{${letter.codePointAt(0).toString(16)}}`);
  if (!letters.length) return text;
  return text
    .split(new RegExp(`(${letters.join("\\s*")})`, "iu"))
    .map((piece, at) => (at % 2 ? h("mark", piece) : piece));
}
