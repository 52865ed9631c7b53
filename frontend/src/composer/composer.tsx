import { useMutation } from "@tanstack/react-query";
import { lazy, memo, type RefObject, useEffect, useRef } from "react";
import { useMe, useModels } from "../api/queries";
import type { Mode, Run, Snapshot } from "../api/types";
import {
  AttachButton,
  askToSignInForFiles,
  type Brought,
  DropZone,
  isAttachment,
  pasteFiles,
} from "../attachments/intake";
import { isEmpty } from "../attachments/stored-trays";
import { addFiles, carryOver, modeObstacle, useTray } from "../attachments/tray";
import { TrayView } from "../attachments/tray-view";
import { useSignedIn } from "../auth/session";
import { MeterNotice } from "../context/meter-notice";
import { Ring } from "../context/ring";
import { keepPriorArt, useKeptPriorArt } from "../decisions/kept";
import { PriorArt } from "../decisions/prior-art";
import { countCodePoints } from "../lib/code-points";
import { offerField } from "../lib/focus";
import { formatNumber } from "../lib/format";
import { submitOnEnter } from "../lib/keyboard";
import { useSettled } from "../lib/use-settled";
import { giveBrought } from "../projects/giving";
import { askToSignInForProject, ProjectButton } from "../projects/project-button";
import { stopRun } from "../runs/actions";
import { addToUnsentNote, noteField } from "../steering/unsent-note";
import { Callout } from "../ui/callout";
import { ErrorCallout } from "../ui/error-callout";
import { Form } from "../ui/form";
import { OnDemand } from "../ui/on-demand";
import { GuestsBarred, HitsLeft, isShortOfHits, ShortfallNotice } from "./allowance";
import { stopAskingSeat, useAskedSeat } from "./ask-seat";
import { problemWith } from "./cap";
import { changeFields, useChangeChoice } from "./change-draft";
import { useDraft, useNote } from "./choices";
import { CouncilBar } from "./council-bar";
import { NoteControl } from "./note-control";
import { Price } from "./price";
import { ProtocolControl } from "./protocol-control";
import { fewestSeats, protocolOf } from "./protocols";
import { Remarks } from "./remarks";
import { AskedSeatTag, GoneNotice, TemplateTag } from "./seating-notes";
import { SendButton, StopButton } from "./send-and-stop";
import { useSetup } from "./setup";
import { SmallModelCaveat } from "./small-model-caveat";
import { ToolsControl } from "./tools";
import { TYPING_PAUSE_MS } from "./use-estimate";
import { useForecast } from "./use-forecast";
import { useSend } from "./use-send";
import "./composer.css";

const CapNotice = lazy(() => import("./cap-notice"));
const ChangeTag = lazy(() => import("./change-tag"));
const ModelStatus = lazy(() => import("./model-status"));
const ProjectChip = lazy(() => import("../projects/project-chip"));

interface Props {
  mode: Mode;
  /** Left out, sending starts a new chat. */
  chatId?: string;
  savedNote?: string;
  project?: Snapshot | null;
  activeRunId?: string;
  /** Whether that run has begun and has no turns yet. */
  starting?: boolean;
  /** That run, while it waits for the person. */
  waiting?: Run;
  /** Whether the server has lost the chat, so that nothing can be sent to it. */
  lost?: boolean;
  fieldRef?: RefObject<HTMLTextAreaElement | null>;
  onSent?(run: Run): void;
  onCompacting?(compacting: boolean): void;
}

