// The cost cap. It is remembered as it was typed.
import type { Estimate } from "../api/types";
import { useStored, writeStored } from "../lib/storage";
import { MAX_COST_USD } from "./limits";

export interface Cap {
  text: string;
  /** Null with no cap, and with text that is no amount. */
  usd: number | null;
}

export type CapProblem = "unreadable" | "unpriced" | "too-low";

export function useCap(): Cap {
  const text = useStored("cap") ?? "";
  return { text, usd: parseUsd(text) };
}

export function typeCap(text: string): void {
  writeStored("cap", text || null);
}

export function chooseCap(usd: number | null): void {
  typeCap(usd === null ? "" : spellUsd(usd));
}

/** Without rounding to cents, which would change the cap. */
export function spellUsd(usd: number): string {
  return usd.toLocaleString("en", { minimumFractionDigits: 2, maximumFractionDigits: 12 });
}

/** Reads "$0.50", ".5", "0,50", "50¢", "2 USD" and "1,000". */
export function parseUsd(text: string): number | null {
  const [, figure = "", cents] =
    /^(?:us)?\$? ?([\d.,]+) ?(?:\$|usd|dollars?|(¢|c|cents?))?$/i.exec(text.trim()) ?? [];
  const grouped = /^[1-9]\d?,\d{3}(\.|$)/.test(figure);
  const usd = Number(figure.replace(",", grouped ? "" : ".")) / (cents ? 100 : 1);
  return usd > 0 && usd <= MAX_COST_USD ? usd : null;
}

/** Why no question can be sent under this cap, if that is so. */
export function problemWith({ text, usd }: Cap, estimate?: Estimate): CapProblem | undefined {
  if (usd === null) return text.trim() ? "unreadable" : undefined;
  if (estimate?.unpriced.length) return "unpriced";
  return usd < (estimate?.least_cap_usd ?? 0) ? "too-low" : undefined;
}
