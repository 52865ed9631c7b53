import { expect, test } from "vitest";
import { aRun, aSteering } from "../testing/builders";
import { unsentNote } from "./unsent-note";

test.each([
  ["is being written", '[0,"Cost? "]', [], "Cost? "],
  ["arrived, though no reply did", '[0,"Cost? "]', ["Cost?"], ""],
  ["missed its pause", '[0,"Cost?"]', ["Risk?"], "Cost?"],
  ["went with the next pause", '[0,"Cost?"]', ["", "Cost?"], ""],
  ["repeats an earlier one", '[1,"Cost?"]', ["Cost?"], "Cost?"],
  ["is damaged", "[0", [], ""],
])("what is unsent of a note that %s", (_, stored, notes, expected) => {
  const steering = notes.map((note) => aSteering({ note }));
  expect(unsentNote(stored, aRun({ steering }))).toBe(expected);
});
