import { useMutation } from "@tanstack/react-query";
import { ArrowUp, LoaderCircle, Square } from "lucide-react";
import { memo, type RefObject, useEffect, useRef } from "react";
import { useMe, useModels } from "../api/queries";
import type { Mode, Run } from "../api/types";
import { AttachButton, askToSignInForFiles, DropZone, pasteFiles } from "../attachments/intake";
import { addFiles, attachmentIdsOf, carryOver, useTray } from "../attachments/tray";
import { TrayView } from "../attachments/tray-view";
import { useSignedIn } from "../auth/session";
import { MeterNotice } from "../context/meter-notice";
import { estimateTokens, readingOf } from "../context/reading";
import { Ring } from "../context/ring";
import { useMeter } from "../context/use-meter";
import { keepPriorArt, textOf, useKeptPriorArt } from "../decisions/kept";
import { PriorArt } from "../decisions/prior-art";
import { countCodePoints } from "../lib/code-points";
import { formatNumber } from "../lib/format";
import { submitOnEnter } from "../lib/keyboard";
import { stopRun } from "../runs/actions";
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
  /** Whether that run waits for the person. */
  waiting?: boolean;
  fieldRef?: RefObject<HTMLTextAreaElement | null>;
  onSent?(run: Run): void;
  onCompacting?(compacting: boolean): void;
}

export const Composer = memo(function Composer(props: Props) {
  const { mode, chatId, savedNote, activeRunId, starting = false, onSent, onCompacting } = props;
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
  const sendable = seated && !barred && draft.trim() !== "" && chars <= maxChars && !send.isPending;
  const invitation = chatId ? "Ask a follow-up" : "Put a question to the council";
  const error = send.error ?? (stop.variables === activeRunId ? stop.error : null);

  const choices = { rounds, web_search: webSearch };
  const ids = idsOf(seating);
  const meter = useMeter({
    chatId: chatId ?? tray.chat?.id,
    mode,
    query: { ...choices, model: ids.models, attachment_id: attachmentIdsOf(tray) },
    enabled: seated && !barred,
    starting,
  });
  const noteTokens =
    estimateTokens(note) - estimateTokens(savedNote ?? tray.chat?.context_note ?? "");
  const background = textOf(priorArt);
  const reading =
    meter.context && readingOf(meter.context, estimateTokens(draft + background) + noteTokens);

  useEffect(() => onCompacting?.(meter.compacting), [onCompacting, meter.compacting]);
  useEffect(() => {
    if (!chatId && !send.isPending) carryOver(mode);
  }, [chatId, mode, send.isPending]);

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

  function submit() {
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
      {me && seated && !barred && !activeRunId && !send.isPending && (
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
        ready={sendable && !activeRunId}
        data-docked={chatId ? "" : undefined}
        onSubmit={submit}
      >
        <TemplateTag seating={seating} onChange={backToField} />
        <TrayView chatId={chatId} tray={tray} sending={send.isPending} onChange={backToField} />
        <Remarks tray={tray} council={council} webSearch={webSearch} sending={send.isPending} />
        <textarea
          ref={field}
          aria-label="Your question"
          placeholder={props.waiting ? "The council is waiting" : invitation}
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
            {seated && (
              <CostEstimate
                {...lineup}
                organizer={organizer}
                checker={checker}
                chars={chars + background.length}
              />
            )}
          </div>
        </div>
        <div className="composer-extras">
          <AttachButton onFiles={attach} disabled={send.isPending} />
          {reading && <Ring reading={reading} meter={meter} busy={Boolean(activeRunId)} />}
        </div>
        <button
          type={activeRunId ? "button" : "submit"}
          className="button primary composer-send"
          aria-label={activeRunId ? "Stop" : "Send"}
          aria-disabled={activeRunId ? stop.isPending : !sendable}
          // The second click of a double click on Send must not land on Stop.
          onClick={(event) => activeRunId && event.detail < 2 && stop.mutate(activeRunId)}
        >
          <SendIcon busy={send.isPending || stop.isPending} running={Boolean(activeRunId)} />
        </button>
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

/** Takes the focus, unless that would raise a phone's keyboard or interrupt a walk along tabs. */
function useFocusedField(given: Props["fieldRef"]) {
  const own = useRef<HTMLTextAreaElement>(null);
  const field = given ?? own;
  useEffect(() => {
    const onTab = document.activeElement?.getAttribute("role") === "tab";
    if (onTab || matchMedia("(pointer: coarse)").matches) return;
    field.current?.focus({ preventScroll: true });
    field.current?.setSelectionRange(field.current.value.length, field.current.value.length);
  }, [field]);
  return field;
}

function SendIcon({ busy, running }: { busy: boolean; running: boolean }) {
  if (busy) return <LoaderCircle className="spin" />;
  return running ? <Square className="stop-icon" /> : <ArrowUp />;
}
