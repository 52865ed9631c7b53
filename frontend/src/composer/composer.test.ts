import { expect, test } from "vitest";
import readerLimits from "../../../server/roundtable/extraction/limits.py?raw";
import contract from "../../../shared_schemas/roundtable_schemas/limits.py?raw";
import type { ModelList } from "../api/types";
import { parseList } from "../lib/storage";
import { huesOf } from "../seats/hues";
import { aModel } from "../testing/builders";
import { parseUsd, spellUsd } from "./cap";
import * as limits from "./limits";
import { castFor, idsOf, type Seat, seatingOf } from "./seating";

const LIST: ModelList = {
  status: "ready",
  models: ["a", "b", "c"].map((id) => aModel(id)),
  default_seats: ["a", "b"],
  organizers: ["a"],
  checker: null,
  search: false,
  can_set_up: false,
  awaits_download: false,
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
  protocol: "debate",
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

test.each([
  [0.5, ["0.5", ".50", " $0.50 ", "0,50", "0,500", "50¢", "50 cents", "US$ 0.50", "0.50$"]],
  [2, ["2", "2.", "$2", "2 USD", "2 dollars"]],
  [1200.5, ["1,200.50", "1200,5", spellUsd(1200.5)]],
  [0.0025, [spellUsd(0.0025)]],
  [null, ["", "0", "-1", "€2", "1.2.3", "1,2,3", "1e3", "5k", "two", "10,001", "."]],
])("a cap of %s can be typed as %j", (usd, texts) => {
  expect(texts.map(parseUsd)).toEqual(texts.map(() => usd));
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
