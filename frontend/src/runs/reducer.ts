import type { Change, CitedSource, Run, RunEvent, Turn } from "../api/types";

/**
 * Folds one event into a run, as `server/roundtable/reducer.py` does. Objects that the event does
 * not change are reused, so React does not render them again.
 */
export function applyEvent(run: Run, event: RunEvent): Run {
  switch (event.type) {
    case "run.queued":
      return { ...run, status: "queued", queue_position: event.position };
    case "run.started":
    case "run.resumed":
      return {
        ...run,
        status: "running",
        queue_position: null,
        error: null,
        finished_at: null,
        retryable: false,
        retries: run.retries + (run.retryable ? 1 : 0),
      };
    case "run.waiting":
      // Events that an earlier release stored have no `gate`.
      return { ...run, status: "waiting", gate: event.gate ?? null };
    case "run.continued":
      return { ...run, status: "running", gate: null, steering: [...run.steering, event.steering] };
    case "stages.changed":
      return { ...run, stages: event.stages };
    case "sources.numbered":
      return { ...run, source_numbers: event.numbers };
    case "sources.cited":
      return { ...run, sources: merged([...run.sources, ...event.sources]) };
    case "turn.started":
    case "turn.finished":
      return putTurn(run, event.turn);
    case "turn.delta":
      return append(run, event.turn_id, "text", event.text);
    case "turn.reasoning":
      return append(run, event.turn_id, "reasoning", event.text);
    case "turn.search":
      return changeTurn(run, event.turn_id, ({ searches }) => ({
        searches: searches.toSpliced(event.index, 1, event.search),
      }));
    case "inquiry.finished":
      return { ...run, inquiries: [...run.inquiries, event.inquiry] };
    case "round.judged":
      return { ...run, judgements: [...run.judgements, event.judgement] };
    case "steps.skipped":
      return { ...run, skipped: [...run.skipped, ...event.keys] };
    case "change.planned":
      return update(run, ({ plans }) => ({ plans: [...plans, event.plan] }));
    case "change.locks":
      return update(run, ({ locks }) => ({
        locks: [...locks.filter(({ task_id }) => task_id !== event.locks.task_id), event.locks],
      }));
    case "change.revised":
      return update(run, ({ revisions }) => ({ revisions: [...revisions, event.revision] }));
    case "change.checked":
      return update(run, ({ checks }) => ({ checks: [...checks, event.check] }));
    case "change.reviewed":
      return update(run, ({ reviews }) => ({ reviews: [...reviews, event.review] }));
    case "change.base_moved":
      return update(run, () => ({ base_moved_to: event.base_moved_to }));
    case "change.commit":
      return update(run, () => ({ commit: event.commit }));
    case "change.progress":
      return update(run, () => ({ progress: event.progress }));
    case "call.finished":
      return { ...run, calls: [...run.calls, event.call], usage: event.usage };
    case "notice":
      return { ...run, notices: [...run.notices, event.notice] };
    case "result.started":
      return { ...run, organizer: event.organizer, checker: null, conclusion_draft: "" };
    case "check.started":
      return { ...run, checker: event.checker };
    case "result.delta":
      return { ...run, conclusion_draft: run.conclusion_draft + event.text };
    case "result.finished": {
      // Events that an earlier release stored have neither of the last two.
      const { conclusion, brief, result_sha256, result_turn = null, open_objections = [] } = event;
      const result = { conclusion, brief, result_sha256, result_turn, open_objections };
      return { ...run, ...result, conclusion_draft: "" };
    }
    case "run.finished": {
      const { status, finished_at, error, retryable, conclusion_draft } = event;
      return {
        ...run,
        status,
        finished_at,
        error,
        retryable,
        conclusion_draft,
        queue_position: null,
        gate: null,
      };
    }
    default:
      // A new event in the contract fails the type check. From a newer server, it is ignored.
      event satisfies never;
      return run;
  }
}

function update(run: Run, updates: (change: Change) => Partial<Change>): Run {
  return { ...run, change: run.change && { ...run.change, ...updates(run.change) } };
}

function merged(sources: CitedSource[]): CitedSource[] {
  const byId = new Map<string, CitedSource>();
  for (const source of sources) {
    const known = byId.get(source.id);
    const passages = known && inIdOrder([...known.passages, ...source.passages]);
    byId.set(source.id, passages ? { ...known, passages } : source);
  }
  return inIdOrder([...byId.values()]);
}

/** Each ID once. The shorter comes first, so that S9 is before S10. */
function inIdOrder<T extends { id: string }>(items: T[]): T[] {
  const distinct = new Map(items.map((item) => [item.id, item]));
  return [...distinct.values()].sort((a, b) => a.id.length - b.id.length || (a.id < b.id ? -1 : 1));
}

/** Replaces the turn, or appends it if it is new. The server starts turns in ID order. */
function putTurn(run: Run, turn: Turn): Run {
  const index = run.turns.findIndex(({ id }) => id === turn.id);
  return { ...run, turns: index < 0 ? [...run.turns, turn] : run.turns.with(index, turn) };
}

function append(run: Run, turnId: string, field: "text" | "reasoning", text: string): Run {
  return changeTurn(run, turnId, (turn) => ({ [field]: turn[field] + text }));
}

function changeTurn(run: Run, turnId: string, changes: (turn: Turn) => Partial<Turn>): Run {
  const turns = run.turns.map((turn) =>
    turn.id === turnId ? { ...turn, ...changes(turn) } : turn,
  );
  return { ...run, turns };
}
