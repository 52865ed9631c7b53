import type { Revision, RevisionProgress } from "../api/types";
import { count } from "../lib/format";
import { isActive } from "../runs/progress";
import { Callout } from "../ui/callout";
import { CopyButton } from "../ui/copy-button";
import { Disclosure } from "../ui/disclosure";
import { AnswerNote } from "./answer-note";
import { BaseFact } from "./base";
import { Checks, NOTHING_TESTED, NoChecks } from "./checks";
import { describeSize } from "./diff";
import { DiffView } from "./diff-view";
import { PatchButton } from "./patch-button";
import { answerOn, type ChangeRun, progressOf } from "./record";
import { Reviews } from "./reviews";
import { type Look, Status } from "./status";
import { Turns } from "./turns";
import { Paths } from "./visible";

/** More of a reason's paths are folded away. */
const PATHS_SHOWN = 5;

const STATES: Record<RevisionProgress["state"], [Look, string]> = {
  open: ["busy", "Open"],
  passed: ["good", "Passed"],
  sent_back: ["returned", "Sent back"],
  vetoed: ["grave", "Vetoed"],
  unapproved: ["warning", "Not approved"],
};
const RISKS = {
  low: ["good", "Low"],
  medium: ["warning", "Medium"],
  high: ["grave", "High"],
} as const;

interface Props {
  run: ChangeRun;
  revision: Revision;
}

export function RevisionState({ run, revision }: Props) {
  const progress = progressOf(run.change, revision);
  if (!progress) return null;
  const [look, word] = STATES[progress.state];
  return (
    <>
      <Status look={look === "busy" && !isActive(run) ? "stopped" : look}>{word}</Status>{" "}
      <span className="change-caption">{progress.caption}</span>
    </>
  );
}

/** A revision with all the evidence about it. `warned` is for where the lack of checks is told already. */
export function RevisionView({ run, revision, warned }: Props & { warned?: boolean }) {
  const { change } = run;
  const { id, sha256, files, faults, turn_id } = revision;
  const progress = progressOf(change, revision);
  const tested = change.policy.checks.length > 0;
  return (
    <div className="revision" data-place={`revision ${id}`}>
      {!tested && !warned && <NoChecks title={NOTHING_TESTED} />}
      {faults.map((fault) => (
        <Callout key={fault} tone="danger" title={fault} />
      ))}
      <dl className="change-facts">
        <div>
          <dt>Revision {id}</dt>
          <dd className="revision-hash">
            <code>{sha256}</code>
            <CopyButton label={`Copy the hash of ${id}`} text={() => sha256} />
          </dd>
        </div>
        <BaseFact change={change} />
        <div>
          <dt>Risk</dt>
          <dd>
            <RiskView risk={revision.risk} />
          </dd>
        </div>
        {tested && (
          <div>
            <dt>Checks</dt>
            <dd className="change-stack">
              <Checks change={change} revision={revision} />
            </dd>
          </div>
        )}
        <div>
          <dt>Reviews</dt>
          <dd className="change-stack">
            {progress && (
              <p>
                {count(progress.approvals, "approval")} given, {progress.approvals_needed} needed
              </p>
            )}
            <Reviews run={run} revision={revision} />
          </dd>
        </div>
        <div>
          <dt>Diff</dt>
          <dd>
            {describeSize(files)}
            <Turns noun="Work" turns={run.turns.filter((turn) => turn.id === turn_id)} />
          </dd>
        </div>
      </dl>
      <DiffView files={files} />
      {files.length > 0 && <PatchButton run={run} revision={id} />}
      <AnswerNote subject={id} answer={answerOn(run, revision)} />
    </div>
  );
}

function RiskView({ risk: { level, reasons } }: Pick<Revision, "risk">) {
  const [look, word] = RISKS[level];
  return (
    <div className="change-stack">
      <p className="change-line">
        <Status look={look}>{word}</Status>{" "}
        {reasons.length === 0 && <span className="hint">No rule rates it higher.</span>}
      </p>
      {reasons.map(({ code, message, paths }) => (
        <div key={`${code} ${message}`}>
          {message}{" "}
          {paths.length > PATHS_SHOWN ? (
            <Disclosure summary={count(paths.length, "path")}>
              <Paths paths={paths} />
            </Disclosure>
          ) : (
            <Paths paths={paths} />
          )}
        </div>
      ))}
    </div>
  );
}
