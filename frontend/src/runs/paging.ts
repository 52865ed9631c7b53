// The page holds the end of a chat: its latest runs, and as many before them as were asked for.
import { replaceEqualDeep } from "@tanstack/react-query";
import type { Chat, Run, RunPage } from "../api/types";
import { isActive } from "./progress";

/** How many runs a chat opens with, and how many each scroll to its top adds. */
export const PAGE_RUNS = 10;
/** How many are fetched at a time on the way to one in particular. */
export const SEEK_RUNS = 50;

export interface RunSource {
  before(runId: string, limit: number): Promise<RunPage>;
  one(runId: string): Promise<Run>;
}

/** Whether a run or a turn with this ID is among the runs that are held. */
export function holds({ runs }: Chat, id: string): boolean {
  return runs.some((run) => run.id === id || run.turns.some((turn) => turn.id === id));
}

/** Adds earlier runs until there are `enough`, or the chat is whole. */
export async function reachBack(
  chat: Chat,
  enough: (chat: Chat) => boolean,
  source: RunSource,
  limit = SEEK_RUNS,
): Promise<Chat> {
  while (chat.runs[0] && chat.earlier_runs > 0 && !enough(chat)) {
    const { items, earlier_runs } = await source.before(chat.runs[0].id, limit);
    chat = { ...chat, runs: [...items, ...chat.runs], earlier_runs };
  }
  return chat;
}

/** `chat`, with the runs that `longer` has before its own. Undefined if the two do not meet. */
export function joined(longer: Chat | undefined, chat: Chat): Chat | undefined {
  if (!longer || longer.earlier_runs >= chat.earlier_runs) return chat;
  const extra = chat.earlier_runs - longer.earlier_runs;
  if (longer.runs[extra]?.id !== chat.runs[0]?.id) return undefined;
  const runs = [...longer.runs.slice(0, extra), ...chat.runs];
  return { ...chat, runs, earlier_runs: longer.earlier_runs };
}

/**
 * What to show, now that the server has sent a chat's `latest` runs. No run that is shown is
 * dropped. `shown` is read anew after each request, since the reader and the stream go on.
 */
export async function renewed(
  latest: Chat,
  shown: () => Chat | undefined,
  source: RunSource,
): Promise<Chat> {
  const fresh = await reachBack(latest, (chat) => isEnough(joined(shown(), chat)), source);
  // Of the runs before those, only one that is active or can be retried may have changed.
  const unsettled = (joined(shown(), fresh)?.runs ?? []).filter(
    (run) => (isActive(run) || run.retryable) && !holds(fresh, run.id),
  );
  const updates = await Promise.all(unsettled.map(({ id }) => source.one(id)));

  const chat = joined(shown(), fresh) ?? fresh;
  // The stream may be ahead of these replies, so a run that is still live stays as the stream has it.
  const live = shown()?.runs.find(isActive);
  const runs = chat.runs
    .map((run) => updates.find(({ id }) => id === run.id) ?? run)
    .map((run) => (run.id === live?.id && isActive(run) ? live : run));
  return { ...chat, runs };
}

function isEnough(chat: Chat | undefined): boolean {
  // The server may lose a guest's chat, and then the page must have all of it.
  if (!chat || (!chat.saved && chat.earlier_runs > 0)) return false;
  // The active run may be an early one that is being retried.
  return !chat.running || chat.runs.some(isActive);
}

/**
 * Keeps the identity of all that has not changed, so that it is not drawn again. The cache's own
 * way compares runs by position, which earlier runs shift. It is also given what a query selects.
 */
export function keepUnchanged(before: unknown, after: unknown): unknown {
  const [old, next] = [before, after] as (Partial<Chat> | undefined)[];
  const added = (old?.earlier_runs ?? 0) - (next?.earlier_runs ?? 0);
  if (!old?.runs || !next?.runs || added <= 0) return replaceEqualDeep(before, after);
  return replaceEqualDeep({ ...old, runs: [...next.runs.slice(0, added), ...old.runs] }, after);
}
