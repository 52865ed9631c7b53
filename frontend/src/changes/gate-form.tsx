import { Check, Undo2, X } from "lucide-react";
import { type Ref, useRef, useState } from "react";
import { MAX_STEERING_CHARS } from "../composer/limits";
import { countCodePoints } from "../lib/code-points";
import { useUnsentNote } from "../steering/unsent-note";
import { ConfirmDialog } from "../ui/confirm-dialog";
import { ErrorCallout } from "../ui/error-callout";
import { WordsField } from "../ui/words-field";
import { type Answering, type GateAnswer, isStale } from "./answering";
import type { ChangeRun } from "./record";

interface Props {
  ref: Ref<HTMLFieldSetElement>;
  run: ChangeRun;
  /** The gate, and the hash of what is drawn above this form. */
  shown: Pick<GateAnswer, "key" | "sha256">;
  /** Such as "the plan" or "R4". */
  subject: string;
  /** What each answer leads to. */
  hint: string;
  /** What must not be missed by someone who has skipped to the buttons. */
  caution: string | undefined;
  answering: Answering;
}

/** It is no `form`, and takes no focus by itself, so that no stray Enter can answer. */
export function GateForm({ ref, run, shown, subject, hint, caution, answering }: Props) {
  const [note, setNote] = useUnsentNote(run);
  const [lacksNote, setLacksNote] = useState(false);
  const [rejecting, setRejecting] = useState(false);
  const field = useRef<HTMLDivElement>(null);
  const own = answering.variables?.key === shown.key;
  const sent = own && (answering.isPending || answering.isSuccess);
  const ready = !sent && countCodePoints(note) <= MAX_STEERING_CHARS;

  function answer(outcome: GateAnswer["outcome"]) {
    if (!ready) return;
    const lacking = outcome === "modify" && note.trim() === "";
    setLacksNote(lacking);
    if (lacking) field.current?.querySelector("textarea")?.focus();
    else answering.mutate({ ...shown, outcome, note }, { onSuccess: () => setNote("") });
  }

  return (
    <fieldset ref={ref} className="gate-form" aria-label="Your answer" tabIndex={-1}>
      <div ref={field}>
        <WordsField
          label="Your note"
          placeholder="What should be different? A note is needed only to ask for changes."
          limit={MAX_STEERING_CHARS}
          readOnly={sent}
          value={note}
          onChange={(text) => {
            setNote(text);
            setLacksNote(false);
          }}
        />
      </div>
      {lacksNote && (
        <p className="hint caution" role="alert">
          Say in the note what should be different.
        </p>
      )}
      {own && answering.error && !isStale(answering.error) && (
        <ErrorCallout error={answering.error} />
      )}
      <p className="hint">
        {caution && <strong className="caution">{caution}</strong>} {hint}
      </p>
      <div className="gate-buttons">
        <button
          type="button"
          className="button danger"
          aria-disabled={!ready}
          onClick={() => ready && setRejecting(true)}
        >
          <X /> Reject
        </button>
        <button
          type="button"
          className="button"
          aria-disabled={!ready}
          onClick={() => answer("modify")}
        >
          <Undo2 /> Ask for changes
        </button>
        <button
          type="button"
          className="button primary"
          aria-disabled={!ready}
          onClick={() => answer("accept")}
        >
          <Check /> Accept {subject}
        </button>
      </div>
      {rejecting && (
        <ConfirmDialog
          title={`Reject ${subject}?`}
          verb="Reject"
          onConfirm={async () => answer("reject")}
          onClose={() => setRejecting(false)}
        >
          This ends the change, and your repository stays as it is.
        </ConfirmDialog>
      )}
    </fieldset>
  );
}
