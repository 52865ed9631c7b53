// The remembered protocol and its options.
import type { Preset } from "../api/types";
import { readStored, useStored, writeStored } from "../lib/storage";
import { DEFAULT_REVIEWS, DEFAULT_ROUNDS, MAX_ROUNDS, MIN_ROUNDS } from "./limits";
import { CHANGE, DEBATE, type Protocol, protocolOf, RESOLVE } from "./protocols";

const SWITCHES = ["pause", "until_settled", "may_ask"] as const;

export const PROCEDURE_KEYS = ["protocol", "rounds", "reviews", ...SWITCHES];

export type Procedure = Pick<Preset, "protocol" | "rounds" | (typeof SWITCHES)[number]>;

export function useProcedure(): Procedure {
  const protocol = protocolOf(useStored("protocol"));
  const stored = Number(useStored(roundsKey(protocol)));
  const valid = Number.isInteger(stored) && stored >= MIN_ROUNDS && stored <= MAX_ROUNDS;
  const usual = protocol === RESOLVE ? DEFAULT_REVIEWS : DEFAULT_ROUNDS;
  return applicable({
    protocol: protocol.id,
    rounds: valid ? stored : usual,
    pause: useStored("pause") === "on",
    until_settled: useStored("until_settled") === "on",
    may_ask: useStored("may_ask") === "on",
  });
}

/** Resets the options that the protocol does not have, so that a hidden one is never sent. */
export function applicable(procedure: Procedure): Procedure {
  const protocol = protocolOf(procedure.protocol);
  return {
    protocol: protocol.id,
    rounds: protocol.unit ? procedure.rounds : DEFAULT_ROUNDS,
    pause: procedure.pause && !protocol.solo,
    until_settled: procedure.until_settled && protocol === DEBATE,
    may_ask: procedure.may_ask,
  };
}

/** What is left out stays as it is. */
export function chooseProcedure(chosen: Partial<Procedure>): void {
  const protocol = protocolOf(chosen.protocol ?? readStored("protocol"));
  // A change is chosen for one question, and never remembered: see `change-draft.ts`.
  if (protocol === CHANGE) return;
  writeStored("protocol", protocol.id);
  if (chosen.rounds && protocol.unit) writeStored(roundsKey(protocol), String(chosen.rounds));
  for (const key of SWITCHES) {
    if (key in chosen) writeStored(key, chosen[key] ? "on" : null);
  }
}

/** Reviews are remembered apart from rounds: one round is a debate, but one review revises nothing. */
function roundsKey(protocol: Protocol): string {
  return protocol === RESOLVE ? "reviews" : "rounds";
}
