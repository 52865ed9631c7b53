import { GitBranch } from "lucide-react";
import type { Commit, Run } from "../api/types";
import { Markdown } from "../markdown/markdown";
import { Unfinished } from "../result/result";
import { hasResult, isActive } from "../runs/progress";
import { Command } from "../ui/command";
import { Hash } from "./visible";

/** How a change ended. A commit is shown once it is made, even if the run then broke off. */
export function Ending({ run, owned }: { run: Run; owned: boolean }) {
  const commit = run.change?.commit;
  return (
    <>
      {commit?.applied ? (
        <Applied commit={commit} owned={owned} />
      ) : (
        run.conclusion && (
          <section className="change-ending" aria-label="Not applied">
            <h3>Not applied</h3>
            <Markdown text={run.conclusion} />
          </section>
        )
      )}
      {!isActive(run) && !hasResult(run) && <Unfinished run={run} />}
    </>
  );
}

function Applied({ commit, owned }: { commit: Commit; owned: boolean }) {
  const command = `git switch ${quoted(commit.branch)}`;
  return (
    <section className="change-ending" aria-label="Applied" data-applied="">
      <h3>
        <GitBranch /> Applied
      </h3>
      <p>
        Revision {commit.revision_id} is the commit <Hash of={commit.id} /> on the new branch{" "}
        <code>{commit.branch}</code>.
        {owned && " Your working tree and other branches are as they were."}
      </p>
      {owned && <Command command={command} />}
    </section>
  );
}

/** Git allows signs in a branch's name that a shell would act on. */
function quoted(word: string): string {
  return /^[\w./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
