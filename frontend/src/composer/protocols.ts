// What the composer has to know of each protocol. What one costs is for the server to say.
import { count } from "../lib/format";
import { MIN_SEATS } from "./limits";
import type { Procedure } from "./procedure";

export interface Protocol {
  id: string;
  name: string;
  /** What its `rounds` count. Left out where there is no number to choose. */
  unit?: "round" | "review" | "revision";
  /** Whether the first seat has a part of its own. */
  led?: boolean;
  /** Whether only the first seat speaks. */
  solo?: boolean;
}

export const DEBATE: Protocol = { id: "debate", name: "Debate", unit: "round" };
export const CONSULT: Protocol = { id: "consult", name: "Consult", led: true };
export const RESOLVE: Protocol = { id: "resolve", name: "Resolve", unit: "review", led: true };
export const DIRECT: Protocol = { id: "direct", name: "Direct", led: true, solo: true };
/** Those that any chat can use. */
export const PROTOCOLS = [DEBATE, CONSULT, RESOLVE, DIRECT];
export const CHANGE: Protocol = { id: "change", name: "Change", unit: "revision" };

export function protocolOf(id: string | null): Protocol {
  return [...PROTOCOLS, CHANGE].find((each) => each.id === id) ?? DEBATE;
}

export function fewestSeats({ solo }: Protocol): number {
  return solo ? 1 : MIN_SEATS;
}

/** Those of the seats that take part. The others stay in the council, for the next protocol. */
export function speakersOf<T>({ solo }: Protocol, seats: T[]): T[] {
  return solo ? seats.slice(0, 1) : seats;
}

/** Such as "2 rounds" or "3 reviews", if the protocol counts any. */
export function describeRounds({ protocol, rounds }: Procedure) {
  const { unit } = protocolOf(protocol);
  return unit && count(rounds, unit);
}

/** The protocol's name, and a few words for each option that is on. */
export function describeProcedure(procedure: Procedure): string[] {
  return [
    protocolOf(procedure.protocol).name,
    describeRounds(procedure),
    procedure.until_settled && "until settled",
    procedure.pause && "with pauses",
    procedure.may_ask && "may ask you",
  ].filter((words) => typeof words === "string");
}
