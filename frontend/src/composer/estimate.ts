import type { Model } from "../api/types";
import { MIN_ROUNDS, MIN_SEATS } from "./limits";
import type { Seat } from "./seating";

const CHARS_PER_TOKEN = 4;
const INSTRUCTION_TOKENS = 400;
export const REPLY_TOKENS = 500;

export interface Plan {
  council: Seat[];
  organizer: Model | undefined;
  /** Whether the run ends with a support check. */
  checked: boolean;
  checker?: Model;
  rounds: number;
  /** The length of the question, its context note and its prior art. */
  chars: number;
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
  const { council, organizer, checked, checker, rounds, chars } = plan;
  const callers = [...Array.from({ length: rounds + 1 }, () => council), [organizer]];
  // The checker reads the cited turns, which may be all that the organizer read.
  if (checked) callers[rounds + 1] = [organizer, checker];
  let usd = 0;
  for (const [earlierRounds, models] of callers.entries()) {
    const transcript = earlierRounds * council.length * REPLY_TOKENS;
    const prompt = INSTRUCTION_TOKENS + chars / CHARS_PER_TOKEN + transcript;
    for (const model of models) {
      if (!model || model.prompt_usd_per_1m === null || model.completion_usd_per_1m === null) {
        return null;
      }
      usd += (prompt * model.prompt_usd_per_1m + REPLY_TOKENS * model.completion_usd_per_1m) / 1e6;
    }
  }
  return usd;
}
