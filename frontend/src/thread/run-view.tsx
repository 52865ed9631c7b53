import { lazy, memo, use, useState } from "react";
import type { Decision, Model, Run, Stage } from "../api/types";
import { RunFiles } from "../attachments/run-files";
import { OwnerTools } from "../audit/owner-tools";
import { CitationsJump } from "../citations/citation-button";
import { RecordContext, useRecordOf } from "../citations/record";
import { CodeViewer } from "../code/code-viewer";
import { DecisionSection } from "../decisions/decision-section";
import { type MapRequest, MapSection, ShowOnMap } from "../map/map-section";
import { Result } from "../result/result";
import { isChange, isDirect } from "../runs/leading";
import { hasResult, isActive, pauseOf, waitOf } from "../runs/progress";
import { RunLinks } from "../search/links";
import { RunCiting } from "../sources/citing";
import { citesFiles } from "../sources/kinds";
import { SourcesSection } from "../sources/sources-section";
import { SteeringNote } from "../steering/steering-note";
import { useUnsentNote } from "../steering/unsent-note";
import { OnDemand } from "../ui/on-demand";
import { Placeholder } from "../ui/placeholder";
import { AskingIn } from "./ask-seat-button";
import { DirectReply } from "./direct-reply";
import { Direction, RunKind } from "./direction";
import { Round } from "./round";
import { Stages } from "./stages";
import { TurnInResult } from "./turn-card";
import "./run-view.css";

const ChangeView = lazy(() => import("../changes/change-view"));
const Pause = lazy(() => import("../steering/pause"));
const Questions = lazy(() => import("../steering/questions"));
const RunProject = lazy(() => import("../projects/run-project"));
const JudgementView = lazy(() => import("./judgement-view"));

/** A longer question is styled as body text, not as a title. */
const TITLE_CHARS = 160;
const PREVIEW_CHARS = 600;

interface Props {
  run: Run;
  models: Model[] | undefined;
  /** The decisions of the whole chat, not only of this run. */
  decisions?: Decision[];
  owned?: boolean;
  compacting?: boolean;
  /** Whether the reader has scrolled away from the live edge of this run. */
  readingBack?: boolean;
}

export const RunView = memo(function RunView({
  run,
  models,
  decisions = [],
  owned = false,
  compacting = false,
  readingBack = false,
}: Props) {
  const record = useRecordOf(run, models);
  // A run that already has its result opens with its rounds closed. One that is watched to its
  // end keeps them open, so that nothing moves under the reader.
  const [settled] = useState(hasResult(run));
  // A change has its news at the top, so the view does not follow its end.
  const rests = settled || isChange(run);

  return (
    <article className="run" data-run={run.id} data-place={run.id} data-rest={rests || undefined}>
      <RecordContext value={record}>
        <header className="column run-header">
          <RunKind run={run} />
          <Question text={run.question} />
          {run.project && (
            <OnDemand>
              <RunProject snapshot={run.project} chatId={owned ? run.chat_id : undefined} />
            </OnDemand>
          )}
          <RunFiles run={run} owned={owned} />
          <Direction run={run} />
          <Stages run={run} wait={waitOf(run, compacting)} />
        </header>
        <RunLinks run={run}>
          <RunCiting run={run}>
            <CodeViewer run={run} owned={owned}>
              <OwnerTools run={run} owned={owned}>
                {isChange(run) ? (
                  <OnDemand standIn={<Placeholder />}>
                    <ChangeView run={run} owned={owned} />
                  </OnDemand>
                ) : (
                  <Deliberation
                    run={run}
                    owned={owned}
                    decisions={decisions}
                    settled={settled}
                    readingBack={readingBack}
                  />
                )}
              </OwnerTools>
            </CodeViewer>
          </RunCiting>
        </RunLinks>
      </RecordContext>
    </article>
  );
});

interface DeliberationProps
  extends Required<Pick<Props, "run" | "owned" | "decisions" | "readingBack">> {
  /** Whether the run had its result when it was first drawn. */
  settled: boolean;
}

