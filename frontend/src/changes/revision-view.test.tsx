import { QueryClientProvider } from "@tanstack/react-query";
import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";
import { queryClient } from "../api/queries";
import type { Change, Revision } from "../api/types";
import { RecordContext, useRecordOf } from "../citations/record";
import { aRun, aTurn } from "../testing/builders";
import { aChange, aFilePatch, aReview, aRevision } from "../testing/changes";
import { type ChangeRun, openWork, tasksOf, turnsOn } from "./record";
import { RevisionView } from "./revision-view";

function Page({ run, revision }: { run: ChangeRun; revision: Revision }) {
  return (
    <QueryClientProvider client={queryClient}>
      <RecordContext value={useRecordOf(run, [])}>
        <RevisionView run={run} revision={revision} />
      </RecordContext>
    </QueryClientProvider>
  );
}

function read(fields: Partial<Change>, revision = aRevision()): string {
  const run = { ...aRun(), change: aChange(fields) };
  const html = renderToStaticMarkup(<Page run={run} revision={revision} />);
  return html.replace(/(?:<[^>]*>|\s)+/g, " ").trim();
}

const policy = { ...aChange().policy, checks: ["make", "make test"] };
const check = {
  revision_id: "R1",
  sha256: "abc",
  command: "make",
  passed: true,
  exit_code: 0,
  limit: null,
  duration_ms: 100,
  log: "",
};

test("with no checks, it begins by saying that nothing was tested", () => {
  expect(read({})).toMatch(/^Nothing was tested\./);
  expect(read({ policy })).not.toContain("Nothing was tested");
});

test("each of the policy's checks is listed, and a wrapper is named", () => {
  const ended = { ...check, passed: false, exit_code: null, limit: "time" };
  const text = read({ policy: { ...policy, wrapper: ["podman", "run"] }, checks: [ended] });
  expect(text).toMatch(/Ended at its time limit make .* No result make test .* by podman run/);
});

test("a check or a review of another hash does not count", () => {
  const text = read({
    policy,
    checks: [{ ...check, sha256: "old" }],
    reviews: [aReview({ sha256: "old" })],
  });
  expect(text).not.toMatch(/Passed|Approves/);
});

test.each([
  [aReview(), "Approves"],
  [aReview({ verdict: null }), "No approval: the review failed"],
  [
    aReview({ findings: [{ severity: "blocking", cites: [], text: "Bad." }] }),
    "No approval: a blocking finding",
  ],
])("review %# reads as it counts", (review, words) => {
  expect(read({ reviews: [review] })).toContain(`${words} Seat B`);
});

test("a review says what it had no room for", () => {
  expect(read({ reviews: [aReview({ unread: ["a.py"] })] })).toContain("whole diff of a.py");
});

test("markup stays text, and a path cannot hide a character", () => {
  const file = aFilePatch({ path: "a\u202eyp.sh", diff: "@@ -0,0 +1 @@\n+<img src=x>\n" });
  expect(read({}, aRevision({ files: [file] }))).toMatch(/a U\+202E yp.sh .*&lt;img src=x&gt;/);
});

test("a diff that a share leaves out is not taken for an empty one", () => {
  expect(read({}, aRevision({ files: [aFilePatch({ diff: "" })] }))).toContain(
    "left this text out",
  );
});

test("a turn that is under way is found by its step", () => {
  const steps = ["work-K1-1", "review-R1-B", "work-K1-2", "review-R10-B", "work-K2-1"];
  const turns = steps.map((step, at) => aTurn({ id: `T${at + 1}`, step }));
  const revision = aRevision({ turn_id: "T1" });
  const run = { ...aRun({ turns }), change: aChange({ revisions: [revision] }) };
  expect(turnsOn(run, revision)).toEqual(turns.slice(0, 2));
  expect(tasksOf(run.change).flatMap((task) => openWork(run, task))).toEqual([turns[2]]);
});
