import { useMutation } from "@tanstack/react-query";
import { memo, type RefObject, useEffect, useRef } from "react";
import { useMe, useModels } from "../api/queries";
import type { Mode, Run } from "../api/types";
import { AttachButton, askToSignInForFiles, DropZone, pasteFiles } from "../attachments/intake";
import { addFiles, attachmentIdsOf, carryOver, modeObstacle, useTray } from "../attachments/tray";
import { TrayView } from "../attachments/tray-view";
import { useSignedIn } from "../auth/session";
import { MeterNotice } from "../context/meter-notice";
import { estimateTokens, readingOf } from "../context/reading";
import { Ring } from "../context/ring";
import { useMeter } from "../context/use-meter";
import { keepPriorArt, textOf, useKeptPriorArt } from "../decisions/kept";
import { PriorArt } from "../decisions/prior-art";
import { countCodePoints } from "../lib/code-points";
import { offerField } from "../lib/focus";
import { formatNumber } from "../lib/format";
import { submitOnEnter } from "../lib/keyboard";
import { stopRun } from "../runs/actions";
import { addToUnsentNote, noteField } from "../steering/unsent-note";
import { Callout } from "../ui/callout";
import { ErrorCallout } from "../ui/error-callout";
import { Form } from "../ui/form";
import { GuestsBarred, HitsLeft, isShortOfHits, Shortfall } from "./allowance";
import {
  chooseSeating,
  useDraft,
  useNote,
  usePause,
  useRounds,
  useSeating,
  useWebSearch,
} from "./choices";
import { CostEstimate } from "./cost-estimate";
import { CouncilBar } from "./council-bar";
import { MIN_SEATS } from "./limits";
import { ModelStatus } from "./model-status";
import { NoteControl, RoundsControl } from "./options";
import { Remarks } from "./remarks";
import { idsOf } from "./seating";
import { GoneNotice, TemplateTag } from "./seating-notes";
import { SendButton, StopButton } from "./send-and-stop";
import { ToolsControl } from "./tools";
import { useSend } from "./use-send";
import "./composer.css";

interface Props {
  mode: Mode;
  /** Left out, sending starts a new chat. */
  chatId?: string;
  savedNote?: string;
  activeRunId?: string;
  /** Whether that run has begun and has no turns yet. */
  starting?: boolean;
  /** That run, while it waits for the person. */
  paused?: Run;
  /** Whether the server has lost the chat, so that nothing can be sent to it. */
  lost?: boolean;
  fieldRef?: RefObject<HTMLTextAreaElement | null>;
  onSent?(run: Run): void;
  onCompacting?(compacting: boolean): void;
}

