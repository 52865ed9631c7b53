import { Check, Plus } from "lucide-react";
import type { Mode } from "../api/types";
import { MODE_NAMES } from "../runs/progress";
import { Panel } from "../ui/panel";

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
