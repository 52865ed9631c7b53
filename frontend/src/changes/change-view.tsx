import { use } from "react";
import type { Run } from "../api/types";
import { AuditBar } from "../audit/owner-tools";
import { CitationsJump } from "../citations/citation-button";
import { Notices } from "../result/result";
import { isActive } from "../runs/progress";
import { citesFiles } from "../sources/kinds";
import { SourcesSection } from "../sources/sources-section";
import { AskingIn } from "../thread/ask-seat-button";
import { Round } from "../thread/round";
import { hasUsage, Usage } from "../thread/usage";
import { Approval } from "./approval";
import { BaseMoved } from "./base";
import { Ending } from "./ending";
import { OtherLocks } from "./locks";
import { Owned } from "./patch-button";
import { Planning, Tasks } from "./plan-view";
import { type ChangeRun, finalRevision, hasChange } from "./record";
import { RevisionState, RevisionView } from "./revision-view";
import { Turns } from "./turns";
import "./change-view.css";

const STUDY_ROUND = 0;

/** A change, in place of a debate's rounds. What matters now comes first, and its past last. */
export default function ChangeView({ run, owned }: { run: Run; owned: boolean }) {
  const chatId = owned ? run.chat_id : undefined;
  // A share's preview must show what it makes public.
  const showsFiles = !use(CitationsJump) && citesFiles(run);
  return (
    <AskingIn value={chatId}>
      <div className="column change">
        <Ending run={run} owned={owned} />
        {hasChange(run) ? (
          <Owned value={owned}>
            <Work run={run} owned={owned} />
          </Owned>
        ) : (
          <>
            <Notices notices={run.notices} />
            <Turns noun="Turn" turns={run.turns.filter(({ round }) => round !== STUDY_ROUND)} />
          </>
        )}
      </div>
      <Study run={run} />
      {run.sources.length > 0 && (
        <SourcesSection
          runId={run.id}
          chatId={chatId}
          sources={run.sources}
          startsOpen={showsFiles}
        />
      )}
      {!isActive(run) && (
        <div className="column run-result">
          <AuditBar />
          {hasUsage(run) && <Usage run={run} />}
        </div>
      )}
    </AskingIn>
  );
}

function Work({ run, owned }: { run: ChangeRun; owned: boolean }) {
  const { change, project } = run;
  const plan = change.plans.at(-1);
  const revision = finalRevision(change);
  const waitsOn = owned ? run.gate?.kind : undefined;
  // The one task of a patch that was brought in tells only how its checks and reviews are going.
  const showsTasks = change.patch_sha256 ? run.status === "running" : waitsOn !== "plan";
  const warnings = (
    <>
      <BaseMoved change={change} />
      {/* A notice that the base has moved says less, and stays if it moves back. */}
      <Notices notices={run.notices.filter(({ code }) => code !== "BASE_MOVED")} />
    </>
  );
  return (
    <>
      {owned ? <Approval run={run} warnings={warnings} /> : warnings}
      {plan && showsTasks && <Tasks run={run} plan={plan} />}
      {owned && run.status === "running" && project?.project_id && (
        <OtherLocks run={run} projectId={project.project_id} />
      )}
      {revision && waitsOn !== "patch" && (
        <section className="change-section" aria-label="The patch">
          <h3>The patch</h3>
          <p className="change-line">
            <RevisionState run={run} revision={revision} />
          </p>
          <RevisionView key={revision.id} run={run} revision={revision} />
        </section>
      )}
      <Planning run={run} />
    </>
  );
}

/** The one round in which each seat has one turn. It folds away once there is a plan to read. */
function Study({ run }: { run: Run }) {
  const open = !run.change?.plans.length;
  const stage = run.stages.find(({ round }) => round === STUDY_ROUND);
  const turns = run.turns.filter(({ round }) => round === STUDY_ROUND);
  return (
    stage &&
    turns.length > 0 && <Round key={`${open}`} stage={stage} turns={turns} startsOpen={open} />
  );
}
