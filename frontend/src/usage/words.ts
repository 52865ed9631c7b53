import { count, formatUsd } from "../lib/format";
import { amountOf, type Measure, type Totals } from "./summary";

// The server has put each call on the viewer's day already, so a date must not be shifted again.
const DAY = new Intl.DateTimeFormat("en", { month: "short", day: "numeric", timeZone: "UTC" });
const DATE = new Intl.DateTimeFormat("en", { dateStyle: "medium", timeZone: "UTC" });

const TICKS: Record<Measure, Intl.NumberFormat> = {
  cost: new Intl.NumberFormat("en", {
    style: "currency",
    currency: "USD",
    maximumFractionDigits: 8,
  }),
  tokens: new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 }),
};

export function formatDay(day: string, withYear = false): string {
  return (withYear ? DATE : DAY).format(new Date(day));
}

export function formatTick(amount: number, measure: Measure): string {
  return TICKS[measure].format(amount);
}

/** A call of unknown price is never shown as free. */
export function formatCost({ cost_usd, unpriced_calls }: Totals): string {
  if (unpriced_calls === 0) return formatUsd(cost_usd);
  return cost_usd === 0 ? "unknown" : `at least ${formatUsd(cost_usd)}`;
}

export function describeTotals(totals: Totals): string {
  if (totals.calls === 0) return "no calls";
  const tokens = count(amountOf(totals, "tokens"), "token");
  return `${count(totals.calls, "call")}, ${tokens}, cost ${formatCost(totals)}`;
}

/** Such as "UTC+05:30". */
export function formatOffset(minutesEast: number): string {
  if (minutesEast === 0) return "UTC";
  const clock = new Date(Math.abs(minutesEast) * 60_000).toISOString().slice(11, 16);
  return `UTC${minutesEast > 0 ? "+" : "−"}${clock}`;
}
