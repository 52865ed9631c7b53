import type { Answer, Run } from "../api/types";
import { parseList, useStored, writeStored } from "../lib/storage";
import { runDraftKey } from "../runs/drafts";

/** What the person has typed, by the question's text. */
export type Drafts = ReadonlyMap<string, string>;

/** The answers being written. They are kept across a reload, and if the wait ends first. */
export function useUnsentAnswers(run: Run): [drafts: Drafts, set: (drafts: Drafts) => void] {
  const key = runDraftKey(run, "answers");
  const arrived = run.steering.flatMap(({ answers }) => answers);
  return [
    unsentAnswers(useStored(key), arrived),
    (drafts) => writeStored(key, drafts.size > 0 ? JSON.stringify([...drafts]) : null),
  ];
}

/** The stored answers, less those that arrived: the reply to sending them may have been lost. */
export function unsentAnswers(stored: string | null, arrived: Answer[]): Drafts {
  const drafts = new Map<string, string>();
  for (const pair of parseList(stored) ?? []) {
    const [question, text]: unknown[] = Array.isArray(pair) ? pair : [];
    if (typeof question !== "string" || typeof text !== "string") continue;
    const sent = arrived.some((each) => each.question === question && each.text === text.trim());
    if (!sent) drafts.set(question, text);
  }
  return drafts;
}