export const Composer = memo(function Composer(props: Props) {
  const { mode, chatId, savedNote, activeRunId, starting = false, onSent, onCompacting } = props;
  const { waiting, lost = false } = props;
  const list = useModels().data;
  const me = useMe().data;
  const maxChars = me?.max_question_chars ?? Number.POSITIVE_INFINITY;
  const [draft, setDraft] = useDraft(chatId);
  const [note, setNote] = useNote(mode, chatId, savedNote);
  const asked = useAskedSeat(chatId);
  const priorArt = useKeptPriorArt(chatId);
  const signedIn = useSignedIn();
  const tray = useTray(chatId);
  const project = props.project ?? tray.chat?.project ?? null;
  const choice = useChangeChoice(chatId, project);
  const change = asked ? undefined : choice.draft;
  const { setup, seating, speakers, cap } = useSetup(list, asked, change);
  const send = useSend(chatId, savedNote);
  const stop = useMutation({ mutationFn: stopRun });
  const field = useFocusedField(props.fieldRef);

  const models = list?.models ?? [];
  const remarkable = list && (list.can_set_up || list.problems.length > 0);
  const protocol = protocolOf(setup.protocol);
  const chars = countCodePoints(draft) + countCodePoints(note);
  const tooLong = chars > maxChars;
  const seated = list?.status === "ready" && setup.models.length >= fewestSeats(protocol);
  const barred = me?.user === null && !me.guests_allowed;
  const open = seated && !barred && !lost && !choice.unsure;

  const request = {
    ...setup,
    ...(change && changeFields(change, setup.models.length)),
    about_turn: asked?.turn ?? null,
    prior_art_ids: priorArt.map(({ id }) => id),
  };
  const { forecast, meter } = useForecast({
    request,
    mode,
    chatId,
    tray,
    draft,
    note,
    savedNote,
    tooLong,
    enabled: open,
    starting,
  });
  const { estimate } = forecast;
  const { reading } = meter;
  // Before a chat has begun, the ring says something only of files or of a very long question.
  const gauged = Boolean(chatId) || !isEmpty(tray) || reading?.level !== "roomy";

  const capProblem = open && !activeRunId ? problemWith(cap, estimate) : undefined;
  // "0" is on the way to "0.50", and a notice would move the field that is being typed in.
  const capSettled = useSettled(capProblem, TYPING_PAUSE_MS) !== undefined;
  const written = draft.trim() !== "" && !tooLong && !modeObstacle(tray, mode);
  const sendable = open && written && !capProblem && !send.isPending && !activeRunId;
  const paused = waiting?.gate?.kind === "steer" ? waiting : undefined;
  const ready = sendable || paused !== undefined;
  const waitsFor = waiting?.change ? "approving" : "asking";
  const council = paused ? "paused" : waiting ? waitsFor : activeRunId ? "working" : "idle";
  const asking = chatId ? "Ask a follow-up" : "Put a question to the council";
  const goal = change?.patch ? "Say what the patch is for" : "Describe the goal of the change";
  const invitation = change ? goal : asking;
  const error = lost ? null : (send.error ?? (stop.variables === activeRunId ? stop.error : null));
  // The notices about the cap and about too few hits say the same, and offer a way on.
  // No smaller council is offered for a change, since no other protocol does its job.
  const fitting = forecast.hitsCurrent && !change;
  const explained = capProblem || (isShortOfHits(error) && fitting);

  useEffect(() => onCompacting?.(meter.compacting), [onCompacting, meter.compacting]);
  useEffect(() => {
    if (!chatId && !send.isPending && !isEmpty(tray)) carryOver(mode);
  }, [chatId, mode, send.isPending, tray]);

  function dismissErrors() {
    if (send.error) send.reset();
    meter.dismissError();
  }

  function backToField() {
    dismissErrors();
    field.current?.focus();
  }

  function attach(brought: Brought[]) {
    const files = brought.filter(isAttachment);
    const projects = brought.filter((each) => !isAttachment(each));
    if (!signedIn) return projects.length > 0 ? askToSignInForProject() : askToSignInForFiles();
    if (send.isPending) return;
    dismissErrors();
    if (files.length > 0) addFiles(chatId, mode, files);
    if (projects.length > 0) giveBrought(chatId, mode, projects);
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
    const question = { ...request, mode, note, question: draft };
    send.mutate(question, { onSuccess: onSent, onError: () => field.current?.focus() });
  }

  return (
    <div className="column composer-stack">
      {list && (list.status !== "ready" || (!chatId && remarkable)) && (
        <OnDemand>
          <ModelStatus list={list} docked={Boolean(chatId)} onChange={backToField} />
        </OnDemand>
      )}
      {barred && <GuestsBarred />}
      {list?.status === "ready" && !activeRunId && !asked && (
        <GoneNotice seating={seating} onChange={backToField} />
      )}
      {error && !explained && <ErrorCallout error={error} />}
      {/* A run under way holds hits that may yet come back. */}
      {me && estimate && fitting && !activeRunId && !send.isPending && (
        <ShortfallNotice
          me={me}
          mode={mode}
          seating={seating}
          setup={setup}
          needed={estimate.hits}
          refusal={send.error}
          onChange={() => field.current?.focus()}
        />
      )}
      {capProblem && capSettled && (
        <OnDemand>
          <CapNotice
            problem={capProblem}
            estimate={estimate}
            models={models}
            onChange={backToField}
          />
        </OnDemand>
      )}
      {tooLong && (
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
        {!asked && <TemplateTag seating={seating} onChange={backToField} />}
        {change && (
          <OnDemand>
            <ChangeTag chatId={chatId} draft={change} council={speakers} onDrop={backToField} />
          </OnDemand>
        )}
        {(project || tray.project) && (
          <OnDemand>
            <ProjectChip
              chatId={chatId}
              mode={mode}
              tray={tray}
              current={project}
              sending={send.isPending}
              onChange={backToField}
            />
          </OnDemand>
        )}
        <TrayView chatId={chatId} tray={tray} sending={send.isPending} onChange={backToField} />
        <Remarks
          tray={tray}
          mode={mode}
          council={speakers}
          beginsWithProject={!chatId && project !== null}
          oversized={estimate?.context.oversized ?? []}
          webSearch={setup.web_search}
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
          {asked ? (
            <AskedSeatTag
              asked={asked}
              name={speakers[0]?.name}
              onDrop={() => {
                stopAskingSeat(chatId);
                backToField();
              }}
            />
          ) : (
            <CouncilBar list={list} seating={seating} protocol={protocol} />
          )}
          <div className="composer-options">
            {!asked && <ProtocolControl procedure={setup} seating={seating} change={choice} />}
            <ToolsControl list={list} council={speakers} />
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
            {open && !activeRunId && <Price forecast={forecast} cap={cap} models={models} />}
          </div>
        </div>
        <div className="composer-extras">
          <ProjectButton chatId={chatId} mode={mode} current={project} disabled={send.isPending} />
          <AttachButton onFiles={attach} disabled={send.isPending} />
          {reading && gauged && (
            <Ring
              reading={reading}
              current={forecast.current}
              meter={meter}
              busy={Boolean(activeRunId)}
            />
          )}
        </div>
        <SendButton ready={ready} sending={send.isPending} council={council} />
        <DropZone onFiles={attach} />
      </Form>
      {me?.user && (
        <PriorArt
          key={me.user.id}
          question={tooLong ? "" : draft}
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
      {list && <SmallModelCaveat list={list} mode={mode} speakers={speakers} />}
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