/** The rounds of any run but a change, and its result. */
function Deliberation({ run, owned, decisions, settled, readingBack }: DeliberationProps) {
  // A turn that may be being read keeps its text when it becomes the result, so that nothing moves.
  const [keepsText, setKeepsText] = useState(false);
  if (!hasResult(run) && keepsText !== readingBack) setKeepsText(readingBack);
  const direct = isDirect(run);
  const [mapRequest, setMapRequest] = useState<MapRequest>();
  // A share's preview must show what it makes public of the owner's files.
  const showsFiles = !use(CitationsJump) && citesFiles(run);
  const turnsOver = run.organizer !== null || !isActive(run);

  return (
    <>
      {run.may_ask && (
        <OnDemand>
          <Questions run={run} owned={owned} />
        </OnDemand>
      )}
      {/* Here each new round comes last. Chromium restyles a whole box for a child put between two. */}
      <div>
        <AskingIn value={owned ? run.chat_id : undefined}>
          {direct ? (
            <DirectReply run={run} />
          ) : (
            <TurnInResult value={keepsText ? null : run.result_turn}>
              {run.stages.map((stage) => (
                <StageContent key={stage.key} run={run} stage={stage} startsOpen={!settled} />
              ))}
            </TurnInResult>
          )}
        </AskingIn>
        {owned && <PauseOnDemand run={run} />}
        {run.sources.length > 0 && (
          <SourcesSection
            runId={run.id}
            chatId={owned ? run.chat_id : undefined}
            sources={run.sources}
            startsOpen={showsFiles}
          />
        )}
        {turnsOver && !direct && run.turns.length > 0 && (
          <MapSection mode={run.mode} request={mapRequest} onRequest={setMapRequest} />
        )}
      </div>
      <div className="column run-result" data-rest={hasResult(run) || undefined}>
        <ShowOnMap value={setMapRequest}>
          <Result
            run={run}
            decision={owned && <DecisionSection run={run} decisions={decisions} />}
          />
        </ShowOnMap>
      </div>
    </>
  );
}

/** A stage's turns, if it has any, and what the judge and the person said after it. */
function StageContent({ run, stage, startsOpen }: { run: Run; stage: Stage; startsOpen: boolean }) {
  const turns = run.turns.filter(({ round }) => round === stage.round);
  const judgement = run.judgements.find(({ after_round }) => after_round === stage.round);
  const last = run.organizer !== null && run.turns.at(-1)?.round === stage.round;
  const notes = run.steering.filter(({ after_round }) => after_round === stage.round);
  return (
    <>
      {turns.length > 0 && <Round stage={stage} turns={turns} startsOpen={startsOpen} />}
      {judgement && (
        <OnDemand>
          <JudgementView judgement={judgement} last={last} />
        </OnDemand>
      )}
      {notes.map((steering) => (
        <SteeringNote key={steering.created_at} steering={steering} />
      ))}
    </>
  );
}

/**
 * A protocol may open a gate though the person asked for no pauses. Once shown, the pause stays
 * mounted, because it holds the focus after its buttons are gone.
 */
function PauseOnDemand({ run }: { run: Run }) {
  const [note] = useUnsentNote(run);
  const [needed, setNeeded] = useState(run.pause);
  if (!needed && (pauseOf(run) || note)) setNeeded(true);
  return (
    needed && (
      <OnDemand>
        <Pause run={run} />
      </OnDemand>
    )
  );
}

function Question({ text }: { text: string }) {
  const [whole, setWhole] = useState(false);
  const long = text.length > PREVIEW_CHARS || text.split("\n", 7).length > 6;
  return (
    <>
      <h2
        className="question verbatim"
        dir="auto"
        data-text={long || text.length > TITLE_CHARS || undefined}
        data-clamped={(long && !whole) || undefined}
      >
        {text}
      </h2>
      {long && (
        <button
          type="button"
          className="button question-toggle"
          aria-expanded={whole}
          onClick={() => setWhole(!whole)}
        >
          {whole ? "Show less" : "Show the whole question"}
        </button>
      )}
    </>
  );
}
