import { Check, CirclePause, Plus, Repeat2 } from "lucide-react";
import type { Mode } from "../api/types";
import { count } from "../lib/format";
import { MODE_NAMES } from "../runs/progress";
import { Panel } from "../ui/panel";
import { Segmented } from "../ui/segmented";
import { usePause } from "./choices";
import { MAX_ROUNDS, MIN_ROUNDS } from "./limits";
import { ToolSwitch } from "./tool-switch";

const ROUND_OPTIONS = Array.from({ length: MAX_ROUNDS - MIN_ROUNDS + 1 }, (_, index) => ({
  value: MIN_ROUNDS + index,
  content: MIN_ROUNDS + index,
}));

export function RoundsControl(props: { rounds: number; onChange(rounds: number): void }) {
  const [pause, setPause] = usePause();
  const rounds = count(props.rounds, "round");
  return (
    <Panel
      title="Critique rounds"
      trigger={
        <button
          type="button"
          className="button quiet"
          aria-label={pause ? `${rounds}, with pauses` : undefined}
        >
          {pause ? <CirclePause color="var(--accent)" /> : <Repeat2 />} {rounds}
        </button>
      }
    >
      <Segmented
        label="Critique rounds"
        options={ROUND_OPTIONS}
        value={props.rounds}
        onChange={props.onChange}
      />
      <p className="hint">
        Every seat answers alone first. In each round after that, it reads the others and replies.
      </p>
      <ToolSwitch
        name="Pause between rounds"
        hint="Read each round, then continue, steer or go to the result."
        on={pause}
        onChange={setPause}
      />
    </Panel>
  );
}

export function NoteControl(props: { mode: Mode; note: string; onChange(note: string): void }) {
  const filled = props.note.trim() !== "";
  return (
    <Panel
      title="Context note"
      className="note-panel"
      trigger={
        <button
          type="button"
          className="button quiet"
          aria-label={filled ? "Edit context" : "Add context"}
        >
          {filled ? <Check color="var(--accent)" /> : <Plus />} context
        </button>
      }
    >
      <textarea
        className="field"
        aria-label="Context note"
        placeholder="We are a team of five, with one server and no one on call."
        rows={5}
        dir="auto"
        value={props.note}
        onChange={(event) => props.onChange(event.target.value)}
      />
      <p className="hint">
        Every model reads this with each question in the chat. It is remembered for your next{" "}
        {MODE_NAMES[props.mode]} chat.
      </p>
    </Panel>
  );
}
