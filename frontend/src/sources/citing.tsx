// What the IDs in a text may name. Outside a run, they are ordinary text.
import { createContext, type ReactNode, use, useMemo } from "react";
import type { CitedSource, Run, Turn } from "../api/types";
import type { Departure } from "../citations/spotlight";
import { isWhole, resolve, type SourceQuote } from "./references";

export interface Citing {
  sources: CitedSource[];
  from: Departure["from"];
  /** What the server found in a finished turn. Other texts have no such record. */
  turn?: { cited: ReadonlySet<string>; unknown: ReadonlySet<string> };
}

const NOTHING: ReadonlySet<string> = new Set();
/** Until a text has been read by the server, none of its IDs is known to be good or bad. */
const UNREAD: Citing = { sources: [], from: "text", turn: { cited: NOTHING, unknown: NOTHING } };

const CitingContext = createContext(UNREAD);

export const useCiting = () => use(CitingContext);

export function RunCiting({ run, children }: { run: Run; children: ReactNode }) {
  const { sources, brief, conclusion } = run;
  const from = brief ? "brief" : "conclusion";
  const finished = brief !== null || conclusion !== null;
  const citing = useMemo(
    (): Citing => (finished ? { sources, from } : { ...UNREAD, sources, from }),
    [sources, from, finished],
  );
  return <CitingContext value={citing}>{children}</CitingContext>;
}

export function TurnCiting({ turn, children }: { turn: Turn; children: ReactNode }) {
  const { sources } = useCiting();
  const { sources: cited, unknown_sources: unknown } = turn;
  const citing = useMemo(
    (): Citing => ({
      sources,
      from: "turn",
      turn: { cited: new Set(cited), unknown: new Set(unknown) },
    }),
    [sources, cited, unknown],
  );
  return <CitingContext value={citing}>{children}</CitingContext>;
}

/** What an ID in a text stands for. Undefined where it is no citation, such as "Figure S1.2". */
export function meaningOf(
  { sources, turn }: Citing,
  reference: string,
  bracketed = false,
): SourceQuote | "unknown" | undefined {
  const quote = resolve(sources, reference);
  if (turn) {
    if (turn.unknown.has(reference)) return "unknown";
    const passages = quote?.passages.filter(({ id }) => turn.cited.has(id)) ?? [];
    return quote && passages.length > 0 ? { ...quote, passages } : undefined;
  }
  if (quote && isWhole(quote, reference)) return quote;
  return bracketed && (reference.includes(".") || sources.length > 0) ? "unknown" : undefined;
}
