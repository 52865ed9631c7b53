import type { Estimate, Model } from "../api/types";
import { formatList, formatNumber, formatUsd } from "../lib/format";
import type { CapProblem } from "./cap";
import { MAX_COST_USD } from "./limits";

export function describeProblem(
  problem: CapProblem,
  estimate: Estimate | undefined,
  models: Model[],
): string {
  if (problem === "unreadable" || !estimate) {
    return `Give the cap as an amount such as 0.50, above zero and up to $${formatNumber(MAX_COST_USD)}.`;
  }
  return problem === "unpriced"
    ? `${describeUnpriced(estimate, models)} A cap needs every model's price.`
    : `This council needs a cap of at least ${formatUsd(leastCap(estimate))}, for its first answers and its result.`;
}

export function describeUnpriced({ unpriced }: Estimate, models: Model[]): string {
  const names = unpriced.map((id) => models.find((model) => model.id === id)?.name ?? id);
  return `No price is known for ${formatList(names)}.`;
}

/** Rounded up to a cent, so that the figure which is shown is one that the server accepts. */
export function leastCap({ least_cap_usd }: Estimate): number {
  return Math.ceil((least_cap_usd ?? 0) * 100) / 100;
}
