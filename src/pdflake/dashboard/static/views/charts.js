// The charts: bars across, columns, and lines by run. Their colours are the style sheet's, so they follow the theme.

import { count, h, percent, started, sum, svg } from "../dom.js";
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

/** Amounts of either sign, each `{label, value, href, title, isFlagged}`. */
export function columns(points) {
  const [width, height, margin] = [180, 100, 16];
  const values = points.map((point) => point.value);
  const [low, high, band] = [Math.min(0, ...values), Math.max(0, ...values), width / points.length];
  const y = (value) => margin + ((height - 2 * margin) * (high - value)) / (high - low || 1);
  const [thickness, every] = [Math.min(0.7 * band, 40), Math.ceil(44 / band)];
  const column = ({ label, value, href, title, isFlagged }, at) => {
    const [x, fill] = [band * (at + 0.5), isFlagged ? colorOf("review") : colorOf("")];
    const short = value.toLocaleString("en", { notation: "compact", maximumSignificantDigits: 3 });
    return svg(
      "a",
      { href },
      svg("title", title),
      svg("rect", {
        x: x - thickness / 2,
        width: thickness,
        ...span(y, Math.min(value, 0), Math.max(value, 0)),
        style: { fill },
      }),
      (points.length - 1 - at) % every === 0 && [
        svg("text", { x, y: y(Math.max(value, 0)) - 4 }, short),
        svg("text", { x, y: height - 2 }, label),
      ],
    );
  };
  const zero = svg("line", { x1: 0, x2: width, y1: y(0), y2: y(0) });
  return svg("svg.chart", { viewBox: `0 0 ${width} ${height}` }, zero, points.map(column));
}

/** One name's share in each run, small enough for a row of a table. */
export function spark(runs, measure, name) {
  const values = runs.filter((run) => run.shares[measure]).map((run) => run.shares[measure][name] ?? 0);
  const [width, height, top] = [120, 22, Math.max(...values) || 1];
  const band = Math.min(width / values.length, 12);
  const bar = (value, at) => {
    const size = Math.max((height * value) / top, 1);
    const fill = colorOf(value ? "" : "other");
    return svg("rect", {
      x: width - band * (values.length - at),
      y: height - size,
      width: 0.8 * band,
      height: size,
      style: { fill },
    });
  };
  return svg("svg.spark", { viewBox: `0 0 ${width} ${height}`, width, height }, values.map(bar));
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

export function line(runs, field, format) {
  const points = runs.map((run, at) => [at, run[field]]).filter(([, value]) => value != null);
  const { x, y, band, frame } = axes(
    runs.map(runLabel),
    niceTop(Math.max(0, ...points.map(([, value]) => value))),
    format,
  );
  const color = colorOf("");
  return frame(
    svg("polyline", {
      points: points.map(([at, value]) => `${x(at)},${y(value)}`).join(" "),
      style: { stroke: color },
    }),
    points.map(([at, value]) => svg("circle", { cx: x(at), cy: y(value), r: 2.5, style: { fill: color } })),
    targets(runs, x, band, (run) => [format(run[field])]),
  );
}

/** The commonest names of a measure. A run that read nothing has no shares, and one without a name has 0 of it. */
function series(runs, measure, without) {
  const totals = new Map();
  for (const [name, share] of runs.flatMap((run) => Object.entries(run.shares[measure] ?? {}))) {
    if (name !== without) totals.set(name, (totals.get(name) ?? 0) + share);
  }
  const all = [...totals.keys()].sort((a, b) => totals.get(b) - totals.get(a));
  const rest = all.slice(SERIES);
  const shareOf = (run, name) =>
    run.shares[measure] && sum((name === "other" ? rest : [name]).map((each) => run.shares[measure][each] ?? 0));
  return { names: [...all.slice(0, SERIES), ...(rest.length ? ["other"] : [])], shareOf };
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
        svg("title", [started(run) + (failed ? ", failed its gate" : ""), ...about].join("\n")),
      ),
    );
  });
}

function legend(names) {
  const entry = (name, at) => h("span", h("i", { style: { background: colorOf(name, at) } }), name);
  return h("div.legend", names.map(entry));
}

const runLabel = started;
const span = (y, low, high) => ({ y: y(high), height: y(low) - y(high) });

function niceTop(most) {
  const unit = 10 ** Math.floor(Math.log10(most || 1));
  return unit * [1, 2, 4, 6, 8, 10].find((step) => step * unit >= most);
}
