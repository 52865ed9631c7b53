import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";
import type { Brief, BriefItem, Run, Snapshot } from "../api/types";
import { RecordContext, useRecordOf } from "../citations/record";
import { RunCiting } from "../sources/citing";
import { aBrief, aClaim, aRun, aSource } from "../testing/builders";
import { briefAsMarkdown } from "./brief-as-markdown";
import { BriefView } from "./brief-view";

const sources = [aSource("S1", [2, 3], { kind: "code", path: "src/a.py" })];
const project = { name: "shop" } as Snapshot;

function finding(text: string, fields: Partial<BriefItem>): BriefItem {
  const locations = [{ source_id: "S1", path: "src/a.py", start: 2, end: 3, removed: false }];
  return aClaim([], { text, evidence: ["S1.2", "S1.3"], locations, ...fields });
}

function Page({ run, brief }: { run: Run; brief: Brief }) {
  return (
    <RecordContext value={useRecordOf(run, [])}>
      <RunCiting run={run}>
        <BriefView brief={brief} objections={[]} />
      </RunCiting>
    </RecordContext>
  );
}

function read(brief: Brief, fields: Partial<Run> = { project }): string {
  const html = renderToStaticMarkup(
    <Page run={aRun({ sources, brief, ...fields })} brief={brief} />,
  );
  return html.replace(/(?:<[^>]*>|\s)+/g, " ").trim();
}

const brief = aBrief({
  items: [
    finding("Slow.", { section: "answer", severity: "minor" }),
    finding("Racy.", { section: "disagreement", severity: "major" }),
    finding("Tidy.", { section: "agreement" }),
  ],
  corrections: [finding("Open.", { section: "risk", severity: "blocking" })],
});

test("findings come first, from the gravest, and stand in no other section", () => {
  expect(read(brief)).toBe(
    "Findings Blocking Correction src/a.py:2-3 Open. Map Major Disputed src/a.py:2-3 Racy. Map " +
      "Minor src/a.py:2-3 Slow. Map Agreements Tidy. Rests on src/a.py:2-3 Map",
  );
});

test("only a brief on a project says that it has no finding", () => {
  const none = aBrief({ items: [aClaim([])] });
  expect(read(none)).toContain("No claim in this brief is a finding. That does not show");
  expect(read(none, {})).not.toContain("finding");
});

test("a copy has each severity and place, and quotes a range as one block", () => {
  const copy = briefAsMarkdown(brief, sources, () => "");
  expect(copy).toMatch(
    /^## Findings\n\n- \*\*Blocking\*\* \(Correction, src\/a.py:2-3\): Open. \[S1.2-3\]/,
  );
  expect(copy).toContain("S1.2-3 (src/a.py:2-3):\n>     Words of S1.2.\n>     Words of S1.3.");
});
