// Which turns the map shows as a change of mind, so that it agrees with the brief.
import type { Brief, Turn } from "../api/types";
import { turnIdOf } from "../citations/record";
import { claimsOf, hasStanding } from "../result/standing";
import { changedAnswer } from "../result/tally";

/** By the ID of each turn in which a seat changed its mind: the passages that moved it, if known. */
export type Changes = Map<string, string[]>;

/**
 * Seats say that they were moved by any point that they accept, so their word alone does not
 * count, except beside an older brief, which counted it too.
 */
export function changesOf(turns: Turn[], brief: Brief | null): Changes {
  if (!brief) return new Map();
  const later = turns.filter(({ round, status }) => round > 0 && status === "completed");
  if (!hasStanding(brief)) {
    const moved = later.filter((turn) => saysMovedBy(turn).length > 0);
    return new Map(moved.map((turn) => [turn.id, saysMovedBy(turn)]));
  }

  const changes: Changes = new Map();
  const ownTurns = (seat: string) => later.filter((turn) => turn.seat === seat);
  const lastShowing = (seat: string, passageIds: string[]) =>
    ownTurns(seat).findLast(({ id }) => passageIds.map(turnIdOf).includes(id)) ??
    ownTurns(seat).at(-1);

  for (const { seat, last, passage_ids } of claimsOf(brief).flatMap(({ standing }) => standing)) {
    const turn = last === "withdrew" && lastShowing(seat, passage_ids);
    // The record does not say which of the points that moved it made it give this claim up.
    if (turn) changes.set(turn.id, []);
  }
  for (const { seat, moved_by, passage_ids } of brief.tally?.seats.filter(changedAnswer) ?? []) {
    const turn =
      ownTurns(seat).findLast((own) => saysMovedBy(own).some((id) => moved_by.includes(id))) ??
      lastShowing(seat, passage_ids);
    if (turn) changes.set(turn.id, moved_by);
  }
  return changes;
}

export function saysMovedBy({ status, critique }: Turn): string[] {
  return (status === "completed" && critique?.moved_by) || [];
}
