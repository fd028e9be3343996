// A company's financials across its filings. Each figure leads to its cell on the page.

import { get } from "../api.js";
import { capitalised, count, h, plural } from "../dom.js";
import { card, empty, heading, pager, primary, select, table, LISTED } from "../parts.js";
import { change, linkTo } from "../router.js";
import { STATEMENTS, standing } from "../workbench/panels.js";
import { figureLink } from "../workbench/walking.js";
import { columns } from "./charts.js";

// In the order of a statement's lines. Other concepts follow these.
const ORDER = `revenue gross_profit operating_income income_tax net_income eps_basic eps_diluted cash current_assets
  total_assets current_liabilities total_liabilities equity operating_cash_flow investing_cash_flow financing_cash_flow
  capital_expenditure`.split(/\s+/);
const CHARTED = ["revenue", "operating_income", "net_income", "operating_cash_flow", "total_assets", "equity"];
const SCALES = [
  [1e6, "millions"],
  [1e3, "thousands"],
];
// A table is in the largest scale at which its greatest amount has at least this many digits.
const FEWEST_DIGITS = 3;

const titleOf = (concept) => capitalised(concept.replaceAll("_", " ").replace(/^eps (.*)/, "EPS, $1"));
const isPerShare = (row) => row.concept.startsWith("eps_");
const unique = (values) => [...new Set(values)];
const periodKey = (row) => `${String(row.period_months ?? 0).padStart(2, "0")} ${row.period_end}`;
const dateOf = (row, parts) => new Date(row.period_end).toLocaleDateString("en-GB", { timeZone: "UTC", ...parts });

export const financials = (now) => (now.entity ? company(now) : companies(now));

async function companies({ name = "", offset = 0 }) {
  const every = await get("companies");
  if (!every.length)
    return empty("This lake has no financials", "They are read from the primary statements of companies' filings.");
  const rows = every.filter((row) => `${row.entity} ${row.entity_code}`.toLowerCase().includes(name.toLowerCase()));
  const shown = {
    Company: (row) => row.entity,
    Code: (row) => row.entity_code,
    "Latest period": (row) => row.latest,
    "#Filings": (row) => count(row.filings),
    "#Figures": (row) => count(row.figures),
    "#Flagged": (row) => count(row.flagged),
  };
  const field = h("input", {
    type: "search",
    value: name,
    placeholder: "Name or code",
    "aria-label": "Name or code",
    onchange: () => change({ name: field.value.trim(), offset: null }),
  });
  const link = ({ entity }) => linkTo({ view: "financials", entity });
  return h(
    "div.page",
    heading("Financials", "Standard concepts from each company's filings. The latest filing wins.", field),
    h("section.card", table(rows.slice(+offset, +offset + LISTED), shown, link), pager(rows.length)),
  );
}

async function company({ entity, scope }) {
  const every = await get("financials", { entity });
  const scopes = unique(every.map((row) => row.scope));
  const rows = every.filter((row) => row.scope === (scopes.includes(scope) ? scope : scopes[0]));
  const flagged = every.filter((row) => row.flagged);
  const about = `${plural(every.length, "figure")}, ${count(flagged.length)} flagged. Click one to see it on its page.`;
  return h(
    "div.page",
    heading(
      [entity, " ", h("code", rows[0].entity_code)],
      about,
      scopes.length > 1 &&
        select(
          "Scope",
          scope,
          scopes.map((each) => [each, capitalised(each)]),
          (each) => change({ scope: each }),
        ),
      flagged.length > 0 && primary("Review flagged figures", figureLink(flagged[0])),
    ),
    h(
      "div.cards.small",
      CHARTED.map((concept) => chart(rows.filter((row) => row.concept === concept))),
    ),
    Object.entries(STATEMENTS).map(([name, title]) =>
      statement(
        title,
        rows.filter((row) => row.statement === name),
      ),
    ),
  );
}

/** Periods of one length and one unit only: the commonest, and of those the longest. */
function chart(rows) {
  const groups = [...Map.groupBy(rows, (row) => `${row.period_months} ${row.unit}`).values()];
  const [chosen] = groups.sort((a, b) => b.length - a.length || b[0].period_months - a[0].period_months);
  if (!chosen) return null;
  const [{ concept, period_months, unit }] = chosen;
  const points = chosen.map((row) => ({
    label: dateOf(row, { month: "short", year: "2-digit" }),
    value: +row.amount,
    isFlagged: row.flagged,
    href: figureLink(row),
    title: `${count(+row.amount)} ${unit ?? ""}\n${row.period_end}\n${standing(row)}`,
  }));
  const about = [unit, period_months && `${period_months} months`].filter(Boolean).join(", ");
  return card([titleOf(concept), h("small", about)], columns(points));
}

function statement(title, rows) {
  if (!rows.length) return null;
  const most = Math.max(0, ...rows.filter((row) => !isPerShare(row)).map((row) => Math.abs(row.amount)));
  const [scale, scaleName] = SCALES.find(([each]) => most / each >= 10 ** (FEWEST_DIGITS - 1)) ?? [1];
  const units = unique(rows.map((row) => row.unit).filter((unit) => unit && unit !== "shares"));
  const periods = [...new Map(rows.map((row) => [periodKey(row), row]))].sort(([a], [b]) => b.localeCompare(a));
  const rank = (concept) => (ORDER.includes(concept) ? ORDER.indexOf(concept) : ORDER.length);
  const concepts = unique(rows.map((row) => row.concept)).sort((a, b) => rank(a) - rank(b));

  const figure = (row) => {
    const digits = isPerShare(row)
      ? { minimumFractionDigits: 2, maximumFractionDigits: 4 }
      : { maximumFractionDigits: 1 };
    const restated = row.restated && `Restated from ${count(+row.previous_amount)}, in ${row.previous_file_name}`;
    const about = [`${row.label}: ${count(+row.amount)} ${row.unit ?? ""}`, standing(row), restated];
    return h(
      "a.figure",
      {
        href: figureLink(row),
        class: [row.flagged && "is-flagged", row.restated && "is-restated"],
        title: [...about, `${row.file_name}, page ${row.page}`].filter(Boolean).join("\n"),
      },
      (row.amount / (isPerShare(row) ? 1 : scale)).toLocaleString("en", digits),
      units.length > 1 && row.unit && ` ${row.unit}`,
    );
  };
  const line = (concept) => {
    const own = new Map(rows.filter((row) => row.concept === concept).map((row) => [periodKey(row), row]));
    return h(
      "tr",
      h("td", titleOf(concept)),
      periods.map(([key]) => h("td.number", own.has(key) && figure(own.get(key)))),
    );
  };
  const head = ([, row]) =>
    h(
      "th.number",
      row.period_months && h("div", `${row.period_months} months to`),
      dateOf(row, { dateStyle: "medium" }),
    );
  const about = [units.length === 1 && units[0], scaleName, scaleName && rows.some(isPerShare) && "except per share"];
  return card(
    [title, h("small", about.filter(Boolean).join(", "))],
    h(
      "div.scroll",
      h("table.list.figures", h("thead", h("tr", h("th"), periods.map(head))), h("tbody", concepts.map(line))),
    ),
  );
}
