// Who leads in `consult` and `resolve`, and what the other seats had seen when they spoke.
import type { Run, Turn } from "../api/types";

export function isDirect({ protocol }: Run): boolean {
  return protocol === "direct";
}

export function isChange({ protocol }: Run): boolean {
  return protocol === "change";
}

/** A seat that answers directly leads nobody, and the lead of a change only writes its plan. */
export function isLed(run: Run): boolean {
  return run.leads.length > 0 && !isDirect(run) && !isChange(run);
}

/** The lead and the others take turns, and the lead begins. */
export function isLeadTurn(led: boolean, { round }: Turn): boolean {
  return led && round % 2 === 0;
}

/** The label of the seat that leads now, which is another than the first if that one failed. */
export function leadOf(run: Run): string | undefined {
  if (!isLed(run)) return undefined;
  const latest = run.turns.findLast((turn) => isLeadTurn(true, turn) && turn.status !== "failed");
  return latest?.seat ?? run.leads[0];
}

/** The label of the only seat that answered alone, in a run with a lead. */
export function proposerOf(led: boolean, turns: Turn[]): string | undefined {
  if (!led) return undefined;
  return turns.find(({ round, status }) => round === 0 && status === "completed")?.seat;
}

/** Whether a seat had read the proposal before it first spoke. */
export function sawProposalFirst(seat: string, proposer: string | undefined): boolean {
  return proposer !== undefined && seat !== proposer;
}

/** What a reader must know before counting heads. Undefined if there was no lead, or no reply. */
export function whoSawWhat(led: boolean, turns: Turn[]): string | undefined {
  const proposer = proposerOf(led, turns);
  const lastReply = turns.findLast(
    (turn) => !isLeadTurn(led, turn) && ["completed", "refrained"].includes(turn.status),
  );
  if (!proposer || !lastReply) return undefined;
  const unseen = turns.some(
    ({ round, status }) => round > lastReply.round && status === "completed",
  );
  const first = `Only seat ${proposer} answered alone. The others saw its proposal first, so their agreement is not independent.`;
  return unseen ? `${first} Nobody reviewed the final answer.` : first;
}

/** For a review in `resolve`. */
export function verdictOf({ objects }: Turn): "Objects" | "Accepts" | undefined {
  if (objects === null) return undefined;
  return objects ? "Objects" : "Accepts";
}
