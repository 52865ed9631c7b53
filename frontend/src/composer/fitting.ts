// Looks for the most of a council that the hits left pay for. The server counts each candidate.
import { MIN_ROUNDS, MIN_SEATS } from "./limits";
import { applicable } from "./procedure";
import { CONSULT, DIRECT, protocolOf, RESOLVE } from "./protocols";
import type { Setup } from "./setup";

/** With fewer, the lead would never revise, and a consultation does more for the hits. */
const FEWEST_REVIEWS = 2;

export interface Fit {
  setup: Setup;
  hits: number;
}

export async function findFit(
  wanted: Setup,
  hitsLeft: number,
  countHits: (setup: Setup) => Promise<number>,
): Promise<Fit | null> {
  if (hitsLeft === 0) return null;
  for (const series of smallerThan(wanted)) {
    let fit: Fit | undefined;
    for (const setup of series) {
      const hits = await countHits(setup);
      if (hits > hitsLeft) break;
      fit = { setup, hits };
    }
    if (fit) return fit;
  }
  return null;
}

/**
 * Series of councils, the best series first and the cheapest of each first. They give up the judge
 * and the seats' questions, then rounds, then the last seats, and then the protocol.
 */
function smallerThan(wanted: Setup): Setup[][] {
  const protocol = protocolOf(wanted.protocol);
  const vary = (id: string, seats: number, rounds = wanted.rounds): Setup => ({
    ...wanted,
    ...applicable({ ...wanted, protocol: id, rounds, until_settled: false, may_ask: false }),
    models: wanted.models.slice(0, seats),
    roles: wanted.roles.slice(0, seats),
  });
  const seatCounts = range(MIN_SEATS, wanted.models.length);
  const roundCounts = range(protocol === RESOLVE ? FEWEST_REVIEWS : MIN_ROUNDS, wanted.rounds);
  const shorter = seatCounts
    .toReversed()
    .map((seats) => roundCounts.map((rounds) => vary(protocol.id, seats, rounds)));
  return [
    ...(protocol.unit ? shorter : []),
    seatCounts.map((seats) => vary(CONSULT.id, seats)),
    [vary(DIRECT.id, 1)],
  ];
}

function range(first: number, last: number): number[] {
  return Array.from({ length: last - first + 1 }, (_, index) => first + index);
}
