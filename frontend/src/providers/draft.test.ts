import { expect, test } from "vitest";
import type { Provider, ProviderKind } from "../api/types";
import { BLANK, type Draft, draftOf, newNameOf, requestOf } from "./draft";

const HOSTED: ProviderKind = {
  id: "openai",
  name: "OpenAI",
  base_url: "https://one.example/v1",
  needs_key: true,
  needs_models: false,
};
const AZURE = { ...HOSTED, id: "azure", base_url: null, needs_models: true };
const STORED: Provider = {
  name: "openai",
  kind: "openai",
  base_url: "https://one.example/v1",
  has_key: true,
  read_only: false,
  set_in: null,
  models: [],
  offered: 2,
  problem: null,
};
const at = (field: string) => expect.objectContaining({ field });
const edited = (changes: Partial<Draft>) =>
  requestOf({ ...draftOf(STORED), ...changes }, HOSTED, STORED);

test("a stored key is left out of a request only while the address stays", () => {
  for (const base_url of ["", " https://one.example/v1/ "]) {
    expect(edited({ base_url }).key).toBeNull();
  }
  const base_url = "https://two.example/v1";
  expect(() => edited({ base_url })).toThrow(at("key"));
  expect(edited({ base_url, key: " new " }).key).toBe("new");
  expect(edited({ base_url, keyless: true }).key).toBe("");
});

test("Azure needs an address, a key and deployments", () => {
  const draft = { ...BLANK, base_url: "https://one.example", key: "k", models: "a, b c," };
  expect(requestOf(draft, AZURE).models).toEqual(["a", "b", "c"]);
  for (const field of ["base_url", "key", "models"]) {
    expect(() => requestOf({ ...draft, [field]: " " }, AZURE)).toThrow(at(field));
  }
});

test("a new provider never takes another's name", () => {
  const draft = { ...BLANK, kind: "openai" };
  expect(newNameOf(draft, ["openai", "openai-2"])).toBe("openai-3");
  for (const name of ["openai", "..", "a/b", "a b", "x".repeat(41)]) {
    expect(() => newNameOf({ ...draft, name }, ["openai"])).toThrow(at("name"));
  }
});
