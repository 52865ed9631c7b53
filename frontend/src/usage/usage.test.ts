import { expect, test } from "vitest";
import { isLabelled, ticksUpTo } from "./axes";
import type { DailyUsage } from "./queries";
import { summarize } from "./summary";
import { formatCost, formatOffset, formatTick } from "./words";

function used(model: string, fields: Partial<DailyUsage> = {}): DailyUsage {
  const totals = { calls: 1, prompt_tokens: 90, completion_tokens: 10, cost_usd: 1 };
  return { day: "2028-03-01", model, ...totals, unpriced_calls: 0, ...fields };
}

const summaryOf = (...items: DailyUsage[]) =>
  summarize({ first_day: "2028-02-27", last_day: "2028-03-01", items });

test("every day of the period has a bar, with a part for each model", () => {
  const early = used("cheap", { day: "2028-02-28" });
  const { days, series, total } = summaryOf(early, used("cheap"), used("dear", { cost_usd: 5 }));
  expect(series.map(({ name }) => name)).toEqual(["dear", "cheap"]);
  expect(days.map(({ day, parts }) => [day, ...parts.map((part) => part.cost_usd)])).toEqual([
    ["2028-02-27", 0, 0],
    ["2028-02-28", 0, 1],
    ["2028-02-29", 0, 0],
    ["2028-03-01", 5, 1],
  ]);
  expect(total).toMatchObject({ calls: 3, prompt_tokens: 270, cost_usd: 7 });
});

test("small models fold into Others, and a free one that does much of the work does not", () => {
  const paid = [..."abcdefg"].map((name, index) => used(name, { cost_usd: 7 - index }));
  const free = used("free", { cost_usd: 0, prompt_tokens: 5000 });
  const { series, parts, models } = summaryOf(free, ...paid);
  expect(series.map(({ name }) => name)).toEqual(["a", "b", "c", "d", "free", "Others"]);
  expect(parts.at(-1)).toMatchObject({ calls: 3, cost_usd: 6 });
  expect(models.map(({ hue }) => hue ?? "-").join("")).toBe("0123---4");
});

test("a call of unknown price is never shown as free", () => {
  expect(formatCost(used("m", { cost_usd: 0 }))).toBe("$0.00");
  expect(formatCost(used("m", { cost_usd: 0, unpriced_calls: 1 }))).toBe("unknown");
  expect(formatCost(used("m", { cost_usd: 0.0042, unpriced_calls: 1 }))).toBe("at least $0.0042");
});

test.each([
  [0, "cost", "$0.00"],
  [0.00031, "cost", "$0.00 $0.0001 $0.0002 $0.0003 $0.0004"],
  [0.27, "cost", "$0.00 $0.10 $0.20 $0.30"],
  [4, "cost", "$0.00 $1.00 $2.00 $3.00 $4.00"],
  [1_300_000, "tokens", "0 500K 1M 1.5M"],
  [2_900, "tokens", "0 1K 2K 3K"],
] as const)("the axis up to %d of %s reads %s", (highest, measure, labels) => {
  expect(ticksUpTo(highest).map((tick) => formatTick(tick, measure))).toEqual(labels.split(" "));
});

test.each([7, 30, 90, 365])("of %d days, the last and a few others have their dates", (days) => {
  const labelled = [...Array(days).keys()].filter((index) => isLabelled(index, days));
  expect(labelled.at(-1)).toBe(days - 1);
  expect([4, 5]).toContain(labelled.length);
});

test("a time zone is named by its offset", () => {
  expect([0, 345, -210].map(formatOffset)).toEqual(["UTC", "UTC+05:45", "UTC−03:30"]);
});
