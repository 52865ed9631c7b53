import { expect, test } from "vitest";
import { aModel } from "../testing/builders";
import { findModels, MAX_SHOWN_MODELS } from "./model-matches";

const listed = (index: number) => aModel(`listed-${index}`, { curated: false });
const MODELS = [
  ...Array.from({ length: 5000 }, (_, index) => listed(index)),
  aModel("sonnet", { vendor: "West", images: true, curated: true }),
  aModel("thinker", { vendor: "East", reasoning: true, tools: false, curated: true }),
];

const idsFor = (query: string) =>
  findModels(MODELS, query).groups.flatMap(({ items }) => items.map(({ id }) => id));

test("curated models come first, by vendor, and the rest are cut off and counted", () => {
  const { groups, hidden } = findModels(MODELS, " ");
  expect(groups.map(({ value, items }) => [value, items.length])).toEqual([
    ["East", 1],
    ["West", 1],
    ["More from your providers", MAX_SHOWN_MODELS - 2],
  ]);
  expect(hidden).toBe(MODELS.length - MAX_SHOWN_MODELS);
});

test.each([
  ["LISTED 4999", ["listed-4999"]],
  ["images", ["sonnet"]],
  ["reasoning east", ["thinker"]],
  ["search east", []],
  ["son", ["sonnet"]],
  [".*", []],
])("“%s” finds %j", (query, ids) => {
  expect(idsFor(query)).toEqual(ids);
});
