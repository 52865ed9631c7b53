import { createContext, use, useMemo } from "react";
import { useShallow } from "zustand/shallow";
import type { CallRecord, Model, Run, Stage, Turn } from "../api/types";
import { type Span, toUtf16 } from "../lib/code-points";
import { stageOf } from "../runs/progress";
import { huesOf } from "../seats/hues";
import type { SeatLook } from "../seats/seat-badge";

/** The parts of a run that streamed text does not change, so their readers do not render again. */
export interface Sources {
  seats: SeatLook[];
  stages: Stage[];
  finishedTurns: Turn[];
  calls: CallRecord[];
  nameOf(modelId: string): string;
}

export interface Source {
  seat: SeatLook;
  stage: Stage;
  turn: Turn;
  /** Where the passage is in the turn's text, in UTF-16 units. */
  span: Span;
}

export const SourcesContext = createContext<Sources | undefined>(undefined);

export function useSources(): Sources {
  const sources = use(SourcesContext);
  if (!sources) throw new Error("This component belongs inside a run.");
  return sources;
}

export function useSourcesOf(run: Run, models: Model[] | undefined): Sources {
  const finishedTurns = useShallow(finishedTurnsOf)(run);
  const nameOf = useMemo(
    () => (id: string) => models?.find((model) => model.id === id)?.name ?? id,
    [models],
  );
  const seats = useMemo(() => {
    const hues = huesOf(run.seats.map(({ model }) => model));
    return run.seats.map(({ label, model, role }, index) => ({
      label,
      role,
      name: nameOf(model),
      hue: hues[index] ?? 0,
    }));
  }, [run.seats, nameOf]);
  return useMemo(
    () => ({
      seats,
      stages: run.stages,
      finishedTurns,
      calls: run.calls,
      nameOf,
    }),
    [seats, run.stages, finishedTurns, run.calls, nameOf],
  );
}

function finishedTurnsOf(run: Run): Turn[] {
  return run.turns.filter((turn) => turn.status !== "streaming");
}

export function turnIdOf(passageId: string): string {
  return passageId.replace(/\..*/, "");
}

/** Where a passage is in its turn's text, in UTF-16 units. */
export function spanOf(turn: Turn, passageId: string | undefined): Span | undefined {
  const passage = turn.passages.find(({ id }) => id === passageId);
  return passage && toUtf16(turn.text, passage);
}

export function findSource(sources: Sources, passageId: string): Source | undefined {
  const turnId = turnIdOf(passageId);
  const turn = sources.finishedTurns.find(({ id }) => id === turnId);
  const seat = sources.seats.find(({ label }) => label === turn?.seat);
  const stage = turn && stageOf(sources.stages, turn);
  const span = turn && spanOf(turn, passageId);
  return turn && seat && stage && span && { seat, stage, turn, span };
}
