import { beforeEach, expect, test } from "vitest";
import { readDraft, writeDraft } from "../composer/choices";
import { forgetStored, readStored, writeStored } from "../lib/storage";
import { expireSession, PRIVATE } from "./session";
import { enter } from "./sign-in";

const NOTE = `${PRIVATE}note:regular`;

const signIn = (id: string) => enter({ token: `token of ${id}`, user: { id, email: "" } }, "/");
const left = () => [readDraft(undefined), readDraft("chat"), readStored(NOTE)];

beforeEach(async () => {
  forgetStored("");
  writeStored(NOTE, "Note");
  await signIn("first");
  writeDraft(undefined, "In view");
  writeDraft("chat", "Out of view");
});

test("an account gets its words back after its session expired", async () => {
  expireSession();
  await signIn("first");
  expect(left()).toEqual(["In view", "Out of view", "Note"]);
});

test("another account then gets only the draft that it had in view as a guest", async () => {
  expireSession();
  await signIn("second");
  expect(left()).toEqual(["In view", "", null]);
});

test("an account that replaces another by a link gets none of its words", async () => {
  await signIn("second");
  expect(left()).toEqual(["", "", null]);
});
