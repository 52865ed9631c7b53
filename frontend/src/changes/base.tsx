import type { Change } from "../api/types";
import { Callout } from "../ui/callout";
import { Hash, Visible } from "./visible";

/** The commit that a change starts from, as a row of a list of facts. */
export function BaseFact({ change: { base, base_branch } }: { change: Change }) {
  return (
    <div>
      <dt>Based on</dt>
      <dd>
        <Hash of={base} />{" "}
        {base_branch ? (
          <>
            of{" "}
            <code>
              <Visible text={base_branch} />
            </code>
          </>
        ) : (
          "(a detached HEAD)"
        )}
      </dd>
    </div>
  );
}

export function BaseMoved({ change: { base, base_branch, base_moved_to } }: { change: Change }) {
  if (!base_moved_to) return null;
  return (
    <Callout tone="warning" title="The base has moved.">
      <code>
        <Visible text={base_branch ?? "HEAD"} />
      </code>{" "}
      is now at <Hash of={base_moved_to} />. This change is still based on <Hash of={base} />, and
      is not checked or reviewed against the newer work.
    </Callout>
  );
}
