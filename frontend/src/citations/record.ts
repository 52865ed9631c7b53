import { createContext, use, useMemo } from "react";
import { useShallow } from "zustand/shallow";
import type { Brief, CallRecord, Model, Run, Snapshot, Stage, Turn } from "../api/types";
import { type Span, toUtf16 } from "../lib/code-points";
import { isLed, proposerOf } from "../runs/leading";
import { stageOf } from "../runs/progress";
import { huesOf } from "../seats/hues";
import type { SeatLook } from "../seats/seat-badge";

/** The parts of a run that streamed text does not change, so their readers do not render again. */
export interface RunRecord {
  seats: SeatLook[];
  /** Whether one seat proposes, and the others reply to it. */
  led: boolean;
  /** With a lead: the label of the only seat that answered alone. */
  proposer: string | undefined;
  stages: Stage[];
  finishedTurns: Turn[];
  calls: CallRecord[];
  brief: Brief | null;
  project: Snapshot | null;
  nameOf(modelId: string): string;
}

export interface TurnPassage {
  seat: SeatLook;
  stage: Stage;
  turn: Turn;
  id: string;
}

export const RecordContext = createContext<RunRecord | undefined>(undefined);

export function useRecord(): RunRecord {
  const record = use(RecordContext);
  if (!record) throw new Error("This component belongs inside a run.");
  return record;
}

export function useRecordOf(run: Run, models: Model[] | undefined): RunRecord {
  const finishedTurns = useShallow(finishedTurnsOf)(run);
  const led = isLed(run);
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
      // Only operators have agents among their models, and anyone may read a share.
      agent: models?.find(({ id }) => id === model)?.agent ?? model.startsWith("agent/"),
    }));
  }, [run.seats, models, nameOf]);
  return useMemo(
    () => ({
      seats,
      led,
      proposer: proposerOf(led, finishedTurns),
      stages: run.stages,
      finishedTurns,
      calls: run.calls,
      brief: run.brief,
      project: run.project,
      nameOf,
    }),
    [seats, led, run.stages, finishedTurns, run.calls, run.brief, run.project, nameOf],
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

export function findPassage(record: RunRecord, passageId: string): TurnPassage | undefined {
  const turnId = turnIdOf(passageId);
  const turn = record.finishedTurns.find(({ id }) => id === turnId);
  const seat = record.seats.find(({ label }) => label === turn?.seat);
  const stage = turn && stageOf(record.stages, turn);
  if (!turn?.passages.some(({ id }) => id === passageId)) return undefined;
  return seat && stage && { seat, stage, turn, id: passageId };
}
