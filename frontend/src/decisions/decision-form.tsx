import { useMutation } from "@tanstack/react-query";
import { Gavel } from "lucide-react";
import { useEffect, useId, useRef, useState } from "react";
import { api, dataOf } from "../api/client";
import { keys, queryClient } from "../api/queries";
import type { Chat, Decision, Run } from "../api/types";
import { MAX_DECISION_CHARS } from "../composer/limits";
import { countCodePoints } from "../lib/code-points";
import { parseList, useStored, writeStored } from "../lib/storage";
import { announceChange } from "../runs/chat-cache";
import { resultNoun } from "../runs/progress";
import { Callout } from "../ui/callout";
import { ErrorCallout } from "../ui/error-callout";
import { Segmented } from "../ui/segmented";
import { WordsField } from "../ui/words-field";
import { OUTCOMES } from "./outcome";
import { UnseenDecision } from "./unseen-decision";

const OPTIONS = (["accept", "modify", "reject"] as const).map((value) => {
  const { Icon, verb } = OUTCOMES[value];
  return {
    value,
    content: (
      <>
        <Icon /> {verb}
      </>
    ),
  };
});

interface Props {
  run: Run;
  resultHash: string;
  /** Where what is written is stored until it is recorded. */
  draftKey: string;
  /** The decision that this one would supersede. */
  standing: Decision | undefined;
  takesFocus: boolean;
  onClose(): void;
}

export default function DecisionForm(props: Props) {
  const { run, resultHash, draftKey, standing, takesFocus, onClose } = props;
  const form = useRef<HTMLElement>(null);
  const heading = useId();
  const [standingAtFirst] = useState(standing?.id);
  // The draft remembers which decision stood when it was begun, since it outlives a reload.
  const [chosen, written, seen] = parseList(useStored(draftKey)) ?? [null, "", standingAtFirst];
  const seenId = typeof seen === "string" ? seen : undefined;
  const outcome = OPTIONS.find(({ value }) => value === chosen)?.value;
  const text = typeof written === "string" ? written : "";
  const result = resultNoun(run);

  const record = useMutation({
    mutationFn: (decided: Pick<Decision, "outcome" | "text">) =>
      dataOf(
        api.POST("/api/v1/runs/{run_id}/decisions", {
          params: { path: { run_id: run.id } },
          body: { ...decided, result_sha256: resultHash, seen_ids: seenId ? [seenId] : [] },
        }),
      ),
    onSuccess(decision) {
      putDecision(decision);
      close();
    },
    onSettled: () => announceChange(run.chat_id),
  });
  const fits = text.trim() !== "" && countCodePoints(text) <= MAX_DECISION_CHARS;
  // The chat itself says whether it arrived, since the reply to sending it may not.
  const recorded = standing?.outcome === outcome && standing?.text === text.trim();
  const unseen = standing?.id === seenId ? undefined : standing;
  const ready = outcome !== undefined && fits && !recorded && !unseen && !record.isPending;

  useEffect(() => {
    if (!takesFocus) return;
    form.current?.querySelector("input")?.focus({ preventScroll: true });
    form.current?.scrollIntoView({ block: "nearest" });
  }, [takesFocus]);

  function draft(choice: Decision["outcome"] | undefined, words: string, read = seenId) {
    if (record.isPending) return;
    writeStored(draftKey, JSON.stringify([choice, words, read]));
    record.reset();
  }

  function markRead({ id }: Decision) {
    draft(outcome, text, id);
    form.current?.querySelector("textarea")?.focus();
  }

  function close() {
    writeStored(draftKey, null);
    onClose();
  }

  return (
    // Not a form, so that Enter on a radio button cannot record what is never rewritten.
    <section ref={form} className="words-form" aria-labelledby={heading}>
      <h3 id={heading}>
        <Gavel /> What do you make of this {result}?
      </h3>
      <Segmented
        label="Outcome"
        options={OPTIONS}
        value={outcome}
        onChange={(value) => draft(value, text)}
      />
      <WordsField
        label="Your decision, in your own words"
        placeholder={outcome ? OUTCOMES[outcome].ask : "Choose one, and say why in your own words"}
        limit={MAX_DECISION_CHARS}
        readOnly={record.isPending}
        value={text}
        onChange={(value) => draft(outcome, value)}
      />
      {recorded ? (
        <Callout role="status" title="This decision is already recorded, above." />
      ) : unseen ? (
        <UnseenDecision decision={unseen} onRead={() => markRead(unseen)} />
      ) : (
        record.error && <ErrorCallout error={record.error} />
      )}
      <footer>
        <p className="hint">
          {standing
            ? "It supersedes the decision above, which stays readable."
            : `It is bound to this exact ${result}, and can be superseded but not edited.`}{" "}
          Share links leave it out.
        </p>
        <button type="button" className="button" onClick={close}>
          {recorded ? "Close" : "Cancel"}
        </button>
        <button
          type="button"
          className="button primary"
          aria-disabled={!ready}
          onClick={() => ready && record.mutate({ outcome, text: text.trim() })}
        >
          Record decision
        </button>
      </footer>
    </section>
  );
}

function putDecision(decision: Decision): void {
  queryClient.setQueryData<Chat>(keys.chat(decision.chat_id), (chat) => {
    const others = chat?.decisions.filter(({ id }) => id !== decision.id) ?? [];
    return chat && { ...chat, decisions: [...others, decision] };
  });
}