export const Composer = memo(function Composer(props: Props) {
  const { mode, chatId, savedNote, activeRunId, starting = false, onSent, onCompacting } = props;
  const { paused, lost = false } = props;
  const list = useModels().data;
  const me = useMe().data;
  const maxChars = me?.max_question_chars ?? Number.POSITIVE_INFINITY;
  const [draft, setDraft] = useDraft(chatId);
  const [note, setNote] = useNote(mode, chatId, savedNote);
  const seating = useSeating(list);
  const { council, template } = seating;
  const [pause] = usePause();
  const priorArt = useKeptPriorArt(chatId);
  const [rounds, setRounds] = useRounds();
  const [webSearch] = useWebSearch(list);
  const signedIn = useSignedIn();
  const tray = useTray(chatId);
  const send = useSend(chatId, savedNote);
  const stop = useMutation({ mutationFn: stopRun });
  const field = useFocusedField(props.fieldRef);

  const chars = countCodePoints(draft) + countCodePoints(note);
  const organizer = list?.models.find(({ id }) => id === list.organizers[0]);
  const checked = mode === "auditable" && Boolean(list?.checker);
  const checker = checked ? list?.models.find(({ id }) => id === list.checker) : undefined;
  const lineup = { council, rounds, checked };
  const seated = list?.status === "ready" && council.length >= MIN_SEATS;
  const barred = me?.user === null && !me.guests_allowed;
  const open = seated && !barred && !lost;
  const written = draft.trim() !== "" && chars <= maxChars && !modeObstacle(tray, mode);
  const sendable = open && written && !send.isPending && !activeRunId;
  const ready = sendable || paused !== undefined;
  const invitation = chatId ? "Ask a follow-up" : "Put a question to the council";
  const error = lost ? null : (send.error ?? (stop.variables === activeRunId ? stop.error : null));

  const choices = { rounds, web_search: webSearch };
  const ids = idsOf(seating);
  const meter = useMeter({
    chatId: chatId ?? tray.chat?.id,
    mode,
    query: { ...choices, model: ids.models, attachment_id: attachmentIdsOf(tray) },
    enabled: open,
    starting,
  });
  const noteTokens =
    estimateTokens(note) - estimateTokens(savedNote ?? tray.chat?.context_note ?? "");
  const draftTokens = estimateTokens(draft + textOf(priorArt)) + noteTokens;
  const reading = meter.context && readingOf(meter.context, draftTokens);
  const { history_tokens = 0, attachment_tokens = 0 } = meter.context ?? {};

  useEffect(() => onCompacting?.(meter.compacting), [onCompacting, meter.compacting]);
  useEffect(() => {
    if (!chatId && !send.isPending && tray.uploads.length > 0) carryOver(mode);
  }, [chatId, mode, send.isPending, tray.uploads]);

  function dismissErrors() {
    if (send.error) send.reset();
    meter.dismissError();
  }

  function backToField() {
    dismissErrors();
    field.current?.focus();
  }

  function attach(files: File[]) {
    if (!signedIn) return askToSignInForFiles();
    if (send.isPending) return;
    dismissErrors();
    addFiles(chatId, mode, files);
  }

  /** It is not sent from here: the words may have been begun as a follow-up. */
  function moveToNote(run: Run) {
    addToUnsentNote(run, draft);
    setDraft("");
    noteField()?.focus();
  }

  function submit() {
    if (paused) return moveToNote(paused);
    meter.dismissError();
    const prior_art_ids = priorArt.map(({ id }) => id);
    const question = { mode, note, question: draft, pause, prior_art_ids, ...ids, ...choices };
    send.mutate(question, { onSuccess: onSent, onError: () => field.current?.focus() });
  }

  return (
    <div className="column composer-stack">
      {list && (!chatId || list.status !== "ready") && <ModelStatus list={list} />}
      {barred && <GuestsBarred />}
      {list?.status === "ready" && !activeRunId && (
        <GoneNotice seating={seating} onChange={backToField} />
      )}
      {error && !isShortOfHits(error) && <ErrorCallout error={error} />}
      {/* A run under way holds hits that may yet come back. */}
      {me && open && !activeRunId && !send.isPending && (
        <Shortfall
          me={me}
          refusal={send.error}
          lineup={lineup}
          onTrim={(trimmed) => {
            chooseSeating({ council: trimmed.council, template });
            setRounds(trimmed.rounds);
            field.current?.focus();
          }}
        />
      )}
      {chars > maxChars && (
        <Callout tone="warning" role="alert" title="This question is too long.">
          {`With its context note it has ${formatNumber(chars)} characters, and the limit is ${formatNumber(maxChars)}.`}
        </Callout>
      )}
      <MeterNotice meter={meter} reading={activeRunId || error ? undefined : reading} />
      <Form
        className="composer"
        ready={ready}
        data-docked={chatId ? "" : undefined}
        onSubmit={submit}
      >
        <TemplateTag seating={seating} onChange={backToField} />
        <TrayView chatId={chatId} tray={tray} sending={send.isPending} onChange={backToField} />
        <Remarks
          tray={tray}
          mode={mode}
          council={council}
          webSearch={webSearch}
          sending={send.isPending}
        />
        <textarea
          ref={field}
          aria-label="Your question"
          placeholder={paused ? "Add to the steering note" : invitation}
          dir="auto"
          enterKeyHint="send"
          readOnly={send.isPending}
          value={draft}
          onChange={(event) => {
            setDraft(event.target.value);
            dismissErrors();
          }}
          onKeyDown={submitOnEnter}
          onPaste={(event) => pasteFiles(event, attach)}
        />
        <div className="composer-controls">
          <CouncilBar list={list} seating={seating} />
          <div className="composer-options">
            <RoundsControl rounds={rounds} onChange={setRounds} />
            <ToolsControl list={list} council={council} />
            <NoteControl mode={mode} note={note} onChange={setNote} />
            {activeRunId && (
              <StopButton
                busy={stop.isPending}
                onStop={() => {
                  stop.mutate(activeRunId);
                  offerField(field.current);
                }}
              />
            )}
            {seated && !activeRunId && (
              <CostEstimate
                {...lineup}
                organizer={organizer}
                checker={checker}
                tokens={Math.max(0, draftTokens + history_tokens + attachment_tokens)}
              />
            )}
          </div>
        </div>
        <div className="composer-extras">
          <AttachButton onFiles={attach} disabled={send.isPending} />
          {reading && <Ring reading={reading} meter={meter} busy={Boolean(activeRunId)} />}
        </div>
        <SendButton
          ready={ready}
          sending={send.isPending}
          council={paused ? "paused" : activeRunId ? "working" : "idle"}
        />
        <DropZone onFiles={attach} />
      </Form>
      {me?.user && (
        <PriorArt
          key={me.user.id}
          question={chars > maxChars ? "" : draft}
          kept={priorArt}
          onKeep={(kept) => {
            if (send.isPending) return;
            keepPriorArt(chatId, kept);
            dismissErrors();
          }}
          onRemoved={backToField}
        />
      )}
      {me && !barred && <HitsLeft me={me} />}
      {[...council, organizer, checker].some((model) => model?.small) && (
        <p className="hint composer-caveat">
          Small local models show how the product works. They are no basis for decisions.
        </p>
      )}
    </div>
  );
});

/** Takes the focus, unless that would interrupt a walk along tabs. */
function useFocusedField(given: Props["fieldRef"]) {
  const own = useRef<HTMLTextAreaElement>(null);
  const field = given ?? own;
  useEffect(() => {
    if (document.activeElement?.getAttribute("role") !== "tab") offerField(field.current);
  }, [field]);
  return field;
}
