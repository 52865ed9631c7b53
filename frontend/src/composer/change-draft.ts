// A change is chosen for one question of one chat. It stands beside the remembered protocol until it
// is sent, so that no follow-up and no other chat starts one unasked.
import { useMemo } from "react";
import { useProjects } from "../api/queries";
import type { Run, Snapshot } from "../api/types";
import { parseList, readStored, useStored, writeStored } from "../lib/storage";
import { changeDraftKey } from "../runs/drafts";
import { DEFAULT_REVIEWS } from "./limits";
import type { Procedure } from "./procedure";
import { CHANGE } from "./protocols";

export interface ChangeDraft {
  implementers: number;
  rounds: number;
  /** A diff that was written elsewhere. */
  patch?: { name: string; text: string };
}

export interface ChangeChoice {
  chatId: string | undefined;
  offered: boolean;
  /** Undefined unless a change is both on offer and chosen. */
  draft: ChangeDraft | undefined;
  /** Whether one is chosen, and the server has yet to say if it is on offer. */
  unsure: boolean;
}

/** Undefined until the server has said. */
export function useCanChange(project: Snapshot | null | undefined): boolean | undefined {
  const id = project?.project_id;
  const { data } = useProjects(Boolean(id));
  return id ? data?.some((each) => each.id === id && each.can_change) : false;
}

export function useChangeChoice(
  chatId: string | undefined,
  project: Snapshot | null,
): ChangeChoice {
  const offered = useCanChange(project);
  const stored = useStored(changeDraftKey(chatId));
  const draft = useMemo(() => parse(stored), [stored]);
  return {
    chatId,
    offered: offered === true,
    draft: offered ? draft : undefined,
    unsure: draft !== undefined && offered === undefined,
  };
}

/** What is left out stays as it is. */
export function draftChange(chatId: string | undefined, chosen: Partial<ChangeDraft> = {}): void {
  const key = changeDraftKey(chatId);
  const draft = { implementers: 1, rounds: DEFAULT_REVIEWS, ...parse(readStored(key)), ...chosen };
  writeStored(key, JSON.stringify([draft]));
}

/** Chooses a change with the options of `run`, or none if that was no change. */
export function draftChangeAsIn({ chat_id, change, rounds }: Run): void {
  dropChangeDraft(chat_id);
  if (!change) return;
  const files = change.patch_sha256 ? change.revisions[0]?.files : undefined;
  const patch = files && { name: "the same patch", text: files.map(({ diff }) => diff).join("") };
  draftChange(chat_id, { implementers: change.implementers.length || 1, rounds, patch });
}

export function dropChangeDraft(chatId: string | undefined): void {
  writeStored(changeDraftKey(chatId), null);
}

export function procedureOf({ rounds }: ChangeDraft): Procedure {
  return { protocol: CHANGE.id, rounds, pause: false, until_settled: false, may_ask: false };
}

/** One seat must be left to review, also after the council has shrunk. */
export function implementersOf({ implementers }: ChangeDraft, seats: number): number {
  return Math.max(1, Math.min(implementers, seats - 1));
}

/** What a request has for a change beside its council. */
export function changeFields(draft: ChangeDraft, seats: number) {
  return draft.patch ? { patch: draft.patch.text } : { implementers: implementersOf(draft, seats) };
}

function parse(stored: string | null): ChangeDraft | undefined {
  const [draft] = parseList(stored) ?? [];
  const { implementers, rounds } = Object(draft);
  return [implementers, rounds].every(Number.isInteger) ? (draft as ChangeDraft) : undefined;
}
