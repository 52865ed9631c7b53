import { useMutation } from "@tanstack/react-query";
import { MessageCircleQuestion, Play, SkipForward } from "lucide-react";
import { useEffect, useId, useRef } from "react";
import { api } from "../api/client";
import { ApiError } from "../api/errors";
import type { Gate, Run } from "../api/types";
import { useRecord } from "../citations/record";
import { readDraft } from "../composer/choices";
import { MAX_STEERING_CHARS } from "../composer/limits";
import { countCodePoints } from "../lib/code-points";
import { offerField } from "../lib/focus";
import { announceChange } from "../runs/chat-cache";
import { SeatName } from "../seats/seat-badge";
import { Callout } from "../ui/callout";
import { ErrorCallout } from "../ui/error-callout";
import { WordsField } from "../ui/words-field";
import { useUnsentAnswers } from "./unsent-answers";

interface Props {
  run: Run;
  gate: Gate;
  onDone(): void;
}

export function QuestionForm({ run, gate, onDone }: Props) {
  const form = useRef<HTMLElement>(null);
  const heading = useId();
  const [drafts, setDrafts] = useUnsentAnswers(run);
  const answers = gate.questions.map(({ text }) => drafts.get(text) ?? "");
  const send = useMutation({
    mutationFn: (choice: { outcome: "accept" | "reject"; answers: string[] }) =>
      api.POST("/api/v1/runs/{run_id}/gate", {
        params: { path: { run_id: run.id } },
        body: { key: gate.key, ...choice },
      }),
    onSuccess: (_, { outcome }) => outcome === "accept" && setDrafts(new Map()),
    onSettled: () => announceChange(run.chat_id),
  });
  const sent = send.isPending || send.isSuccess;
  const ready =
    !sent &&
    answers.some((answer) => answer.trim()) &&
    answers.every((answer) => countCodePoints(answer) <= MAX_STEERING_CHARS);

  // The focus is never taken from a person who is typing, or has moved it elsewhere.
  useEffect(() => {
    const focused = document.activeElement;
    const idle = focused?.closest(".composer")
      ? !readDraft(run.chat_id)
      : focused === document.body;
    if (idle) offerField(form.current?.querySelector("textarea") ?? null);
  }, [run.chat_id]);

  function go(outcome: "accept" | "reject") {
    onDone();
    send.mutate({ outcome, answers: outcome === "accept" ? answers : [] });
  }

  return (
    <section ref={form} className="words-form" aria-labelledby={heading} data-rest>
      <h3 id={heading}>
        <MessageCircleQuestion /> {gate.title}
      </h3>
      {gate.questions.map(({ text, seat }, index) => (
        <div key={text} className="asked">
          <p>
            <Asker label={seat} /> <bdi className="verbatim">{text}</bdi>
          </p>
          <WordsField
            label={text}
            placeholder="Your answer, if you have one"
            limit={MAX_STEERING_CHARS}
            readOnly={sent}
            value={answers[index] ?? ""}
            onChange={(answer) => {
              setDrafts(new Map(drafts).set(text, answer));
              send.reset();
            }}
          />
        </div>
      ))}
      {send.error instanceof ApiError && send.error.status === 409 ? (
        <Callout role="alert" title="The council is no longer waiting for these answers.">
          They may have been given in another tab. What you typed is kept.
        </Callout>
      ) : (
        send.error && <ErrorCallout error={send.error} />
      )}
      <footer>
        <p className="hint">
          Your answers become a source that the seats can cite. Waiting costs no hits.
        </p>
        <button
          type="button"
          className="button"
          aria-disabled={sent}
          onClick={() => sent || go("reject")}
        >
          <SkipForward /> Skip
        </button>
        <button
          type="button"
          className="button primary"
          aria-disabled={!ready}
          onClick={() => ready && go("accept")}
        >
          <Play /> Answer
        </button>
      </footer>
    </section>
  );
}

export function Asker({ label }: { label: string | undefined }) {
  const seat = useRecord().seats.find((each) => each.label === label);
  return (
    seat && (
      <span className="asker">
        <SeatName seat={seat} /> <span className="sr-only">asks:</span>
      </span>
    )
  );
}
