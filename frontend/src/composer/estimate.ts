import type { Model } from "../api/types";
import { MIN_ROUNDS, MIN_SEATS } from "./limits";
import type { Seat } from "./seating";

const INSTRUCTION_TOKENS = 400;
export const REPLY_TOKENS = 500;

export interface Plan {
  council: Seat[];
  organizer: Model | undefined;
  /** Whether the run ends with a support check. */
  checked: boolean;
  checker?: Model;
  rounds: number;
  /** Those of the question and all that goes with it: note, prior art, files and history. */
  tokens: number;
}

export type Lineup = Pick<Plan, "council" | "rounds" | "checked">;

export function countHits({ council, rounds, checked }: Lineup): number {
  return council.length * (rounds + 1) + (checked ? 2 : 1);
}

/** The most of a lineup that `hits` pay for. It gives up rounds before seats. */
export function trimToFit({ council, rounds, checked }: Lineup, hits: number): Lineup | undefined {
  for (let seats = council.length; seats >= MIN_SEATS; seats--) {
    for (let fewer = rounds; fewer >= MIN_ROUNDS; fewer--) {
      const trimmed = { council: council.slice(0, seats), rounds: fewer, checked };
      if (countHits(trimmed) <= hits) return trimmed;
    }
  }
  return undefined;
}

/** A rough cost, in which each call reads all earlier rounds. Null if any price is unknown. */
export function estimateUsd(plan: Plan): number | null {
  const { council, organizer, checked, checker, rounds, tokens } = plan;
  const transcript = (earlierRounds: number) => earlierRounds * council.length * REPLY_TOKENS;
  const calls: [Model | undefined, number][] = [[organizer, tokens + transcript(rounds + 1)]];
  for (let round = 0; round <= rounds; round++) {
    for (const seat of council) calls.push([seat, tokens + transcript(round)]);
  }
  // The checker reads no file or history. It reads the cited turns, which may be all of them.
  if (checked) calls.push([checker, transcript(rounds + 1)]);

  let usd = 0;
  for (const [model, read] of calls) {
    if (!model || model.prompt_usd_per_1m === null || model.completion_usd_per_1m === null) {
      return null;
    }
    const prompt = INSTRUCTION_TOKENS + read;
    usd += (prompt * model.prompt_usd_per_1m + REPLY_TOKENS * model.completion_usd_per_1m) / 1e6;
  }
  return usd;
}
