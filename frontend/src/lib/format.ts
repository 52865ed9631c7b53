// The interface is in English, so its numbers are too.
const WHOLE = new Intl.NumberFormat("en");
const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 0 });
const DOLLARS = new Intl.NumberFormat("en", { style: "currency", currency: "USD" });
const CENTS = new Intl.NumberFormat("en", {
  style: "currency",
  currency: "USD",
  maximumSignificantDigits: 2,
});

export const formatNumber = WHOLE.format;
export const formatCompact = COMPACT.format;

export function count(amount: number, noun: string): string {
  return `${formatNumber(amount)} ${noun}${amount === 1 ? "" : "s"}`;
}

/** Small sums keep two significant digits, so that a paid call never shows as $0.00. */
export function formatUsd(usd: number): string {
  const small = CENTS.format(usd);
  return usd < 0.1 && /\.\d\d/.test(small) ? small : DOLLARS.format(usd);
}

export function formatDuration(ms: number): string {
  if (ms < 59_950) return `${(ms / 1000).toFixed(1)} s`;
  const seconds = Math.round(ms / 1000);
  return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}

export function formatBytes(bytes: number): string {
  if (bytes < 1000) return count(bytes, "byte");
  if (bytes < 999.5e3) return `${Math.round(bytes / 1e3)} kB`;
  return bytes < 999.5e6 ? `${Math.round(bytes / 1e6)} MB` : `${(bytes / 1e9).toFixed(1)} GB`;
}

const LIST = new Intl.ListFormat("en-GB");

export function formatList(names: Iterable<string>): string {
  return LIST.format(names);
}

const DATE = new Intl.DateTimeFormat("en", { dateStyle: "medium" });

export function formatDate(timestamp: string): string {
  return DATE.format(new Date(timestamp));
}

const MOMENT = new Intl.DateTimeFormat("en", { dateStyle: "medium", timeStyle: "short" });

export function formatMoment(timestamp: string): string {
  return MOMENT.format(new Date(timestamp));
}

/** Joins those of the texts that are not blank. */
export function asParagraphs(...texts: string[]): string {
  return texts.filter((text) => text.trim() !== "").join("\n\n");
}
