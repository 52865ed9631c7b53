import { describe, expect, test } from "vitest";
import type { Point, Turn } from "../api/types";
import { aBrief, aClaim, aPassage, aStage, aTurn } from "../testing/builders";
import { aroundClaim, aroundTurn, graphOf } from "./graph";
import { layOut } from "./layout";
import { openingSentence } from "./plain-text";

const SEATS = ["A", "B", "C", "D", "E"];
const STAGES = [0, 1, 2, 3, 4, 5, null].map((round) => aStage(round));

function answer(id: string, seat: string, text = "I agree with T1.1. Really."): Turn {
  return aTurn({ id, seat, text, status: "completed" });
}

function critique(
  [id, seat, round]: [string, string, number],
  said: [Point["stance"], string][],
  moved_by: string[] = [],
): Turn {
  const points = said.map(([stance, target], at) => ({
    stance,
    target,
    text: "Because.",
    passage_id: `${id}.${at + 1}`,
  }));
  return aTurn({
    id,
    seat,
    round,
    status: "completed",
    passages: [...points, "position"].map((_, at) => aPassage(`${id}.${at + 1}`)),
    critique: { refrain: false, points, position: "Use **both**.", moved_by, dropped: [] },
  });
}

const graph = graphOf(
  [
    answer("T1", "A"),
    answer("T2", "B"),
    critique(
      ["T3", "A", 1],
      [
        ["challenge", "T2.1"],
        ["challenge", "T2.2"],
        ["agree", "T2.3"],
      ],
    ),
    critique(["T4", "B", 1], [["extend", "T1.1"]], ["T1.2"]),
    { ...critique(["T5", "A", 2], [["agree", "T4.1"]], ["T4.1"]), status: "stopped" },
  ],
  SEATS,
  STAGES,
  aBrief({ rules: 1 }),
);
const ids = (links: { id: string }[]) => links.map(({ id }) => id);

test("links come from completed critiques alone, one for each kind and pair of turns", () => {
  expect(ids(graph.links)).toEqual([
    "T3 challenge T2",
    "T3 agree T2",
    "T4 extend T1",
    "T4 moved T1",
  ]);
  expect(graph.nodes.map(({ gist, movedBy }) => [gist, ...movedBy])).toEqual([
    ["I agree with T1.1."],
    ["I agree with T1.1."],
    ["Use both."],
    ["Use both.", "T1.2"],
    [""],
  ]);
});

test.each([
  ["T2.2", ["T3 challenge T2"], ["T2", "T3"]],
  ["T3.3", ["T3 agree T2"], ["T2", "T3"]],
  ["T4.2", ["T4 moved T1"], ["T1", "T4"]],
  ["T2.9", [], ["T2"]],
])("a claim that cites %s brings out the links of that very passage", (cited, links, turns) => {
  const emphasis = aroundClaim(graph, aClaim([cited]));
  expect(ids(emphasis.links)).toEqual(links);
  expect([...emphasis.turnIds].sort()).toEqual(turns);
});

test("a turn brings out the links that reach it", () => {
  expect(ids(aroundTurn(graph, "T1").links)).toEqual(["T4 extend T1", "T4 moved T1"]);
});

test.each([
  ["# Verdict\n\n**Yes**, it costs $4.50 a day. Then more.", "Yes, it costs $4.50 a day."],
  ["```sql\nSELECT 1;\n```\n\n1. Use `List<T>` here. Or not.", "Use List<T> here."],
  ["用数据库。然后测量。", "用数据库。"],
  ["| a | b |\n|---|---|\n| c | d |", "a b c d"],
  ["", ""],
])("the opening sentence of %j", (text, sentence) => {
  expect(openingSentence(text)).toBe(sentence);
});

describe.each([325, 726])("five seats and five rounds in %i px", (width) => {
  const turns = Array.from({ length: 30 }, (_, at) => {
    const [id, seat, round] = [`T${at + 1}`, SEATS[at % 5] ?? "", Math.floor(at / 5)];
    const said = [1, 2, 3, 4, 5].map((n): [Point["stance"], string] => ["agree", `T${n}.1`]);
    return round ? critique([id, seat, round], said) : answer(id, seat);
  });
  const { routes, boxAt } = layOut(graphOf(turns, SEATS, STAGES, null), 5, width);

  test("links join at the earlier turn, and stay on the edges of both", () => {
    expect(new Set(routes.map(({ end }) => end.x)).size).toBe(5);
    for (const { link, start, end } of routes) {
      const [from, to] = [boxAt(link.from.column, link.from.row), boxAt(link.to.column, 0)];
      expect([start.y, end.y]).toEqual([from.top, to.top + to.height]);
      expect(Math.abs(start.x - from.left - from.width / 2)).toBeLessThan(from.width / 2);
      expect(Math.abs(end.x - to.left - to.width / 2)).toBeLessThan(to.width / 2);
    }
  });

  test("a link that skips a round passes between the columns", () => {
    const skipping = routes.filter(({ link }) => link.from.row > 1);
    expect(skipping).toHaveLength(100);
    for (const { path } of skipping) {
      // Where its first curve ends, it runs straight down.
      const lane = Number(/C(?:\S+ ){4}(\S+) \S+ V/.exec(path)?.[1]);
      const boxes = SEATS.map((_, column) => boxAt(column, 1));
      expect(boxes.filter((box) => lane >= box.left && lane <= box.left + box.width)).toEqual([]);
      expect(lane).toBeLessThan(width);
    }
  });
});
