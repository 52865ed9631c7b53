import type { Change, Check, Revision } from "../api/types";
import { Verbatim } from "../audit/verbatim";
import { formatDuration } from "../lib/format";
import { WITHHELD } from "../sources/source-words";
import { Callout } from "../ui/callout";
import { Disclosure } from "../ui/disclosure";
import { about } from "./record";
import { Status } from "./status";
import { Visible } from "./visible";

export const NOTHING_TESTED = "Nothing was tested.";

/** Each of the policy's commands, with how it went on this revision. */
export function Checks({ change, revision }: { change: Change; revision: Revision }) {
  const checks = about(revision, change.checks);
  // A share without files has neither diffs nor logs.
  const withheld = revision.files.some(({ diff }) => diff === "");
  return (
    <>
      <ul className="change-list" aria-label="Checks">
        {change.policy.checks.map((command, index) => {
          const check = checks[index];
          return (
            // biome-ignore lint/suspicious/noArrayIndexKey: a policy may name a command twice
            <li key={index}>
              <p className="change-line">
                {check ? <Result check={check} /> : <Status look="pending">No result</Status>}{" "}
                <code className="verbatim">
                  <Visible text={check?.command ?? command} />
                </code>{" "}
                {check && <span className="hint">{formatDuration(check.duration_ms)}</span>}
              </p>
              {check && (
                <Disclosure
                  summary={
                    <>
                      Log <span className="sr-only">of {check.command}</span>
                    </>
                  }
                >
                  {check.log ? (
                    <Verbatim title={`Log ${index + 1} of ${revision.id}`} text={check.log} />
                  ) : (
                    <p className="hint">{withheld ? WITHHELD : "It wrote nothing."}</p>
                  )}
                </Disclosure>
              )}
            </li>
          );
        })}
      </ul>
      <Wrapper change={change} />
    </>
  );
}

function Result({ check: { passed, limit, exit_code } }: { check: Check }) {
  if (passed) return <Status look="good">Passed</Status>;
  const words = limit ? `Ended at its ${limit} limit` : `Failed with exit code ${exit_code}`;
  return <Status look="failed">{words}</Status>;
}

export function Wrapper({ change: { policy } }: { change: Change }) {
  if (policy.wrapper.length === 0) return null;
  return (
    <Callout tone="warning" title="The checks do not run in RoundTable's sandbox.">
      The policy has them run by{" "}
      <code>
        <Visible text={policy.wrapper.join(" ")} />
      </code>{" "}
      in its place.
    </Callout>
  );
}

export function NoChecks({ title }: { title: string }) {
  return (
    <Callout tone="warning" title={title}>
      The base commit declares no `checks` in `.roundtable/policy.toml`.
    </Callout>
  );
}
