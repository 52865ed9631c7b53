import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";
import type { Brief, Misreport, Run, Standing } from "../api/types";
import { RecordContext, useRecordOf } from "../citations/record";
import { RunCiting } from "../sources/citing";
import { aBrief, aClaim, aRun, aSource, aTurn } from "../testing/builders";
import { briefAsMarkdown } from "./brief-as-markdown";
import { BriefView } from "./brief-view";
import { describeMisreports } from "./standing";

const sources = [aSource("S1", [2, 3])];

function Page({ run, brief }: { run: Run; brief: Brief }) {
  return (
    <RecordContext value={useRecordOf(run, [])}>
      <RunCiting run={run}>
        <BriefView brief={brief} objections={run.open_objections} />
      </RunCiting>
    </RecordContext>
  );
}

/** Five seats, of which E failed in round zero. */
function draw(brief: Brief): string {
  const seats = [..."ABCDE"].map((label) => ({ label, model: label, role: null }));
  const turns = seats.map(({ label }, at) =>
    aTurn({ id: `T${at + 1}`, seat: label, status: label === "E" ? "failed" : "completed" }),
  );
  return renderToStaticMarkup(<Page run={aRun({ seats, turns, sources, brief })} brief={brief} />);
}

const headingsIn = (html: string) => [...html.matchAll(/<h4.*?>(.*?)</g)].map(([, each]) => each);

const alone = [..."AB"].map((seat) => ({ seat, passage_ids: [] }));
const voices = { alone, after_debate: [], challenged: [], changed_mind: [] };
const items = (["agreement", "disagreement", "risk", "answer"] as const).map((section) =>
  aClaim(["T1.1"], { section, voices }),
);
const misreport = (seat: string | null, id = "S1.3"): Misreport => ({
  seat,
  passage_id: seat && "T1.4",
  quote: null,
  conflicts_with: [id],
  reason: "It says 23.",
});

test("an older brief keeps its order and its counts, which leave out a seat that failed", () => {
  const html = draw(aBrief({ rules: 1, standing_by: "record", items }));
  expect(headingsIn(html)).toEqual(["Answer", "Agreements", "Disagreements", "Risks"]);
  expect(html).toContain("2 of 4 said this");
  expect(html).not.toMatch(/own knowledge|No model read/);
});

test("a new brief puts conditions, disagreements and corrections first, and has no counts", () => {
  const html = draw(aBrief({ items, corrections: [aClaim(["T1.1"], { evidence: ["S1.2"] })] }));
  expect(headingsIn(html)).toEqual([
    "Answer",
    "Conditions and risks",
    "Open disagreements",
    "Corrections",
    "Agreements",
  ]);
  expect(html).not.toContain("2 of 4");
  expect(html.match(/own knowledge/g)).toHaveLength(4);
  expect(html).toContain("Source S1.2: report.pdf, page 2");
});

test.each([
  ["record", 1],
  ["checker", 0],
] as const)("with standing by the %s, that no model read it is said %i times", (by, times) => {
  const standing: Standing[] = [{ seat: "A", first: "for", last: "unknown", passage_ids: [] }];
  const marked = items.map((item) => ({ ...item, standing }));
  const html = draw(aBrief({ items: marked, standing_by: by }));
  expect(html.split("No model read who stands where")).toHaveLength(times + 1);
});

test.each<[Misreport[], string]>([
  [[misreport("A"), misreport("A")], "Seat A misreported a source"],
  [[misreport("C"), misreport("A", "S2.1")], "Seats A and C misreported 2 sources"],
  [[misreport(null)], "A seat misreported a source"],
  [[misreport("A"), misreport(null)], "At least one seat misreported a source"],
])("misreports are summed up: %#", (misreports, words) => {
  expect(describeMisreports(misreports)).toBe(words);
});

test("a copy has the misreport, the tally, corrections, a row's header and the sources' words", () => {
  const correction = aClaim(["T2.1"], { text: "Fixed.", support: "supported", evidence: ["S1.2"] });
  correction.citations = correction.citations.map((each) => ({ ...each, header: "| Year |" }));
  const brief = aBrief({
    items: [aClaim(["T1.1"], { support: "supported" })],
    corrections: [correction],
    misreports: [misreport("A")],
    tally: { answers: [], seats: [], line: "Alone: 2 buy." },
  });
  expect(briefAsMarkdown(brief, sources, () => "a seat").split("\n\n")).toEqual([
    "**Seat A misreported a source**, as the checker reads it.",
    "- It says 23. [T1.4, S1.3]",
    "## Answer",
    "- So it is. [T1.1] (Rests on the seats' own knowledge)",
    "Alone: 2 buy.",
    "## Corrections",
    "- Fixed. [T2.1, S1.2]",
    "## Sources",
    "T1.1 (a seat):\n> Quote of T1.1.",
    "T2.1 (a seat):\n> | Year |\n> Quote of T2.1.",
    "S1.2 (report.pdf, page 2):\n> Words of S1.2.",
    "S1.3 (report.pdf, page 3):\n> Words of S1.3.",
  ]);
});

test("a copy says who saw what, and has an open objection once though no claim cites it", () => {
  const objections = [{ seat: "B", turn_id: "T2", passage_id: "T2.1", text: "Too dear." }];
  const omitted = [{ seat: "B", passage_id: "T2.1", target: "T1.1", quote: "Too dear." }];
  const caveats = { seen: "Only seat A answered alone.", objections };
  expect(briefAsMarkdown(aBrief({ omitted }), [], () => "", caveats).split("\n\n")).toEqual([
    "Only seat A answered alone.",
    "## Still open",
    "T2.1 (seat B):\n> Too dear.",
    "## Sources",
  ]);
});
