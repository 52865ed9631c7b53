import { useMutation } from "@tanstack/react-query";
import { CirclePause, Play, SkipForward } from "lucide-react";
import { useEffect, useId, useRef, useState } from "react";
import { api } from "../api/client";
import { hasCode } from "../api/errors";
import type { Gate, Run } from "../api/types";
import { readDraft, useDraft } from "../composer/choices";
import { MAX_STEERING_CHARS } from "../composer/limits";
import { countCodePoints } from "../lib/code-points";
import { offerField } from "../lib/focus";
import { asParagraphs } from "../lib/format";
import { announceChange } from "../runs/chat-cache";
import { hasOrganizer, pauseOf, resultNoun } from "../runs/progress";
import { Callout } from "../ui/callout";
import { ErrorCallout } from "../ui/error-callout";
import { WordsField } from "../ui/words-field";
import { Unsent } from "./unsent";
import { noteField, useUnsentNote } from "./unsent-note";
import "./pause.css";

/** The controls of a run that waits at a gate. Otherwise, any note that was left unsent. */
export default function Pause({ run }: { run: Run }) {
  const place = useRef<HTMLDivElement>(null);
  // The focused button is about to be removed, so its container takes the focus.
  const keepPlace = () => place.current?.focus({ preventScroll: true });
  const [note, setNote] = useUnsentNote(run);
  const gate = pauseOf(run);
  return (
    <div ref={place} className="column pause" tabIndex={-1}>
      {gate ? (
        <Controls key={gate.key} run={run} gate={gate} onDone={keepPlace} />
      ) : (
        <Unsent
          title="The pause ended without your note."
          copyLabel="Copy the note"
          text={note}
          onDiscard={() => {
            keepPlace();
            setNote("");
          }}
        />
      )}
    </div>
  );
}

interface Props {
  run: Run;
  gate: Gate;
  onDone(): void;
}

function Controls({ run, gate, onDone }: Props) {
  const [note, setNote] = useUnsentNote(run);
  const [draft, setDraft] = useDraft(run.chat_id);
  // Text that was in the composer before the pause may be a follow-up question, so it stays there.
  // Text that is typed there during the pause is added to the note.
  const [draftIsOlder] = useState(draft !== "");
  const heading = useId();
  const { after_round } = gate;
  const last = !run.stages.some(({ round }) => round !== null && round > after_round);
  const result = resultNoun(run);
  const readers = hasOrganizer(run) ? "Later rounds and the organizer read" : "Later rounds read";
  const steer = useMutation({
    mutationFn: (choice: { note: string; to_result: boolean }) =>
      api.POST("/api/v1/runs/{run_id}/continue", {
        params: { path: { run_id: run.id } },
        body: { ...choice, after_round },
      }),
    onSuccess: () => setNote(""),
    onSettled: () => announceChange(run.chat_id),
  });
  const sent = steer.isPending || steer.isSuccess;
  const ready = !sent && countCodePoints(note) <= MAX_STEERING_CHARS;

  // Focus the note, but only if the focus is in an empty composer or already in the pause.
  useEffect(() => {
    const focused = document.activeElement;
    const idle = focused?.closest(".composer")
      ? !readDraft(run.chat_id)
      : focused?.closest(".pause");
    if (idle) offerField(noteField());
  }, [run.chat_id]);

  function go(toResult: boolean) {
    if (!ready) return;
    const whole = draftIsOlder ? note : asParagraphs(note, draft);
    setNote(whole);
    if (!draftIsOlder) setDraft("");
    if (countCodePoints(whole) > MAX_STEERING_CHARS) return noteField()?.focus();
    onDone();
    steer.mutate({ note: whole, to_result: toResult });
  }

  return (
    <section className="words-form" aria-labelledby={heading}>
      <h3 id={heading}>
        <CirclePause /> {gate.title}
      </h3>
      <WordsField
        label="Steering note"
        placeholder="Add a steering note, if you like"
        limit={MAX_STEERING_CHARS}
        readOnly={sent}
        value={note}
        onChange={(text) => {
          setNote(text);
          steer.reset();
        }}
      />
      {hasCode(steer.error, "NOT_WAITING") ? (
        <Callout role="alert" title="This pause had already ended, perhaps in another tab." />
      ) : (
        steer.error && <ErrorCallout error={steer.error} />
      )}
      <footer>
        <p className="hint">
          {last ? "The organizer reads" : readers} your note. Waiting costs no hits.
          {draftIsOlder && draft.trim() && " To add what is in the composer, press Enter there."}
        </p>
        {!last && (
          <button type="button" className="button" aria-disabled={!ready} onClick={() => go(true)}>
            <SkipForward /> Go to the {result}
          </button>
        )}
        <button
          type="button"
          className="button primary"
          aria-disabled={!ready}
          onClick={() => go(false)}
        >
          <Play /> {last ? `Write the ${result}` : "Continue"}
        </button>
      </footer>
    </section>
  );
}
