import { expect, test } from "vitest";
import { changedAnswer, lanesOf, type TallySeat } from "./tally";

const seat = (label: string, first: string | null, last: string | null): TallySeat => ({
  seat: label,
  first,
  last,
  passage_ids: [],
  moved_by: [],
});
const seats = [seat("A", "build", "buy"), seat("C", "buy", "buy"), seat("D", null, "buy")];

test("the answer that most seats end on comes first, and what is not known comes last", () => {
  const lanes = lanesOf({ answers: ["build", "buy"], seats, line: "" });
  const labels = (some: typeof seats) => some.map((each) => each.seat).join("");
  expect(lanes.map(({ answer, first, last }) => [answer, labels(first), labels(last)])).toEqual([
    ["buy", "C", "ACD"],
    ["build", "A", ""],
    [null, "D", ""],
  ]);
});

test("a seat that saw the proposal first is in no lane at first, not even the unknown one", () => {
  const led = [seat("A", "buy", "buy"), seat("B", null, "buy")];
  expect(lanesOf({ answers: ["buy"], seats: led, line: "" }, "A")).toEqual([
    { answer: "buy", first: led.slice(0, 1), last: led },
  ]);
});

test("a seat whose first answer is not known has not changed it", () => {
  expect(seats.map(changedAnswer)).toEqual([true, false, false]);
});
