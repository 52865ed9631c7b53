import {
  Check,
  Circle,
  CircleAlert,
  CircleDashed,
  CirclePause,
  CircleStop,
  LoaderCircle,
  TriangleAlert,
} from "lucide-react";
import { lazy, memo, use, useState } from "react";
import type { Decision, Model, Run, Stage } from "../api/types";
import { RunFiles } from "../attachments/run-files";
import { OwnerTools } from "../audit/owner-tools";
import { CitationsJump } from "../citations/citation-button";
import { RecordContext, useRecordOf } from "../citations/record";
import { DecisionSection } from "../decisions/decision-section";
import { type MapRequest, MapSection, ShowOnMap } from "../map/map-section";
import { Result } from "../result/result";
import { hasResult, isActive, waitOf } from "../runs/progress";
import { RunLinks } from "../search/links";
import { RunCiting } from "../sources/citing";
import { citesFiles } from "../sources/kinds";
import { SourcesSection } from "../sources/sources-section";
import { SteeringNote } from "../steering/steering-note";
import { useUnsentNote } from "../steering/unsent-note";
import { OnDemand } from "../ui/on-demand";
import { Direction, kindOf } from "./direction";
import { Round } from "./round";
import "./run-view.css";

const Pause = lazy(() => import("../steering/pause"));

/** A longer question is styled as body text, not as a title. */
const TITLE_CHARS = 160;
const PREVIEW_CHARS = 600;

const STAGE_LOOKS: Record<Stage["state"], { Icon: typeof Check; words: string }> = {
  done: { Icon: Check, words: "done" },
  active: { Icon: LoaderCircle, words: "in progress" },
  waiting: { Icon: CirclePause, words: "waits for you" },
  pending: { Icon: Circle, words: "to come" },
  skipped: { Icon: CircleDashed, words: "skipped" },
  stopped: { Icon: CircleStop, words: "stopped" },
  incomplete: { Icon: TriangleAlert, words: "incomplete" },
  failed: { Icon: CircleAlert, words: "failed" },
};

interface Props {
  run: Run;
  models: Model[] | undefined;
  /** The decisions of the whole chat, not only of this run. */
  decisions?: Decision[];
  owned?: boolean;
  compacting?: boolean;
}

export const RunView = memo(function RunView({
  run,
  models,
  decisions = [],
  owned = false,
  compacting = false,
}: Props) {
  const record = useRecordOf(run, models);
  // A run that already has its result opens with its rounds closed. One that is watched to its
  // end keeps them open, so that nothing moves under the reader.
  const [settled] = useState(hasResult(run));
  const [mapRequest, setMapRequest] = useState<MapRequest>();
  // A share's preview must show what it makes public of the owner's files.
  const showsFiles = !use(CitationsJump) && citesFiles(run);
  const turnsOver = run.organizer !== null || !isActive(run);

  return (
    <article className="run" data-run={run.id} data-place={run.id} data-rest={settled || undefined}>
      <RecordContext value={record}>
        <header className="column run-header">
          <p className="eyebrow">{kindOf(run)}</p>
          <Question text={run.question} />
          <RunFiles run={run} owned={owned} />
          <Direction run={run} />
          <Stages run={run} wait={waitOf(run, compacting)} />
        </header>
        <RunLinks run={run}>
          <RunCiting run={run}>
            <OwnerTools run={run} owned={owned}>
              {run.stages.map((stage) => (
                <StageContent key={stage.key} run={run} stage={stage} startsOpen={!settled} />
              ))}
              {owned && <PauseOnDemand run={run} />}
              {run.sources.length > 0 && (
                <SourcesSection
                  runId={run.id}
                  chatId={owned ? run.chat_id : undefined}
                  sources={run.sources}
                  startsOpen={showsFiles}
                />
              )}
              {turnsOver && run.turns.length > 0 && (
                <MapSection mode={run.mode} request={mapRequest} onRequest={setMapRequest} />
              )}
              <div className="column run-result" data-rest={hasResult(run) || undefined}>
                <ShowOnMap value={setMapRequest}>
                  <Result
                    run={run}
                    decision={owned && <DecisionSection run={run} decisions={decisions} />}
                  />
                </ShowOnMap>
              </div>
            </OwnerTools>
          </RunCiting>
        </RunLinks>
      </RecordContext>
    </article>
  );
});

/** A stage's turns, if it has any, and the notes that the person wrote after it. */
function StageContent({ run, stage, startsOpen }: { run: Run; stage: Stage; startsOpen: boolean }) {
  const turns = run.turns.filter(({ round }) => round === stage.round);
  const notes = run.steering.filter(({ after_round }) => after_round === stage.round);
  return (
    <>
      {turns.length > 0 && <Round stage={stage} turns={turns} startsOpen={startsOpen} />}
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
  if (!needed && (run.gate || note)) setNeeded(true);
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

function Stages({ run, wait }: { run: Run; wait: string | undefined }) {
  const { stages } = run;
  const present = stages.findLast(({ state }) => state !== "pending" && state !== "skipped");
  return (
    <>
      <ol className="stages" aria-label="Stages">
        {stages.map(({ key, name, state }) => {
          const { Icon, words } = STAGE_LOOKS[state];
          return (
            <li
              key={key}
              data-state={state}
              title={`${name}: ${words}`}
              aria-current={(state === "active" || state === "waiting") && "step"}
            >
              <Icon className={state === "active" ? "spin" : undefined} />
              {name}
              <span className="sr-only">: {words}</span>
            </li>
          );
        })}
      </ol>
      {/* Screen readers hear the stages go by, never the stream of tokens. */}
      <p className="sr-only" aria-live="polite">
        {wait ?? (present && `${present.name} ${STAGE_LOOKS[present.state].words}`)}
      </p>
      {wait && run.status !== "waiting" && (
        <p className="hint run-wait" aria-hidden>
          {wait}
        </p>
      )}
    </>
  );
}
