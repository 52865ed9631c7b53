import { expect, test } from "vitest";
import { unsentAnswers } from "./unsent-answers";

test.each([
  ["is being written", '[["Load?","85 "]]', [], ["85 "]],
  ["arrived, though no reply did", '[["Load?","85 "]]', ["85"], []],
  ["another tab answered otherwise", '[["Load?","85"]]', ["90"], ["85"]],
  ["is damaged", '[["Load?"],7]', [], []],
])("what is unsent of an answer that %s", (_, stored, texts, expected) => {
  const arrived = texts.map((text) => ({ question: "Load?", text }));
  expect([...unsentAnswers(stored, arrived).values()]).toEqual(expected);
});
