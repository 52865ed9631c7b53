import { expect, test } from "vitest";
import type { BriefItem, Run } from "../api/types";
import { aBrief, aClaim, aRun } from "../testing/builders";
import { briefAsMarkdown } from "./brief-as-markdown";
import { countsOf, describeCheck } from "./standing";

const by = (seats: string) => [...seats].map((seat) => ({ seat, passage_ids: ["T1.1"] }));
const voices = { alone: by("AB"), after_debate: by("C"), challenged: by("D"), changed_mind: [] };
const briefOf = (...items: BriefItem[]) => aBrief({ items, rules: 1 });

test.each<[string, Partial<BriefItem>, string[]]>([
  [
    "a claim",
    { voices },
    [
      "2 of 4 said this before seeing each other",
      "1 backed it only after debate",
      "1 challenged a source",
    ],
  ],
  [
    "a disagreement",
    { voices, section: "disagreement" },
    [
      "2 of 4 took a side before seeing each other",
      "1 weighed in only after debate",
      "1 challenged a side",
    ],
  ],
  [
    "a claim that arose in debate",
    { voices: { alone: [], after_debate: by("AB"), challenged: [], changed_mind: by("A") } },
    [
      "No independent answer is cited",
      "2 backed it only after debate",
      "1 cited here later changed position",
    ],
  ],
  ["a claim stored before there were counts", { voices: null }, []],
])("the counts of %s", (_, fields, expected) => {
  expect(countsOf(aClaim(["T1.1"], fields), 4).map(({ words }) => words)).toEqual(expected);
});

test.each<[Run["status"], string | null, string]>([
  ["completed", null, "No model compared them"],
  ["completed", "Judge", "Judge gave no verdict"],
  ["stopped", "Judge", "stopped before the check finished"],
])("an unchecked brief of a %s run with checker %s says why", (status, checker, why) => {
  const [finding, reach] = describeCheck(aRun({ status, brief: briefOf(aClaim([])) }), checker);
  expect(finding).toBe("These claims are unchecked.");
  expect(reach).toContain(why);
});

test("a copy of the brief keeps its warnings, and what it left out", () => {
  const brief = {
    ...briefOf(
      aClaim(["T1.1"], { text: "One.", support: "supported", support_reason: "Fine." }),
      aClaim(["T1.1"], { text: "Two.", support: "partial", support_reason: "Only half." }),
      aClaim(["T1.1"], { text: "Three.", low_overlap: true }),
    ),
    omitted: [
      { seat: "B", passage_id: "T4.1", target: "T1.1", quote: "Not so." },
      { seat: "C", passage_id: null, target: null, quote: null },
    ],
  };
  const lines = briefAsMarkdown(brief, [], () => "a seat").split("\n");
  expect(lines.filter((line) => line.startsWith("- "))).toEqual([
    "- One. [T1.1]",
    "- Two. [T1.1] (Partly supported. Only half.)",
    "- Three. [T1.1] (Unchecked. Few of its words are in the passages that it cites.)",
    "- Seat B challenges T1.1: Not so. [T4.1]",
    "- Seat C is never cited.",
  ]);
});

test.each([
  ["one", true],
  ["outsider", false],
])("whether the checker %s also had a seat is said", (checker, seated) => {
  const brief = briefOf(aClaim([], { support: "supported" }));
  const [finding, reach] = describeCheck(aRun({ checker, brief }), "Judge");
  expect(finding).toBe("Checked by Judge: 1 supported.");
  expect(reach.includes("also had a seat")).toBe(seated);
});
