// The charts: bars across, columns, and lines by run. Their colours are the style sheet's, so they follow the theme.

import { count, h, percent, sum, svg, when } from "../dom.js";
import { linkTo } from "../router.js";

const [WIDTH, HEIGHT, LEFT, BOTTOM, TOP] = [600, 190, 48, 22, 10];
const SERIES = 7;
const NAMED = { ok: "good", found: "good", review: "warn", quarantined: "bad", failed: "grey", other: "grey" };
const KINDS = { text: "series-0", scanned: "series-1", mixed: "series-2", garbled: "series-3", blank: "grey" };

export const colorOf = (name, at = 0) => {
  const known = [NAMED, KINDS].find((colors) => Object.hasOwn(colors, name));
  return `var(--${known?.[name] ?? `series-${at % SERIES}`})`;
};
const nothing = () => h("p.muted", "None");

/** Counts by name, largest first. With `whole`, each also shows its share. */
export function bars(counts, { whole, linkOf, color = () => colorOf("") } = {}) {
  const rows = Object.entries(counts ?? {})
    .filter(([, number]) => number)
    .sort((a, b) => b[1] - a[1]);
  const bar = ([name, number]) =>
    h(
      linkOf ? "a.bar" : "div.bar",
      { href: linkOf?.(name), title: name },
      h("span", name),
      h("div", h("i", { style: { width: `${(100 * number) / rows[0][1]}%`, background: color(name) } })),
      h("b", count(number)),
      h("small", whole ? percent(number / whole) : ""),
    );
  return rows.length ? h("div.bars", rows.map(bar)) : nothing();
}

export function histogram(counts, step) {
  if (!counts) return nothing();
  const starts = Array.from({ length: Math.max(...Object.keys(counts)) / step + 1 }, (_, at) => at * step);
  const top = niceTop(Math.max(...Object.values(counts)));
  const { x, y, band, frame } = axes(starts.map(count), top, count, 380);
  const column = (start, at) =>
    svg(
      "rect",
      { x: x(at) - band / 2 + 1, width: band - 2, ...span(y, 0, counts[start] ?? 0), style: { fill: colorOf("") } },
      svg("title", `${count(counts[start] ?? 0)} pages of ${count(start)} characters or a little more`),
    );
  return frame(starts.map(column));
}

/** Each run's shares of a measure, one on another. */
export function stacked(runs, measure, { without } = {}) {
  const { names, shareOf } = series(runs, measure, without);
  const top = without ? niceTop(Math.max(...runs.map((run) => sum(names.map((name) => shareOf(run, name) ?? 0))))) : 1;
  const { x, y, band, frame } = axes(runs.map(runLabel), Math.min(top, 1), percent);
  const width = Math.min(0.8 * band, 44);
  const column = (run, at) => {
    let low = 0;
    return names.map((name, index) =>
      svg("rect", {
        x: x(at) - width / 2,
        width,
        ...span(y, low, (low += shareOf(run, name) ?? 0)),
        style: { fill: colorOf(name, index) },
      }),
    );
  };
  const tell = (run) => names.map((name) => `${name}: ${percent(shareOf(run, name))}`);
  return [frame(runs.map(column), targets(runs, x, band, tell)), legend(names)];
}

/** A line for each name of a measure. `linkOf` makes the legend's names into links. */
export function shares(runs, measure, linkOf) {
  const { names, shareOf } = series(runs, measure, null, { lumped: false });
  return [lines(runs, names, shareOf, percent), legend(names, linkOf)];
}

export const line = (runs, field, format) => lines(runs, [""], (run) => run[field], format);

function lines(runs, names, valueOf, format) {
  const top = niceTop(Math.max(0, ...runs.flatMap((run) => names.map((name) => valueOf(run, name) ?? 0))));
  const { x, y, band, frame } = axes(runs.map(runLabel), top, format);
  const trace = (name, index) => {
    const points = runs.map((run, at) => [x(at), valueOf(run, name)]).filter(([, value]) => value != null);
    const color = colorOf(name, index);
    return [
      svg("polyline", { points: points.map(([at, value]) => `${at},${y(value)}`).join(" "), style: { stroke: color } }),
      points.map(([at, value]) => svg("circle", { cx: at, cy: y(value), r: 2.5, style: { fill: color } })),
    ];
  };
  const tell = (run) => names.map((name) => `${name && `${name}: `}${format(valueOf(run, name))}`);
  return frame(names.map(trace), targets(runs, x, band, tell));
}

/** The commonest names of a measure. A run that read nothing has no shares, and one without a name has 0 of it. */
function series(runs, measure, without, { lumped = true } = {}) {
  const totals = new Map();
  for (const [name, share] of runs.flatMap((run) => Object.entries(run.shares[measure] ?? {}))) {
    if (name !== without) totals.set(name, (totals.get(name) ?? 0) + share);
  }
  const all = [...totals.keys()].sort((a, b) => totals.get(b) - totals.get(a));
  const rest = all.slice(SERIES);
  const shareOf = (run, name) =>
    run.shares[measure] && sum((name === "other" ? rest : [name]).map((each) => run.shares[measure][each] ?? 0));
  return { names: [...all.slice(0, SERIES), ...(rest.length && lumped ? ["other"] : [])], shareOf };
}

function axes(labels, top, format, width = WIDTH) {
  const band = (width - LEFT) / labels.length;
  const x = (at) => LEFT + band * (at + 0.5);
  const y = (value) => TOP + (HEIGHT - BOTTOM - TOP) * (1 - value / top);
  const every = Math.ceil((8 * Math.max(...labels.map((label) => label.length)) + 10) / band);
  const rules = [0, top / 2, top].map((value) => [
    svg("line", { x1: LEFT, x2: width, y1: y(value), y2: y(value) }),
    svg("text.value", { x: LEFT - 8, y: y(value) + 4 }, format(value)),
  ]);
  const ticks = labels.map(
    (label, at) => !(at % every) && x(at) + 3 * label.length < width && svg("text", { x: x(at), y: HEIGHT - 4 }, label),
  );
  return {
    x,
    y,
    band,
    frame: (...marks) => svg("svg.chart", { viewBox: `0 0 ${width} ${HEIGHT}` }, rules, ticks, marks),
  };
}

/** Over each run: its figures as a tooltip, a link to it, and a tint if it failed its gate. */
function targets(runs, x, band, tell) {
  return runs.map((run, at) => {
    const failed = run.state === "gate_failed";
    const about = run.documents ? [`${count(run.documents)} documents`, ...tell(run)] : ["nothing new"];
    return svg(
      "a",
      { href: linkTo({ view: "overview", run: run.run_id }), tabindex: -1 },
      svg(
        "rect.target",
        { class: failed && "failed", x: x(at) - band / 2, y: 0, width: band, height: HEIGHT - BOTTOM },
        svg("title", [when(run.started_at) + (failed ? ", failed its gate" : ""), ...about].join("\n")),
      ),
    );
  });
}

function legend(names, linkOf) {
  const entry = (name, at) =>
    h(linkOf ? "a" : "span", { href: linkOf?.(name) }, h("i", { style: { background: colorOf(name, at) } }), name);
  return h("div.legend", names.map(entry));
}

const runLabel = (run) => when(run.started_at);
const span = (y, low, high) => ({ y: y(high), height: y(low) - y(high) });

function niceTop(most) {
  const unit = 10 ** Math.floor(Math.log10(most || 1));
  return unit * [1, 2, 4, 6, 8, 10].find((step) => step * unit >= most);
}
