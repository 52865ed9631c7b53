import type { Change, FilePatch, Review, Revision } from "../api/types";

export function aFilePatch(fields: Partial<FilePatch> = {}): FilePatch {
  return {
    path: "a.py",
    status: "changed",
    old_mode: "100644",
    new_mode: "100644",
    binary: false,
    added_lines: 1,
    removed_lines: 1,
    diff: "diff --git a/a.py b/a.py\n@@ -1 +1 @@\n-old\n+new\n",
    ...fields,
  };
}

export function aRevision(fields: Partial<Revision> = {}): Revision {
  const risk: Revision["risk"] = { level: "low", reasons: [] };
  return {
    id: "R1",
    task_id: "K1",
    sha256: "abc",
    turn_id: null,
    files: [aFilePatch()],
    risk,
    faults: [],
    ...fields,
  };
}

export function aReview(fields: Partial<Review> = {}): Review {
  return {
    revision_id: "R1",
    sha256: "abc",
    seat: "B",
    turn_id: "T2",
    verdict: "approve",
    unread: [],
    findings: [],
    ...fields,
  };
}

/** One task, whose one revision is the final one. */
export function aChange(fields: Partial<Change> = {}): Change {
  const task = {
    id: "K1",
    title: "Edit",
    instructions: "",
    paths: ["a.py"],
    waits_for: [],
    done_when: "",
    implementer: "A",
  };
  return {
    base: "b".repeat(40),
    base_branch: "main",
    base_moved_to: null,
    policy: {
      sha256: null,
      checks: [],
      approvals: { low: 1, medium: 1, high: 2 },
      toolchain: [],
      wrapper: [],
    },
    implementers: ["A"],
    reviewers: ["B"],
    patch_sha256: null,
    plans: [{ sha256: "def", turn_id: null, summary: "", tasks: [task] }],
    locks: [],
    revisions: [aRevision()],
    checks: [],
    reviews: [],
    commit: null,
    progress: { tasks: [], revisions: [], final_revision_id: "R1" },
    ...fields,
  };
}
