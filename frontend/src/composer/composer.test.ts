import { expect, test } from "vitest";
import readerLimits from "../../../server/roundtable/extraction/limits.py?raw";
import contract from "../../../shared_schemas/roundtable_schemas/limits.py?raw";
import type { ModelList } from "../api/types";
import { parseList } from "../lib/storage";
import { huesOf } from "../seats/hues";
import { aModel } from "../testing/builders";
import { countHits, estimateUsd, trimToFit } from "./estimate";
import * as limits from "./limits";
import { castFor, idsOf, type Seat, seatingOf } from "./seating";

const LIST: ModelList = {
  status: "ready",
  models: ["a", "b", "c"].map((id) => aModel(id)),
  default_seats: ["a", "b"],
  organizers: ["a"],
  checker: null,
  search: false,
  downloads: [],
  problems: [],
};

const role = (id: string) => ({ id, name: id.toUpperCase(), card: "" });
const REVIEW = {
  id: "t",
  name: "T",
  description: "",
  roles: ["x", "y", "x", "y"],
  rounds: 2,
  focus: "",
};
const ROSTER = { roles: [role("x"), role("y")], templates: [REVIEW] };
const spell = (council: Seat[]) => council.map(({ id, role }) => id + (role?.name ?? "")).join("");

test.each([
  ["nothing stored", null, [], "ab", []],
  ["a model seated twice", '["c","c","a"]', ["x", null, "y"], "cXcaY", []],
  ["a retired model", '["c","old","a"]', [null, "x", "y"], "caY", ["the model “old”"]],
  ["too few left after a retirement", '["c","old"]', ["x", "y"], "aXbY", ["the model “old”"]],
  ["a retired role", '["a","b","c"]', ["old", "y", "old"], "abYc", ["the role “old”"]],
  ["a council in the making", '["c"]', [], "c", []],
  ["too many seats", '["a","a","a","a","a","a"]', [], "aaaaa", []],
  ["damaged storage", "{", [7, {}], "ab", []],
])("the council with %s", (_, stored, roles, expected, gone) => {
  const seating = seatingOf({ models: parseList(stored), roles, template: null }, LIST, ROSTER);
  expect([spell(seating.council), seating.gone]).toEqual([expected, gone]);
});

test("a role or template is dropped only once the roster is known to lack it", () => {
  const named = { models: ["a", "b"], roles: ["old", null], template: "older" };
  expect(idsOf(seatingOf(named, LIST, undefined))).toEqual(named);
  const known = seatingOf(named, LIST, ROSTER);
  expect(idsOf(known)).toEqual({ ...named, roles: [null, null], template: null });
  expect(known.gone).toEqual(["the role “old”", "the template “older”"]);
});

test.each([
  ["ca", "cXaYbXaY"],
  ["", "aXbYaXbY"],
  ["ccccc", "cXcYcXcYc"],
])("a template of four roles makes the seats “%s” into %s", (ids, expected) => {
  const council = [...ids].map((id) => ({ ...aModel(id), role: role("z") }));
  expect(spell(castFor(REVIEW, council, LIST, ROSTER))).toBe(expected);
});

test("the estimate counts every call, and the transcript that each one reads", () => {
  const model = aModel("m", { prompt_usd_per_1m: 1, completion_usd_per_1m: 10 });
  const plan = {
    council: [model, model],
    organizer: model,
    checked: false,
    rounds: 1,
    tokens: 100,
  };
  const promptTokens = 2 * 500 + 2 * 1500 + 2500;
  expect(countHits(plan)).toBe(5);
  expect(estimateUsd(plan)).toBeCloseTo((promptTokens + 5 * 500 * 10) / 1e6, 9);
  expect(estimateUsd({ ...plan, organizer: aModel("unpriced") })).toBeNull();
});

test("the support check is one more hit, at the checker's own price", () => {
  const free = aModel("free", { prompt_usd_per_1m: 0, completion_usd_per_1m: 0 });
  const checker = aModel("c", { prompt_usd_per_1m: 1, completion_usd_per_1m: 10 });
  const plan = { council: [free, free], organizer: free, checked: true, rounds: 1, tokens: 100 };
  expect(countHits(plan)).toBe(6);
  expect(estimateUsd({ ...plan, checker })).toBeCloseTo((2400 + 500 * 10) / 1e6, 9);
  expect(estimateUsd({ ...plan, checker, tokens: 77_000 })).toBe(estimateUsd({ ...plan, checker }));
  expect(estimateUsd(plan)).toBeNull();
  expect(trimToFit(plan, 5)).toBeUndefined();
});

test.each([
  [13, "abc", 3],
  [12, "abc", 2],
  [7, "abc", 1],
  [6, "ab", 1],
  [5, "ab", 1],
  [4, undefined, undefined],
])("%i hits trim three seats and three rounds to %s and %s", (hits, seats, rounds) => {
  const trimmed = trimToFit({ council: LIST.models, rounds: 3, checked: false }, hits);
  expect([trimmed?.council.map(({ id }) => id).join(""), trimmed?.rounds]).toEqual([seats, rounds]);
});

test("a model keeps its colour however the seats are shuffled, and twins differ", () => {
  expect(huesOf(["b", "a", "c"])).toEqual([1, 0, 2]);
  expect(huesOf(["c", "b", "a"])).toEqual([2, 1, 0]);
  expect(huesOf(["b", "a", "b"])).toEqual([1, 0, 2]);
});

const { MAX_FILE_MB, ...contracted } = limits;

test("MAX_FILE_MB is the file reader's limit", () => {
  expect(readerLimits.split(/\r?\n/)).toContain(`MAX_FILE_BYTES = ${MAX_FILE_MB} * MB`);
});

test.each(Object.entries(contracted))("%s is the server's limit", (name, value) => {
  expect(contract.replace(/(?<=\d)_/g, "").split(/\r?\n/)).toContain(`${name} = ${value}`);
});
