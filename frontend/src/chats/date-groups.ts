import type { ChatSummary } from "../api/types";

const DAY_MS = 86_400_000;
const MONTH = new Intl.DateTimeFormat("en", { month: "long", year: "numeric" });

/** Chats under the names of when they were last used, in the order given. Those that wait stand apart. */
export function groupByDate<T extends Pick<ChatSummary, "updated_at" | "waiting">>(
  chats: T[],
  now: Date,
): [string, T[]][] {
  const groups = new Map<string, T[]>();
  for (const chat of chats) {
    const name = chat.waiting ? "Waiting for you" : nameOf(new Date(chat.updated_at), now);
    groups.set(name, [...(groups.get(name) ?? []), chat]);
  }
  return [...groups];
}

function nameOf(date: Date, now: Date): string {
  const days = dayNumber(now) - dayNumber(date);
  if (days <= 0) return "Today";
  if (days === 1) return "Yesterday";
  if (days <= 7) return "Previous 7 days";
  return days <= 30 ? "Previous 30 days" : MONTH.format(date);
}

/** By the reader's calendar, on which a day may have 23 or 25 hours. */
function dayNumber(date: Date): number {
  return Date.UTC(date.getFullYear(), date.getMonth(), date.getDate()) / DAY_MS;
}
