import { expect, test } from "vitest";
import type { Brief, Standing } from "../api/types";
import { aBrief, aClaim, aTurn } from "../testing/builders";
import { changesOf } from "./changes";

// Every seat says in every round that something moved it.
const turns = [..."ABCABCABC"].map((seat, at) =>
  aTurn({
    id: `T${at + 1}`,
    seat,
    round: Math.floor(at / 3),
    status: "completed",
    critique:
      at < 3
        ? null
        : { refrain: false, points: [], position: "", moved_by: [`T1.${at}`], dropped: [] },
  }),
);
const changes = (brief: Brief | null) => Object.fromEntries(changesOf(turns, brief));

function tally(last: string | null, moved_by: string[]) {
  const passage_ids = ["T3.1", "T9.2"];
  return {
    answers: [],
    line: "",
    seats: [{ seat: "C", first: "build", last, passage_ids, moved_by }],
  };
}

function claim(last: Standing["last"]) {
  const standing = [{ seat: "A", first: "for" as const, last, passage_ids: ["T1.1", "T4.1"] }];
  return aClaim(["T1.1"], { standing });
}

test.each<[string, Partial<Brief>, Record<string, string[]>]>([
  ["nobody moved", { tally: tally("build", []), items: [claim("for")] }, {}],
  ["an answer is not known", { tally: tally(null, []), items: [claim("unknown")] }, {}],
  ["a seat says what changed its answer", { tally: tally("buy", ["T1.5"]) }, { T6: ["T1.5"] }],
  ["it does not say", { tally: tally("buy", []) }, { T9: [] }],
  ["a seat gave up a claim", { items: [claim("withdrew")] }, { T4: [] }],
  ["a seat gave up a correction", { corrections: [claim("withdrew")] }, { T4: [] }],
])("the changes of mind when %s", (_, fields, expected) => {
  expect(changes(aBrief(fields))).toEqual(expected);
});

test("a seat's own word counts beside an older brief, and not where there is none", () => {
  expect(Object.keys(changes(aBrief({ rules: 1 })))).toHaveLength(6);
  expect(changes(null)).toEqual({});
});
