// Adds up a report by model and by day.
import type { DailyUsage, UsageReport } from "./queries";

/** There are five colours that can be told apart in both themes. */
const MAX_SERIES = 5;
const DAY_MS = 86_400_000;

export type Totals = Omit<DailyUsage, "day" | "model">;
export type Measure = "cost" | "tokens";

/** A model, or all the smaller ones together. */
export interface Series {
  name: string;
  /** The smaller ones have no colour of their own. */
  hue: number | undefined;
}

/** One day, or the whole period. */
export interface Slice {
  total: Totals;
  /** One for each series, in their order. */
  parts: Totals[];
}

export interface Summary extends Slice {
  series: Series[];
  /** Every day of the period, with or without calls. */
  days: (Slice & { day: string })[];
  /** Every model, the dearest first. */
  models: (Series & { total: Totals })[];
}

export function amountOf(totals: Totals, measure: Measure): number {
  return measure === "cost" ? totals.cost_usd : totals.prompt_tokens + totals.completion_tokens;
}

export function summarize({ first_day, last_day, items }: UsageReport): Summary {
  const total = sum(items);
  const models = [...groupBy(items, "model")]
    .map(([name, rows]) => ({ name, total: sum(rows) }))
    .sort((a, b) => compare(b.total, a.total));

  // A model is named for its share of either measure, so that both plots have the same colours.
  const shareOf = (part: Totals) =>
    Math.max(
      amountOf(part, "cost") / amountOf(total, "cost") || 0,
      amountOf(part, "tokens") / amountOf(total, "tokens") || 0,
    );
  const largest = models
    .toSorted((a, b) => shareOf(b.total) - shareOf(a.total))
    .slice(0, MAX_SERIES);
  const named = models.filter((model) => largest.includes(model)).map(({ name }) => name);
  const hueOf = (model: string) => (named.includes(model) ? named.indexOf(model) : undefined);
  const series: Series[] = named.map((name, hue) => ({ name, hue }));
  if (models.length > named.length) series.push({ name: "Others", hue: undefined });

  const slice = (rows: DailyUsage[]): Slice => ({
    total: sum(rows),
    parts: series.map(({ hue }) => sum(rows.filter(({ model }) => hueOf(model) === hue))),
  });
  const byDay = groupBy(items, "day");
  return {
    ...slice(items),
    series,
    days: daysFrom(first_day, last_day).map((day) => ({ day, ...slice(byDay.get(day) ?? []) })),
    models: models.map((model) => ({ ...model, hue: hueOf(model.name) })),
  };
}

function compare(a: Totals, b: Totals): number {
  return a.cost_usd - b.cost_usd || amountOf(a, "tokens") - amountOf(b, "tokens");
}

function sum(rows: Totals[]): Totals {
  const add = (field: keyof Totals) => rows.reduce((total, row) => total + row[field], 0);
  return {
    calls: add("calls"),
    prompt_tokens: add("prompt_tokens"),
    completion_tokens: add("completion_tokens"),
    cost_usd: add("cost_usd"),
    unpriced_calls: add("unpriced_calls"),
  };
}

function groupBy(rows: DailyUsage[], field: "day" | "model"): Map<string, DailyUsage[]> {
  const groups = new Map<string, DailyUsage[]>();
  for (const row of rows) {
    const group = groups.get(row[field]) ?? [];
    group.push(row);
    groups.set(row[field], group);
  }
  return groups;
}

/** A bare date is read as UTC, where every day has 24 hours. */
function daysFrom(first: string, last: string): string[] {
  const start = Date.parse(first);
  return Array.from({ length: (Date.parse(last) - start) / DAY_MS + 1 }, (_, index) =>
    new Date(start + index * DAY_MS).toISOString().slice(0, 10),
  );
}
