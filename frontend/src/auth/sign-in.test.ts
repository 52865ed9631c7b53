import { beforeEach, expect, test } from "vitest";
import { readDraft, writeDraft } from "../composer/choices";
import { forgetStored, readStored, writeStored } from "../lib/storage";
import { expireSession, PRIVATE } from "./session";
import { enter } from "./sign-in";

const NOTE = `${PRIVATE}note:regular`;
const WRITTEN = ["In view", "Out of view", "Note"];
const NOTHING = ["", "", null];

const signIn = (id: string) => enter({ token: `token of ${id}`, user: { id, email: "" } }, "/");
const left = () => [readDraft(undefined), readDraft("chat"), readStored(NOTE)];

function write() {
  writeDraft(undefined, "In view");
  writeDraft("chat", "Out of view");
  writeStored(NOTE, "Note");
}

beforeEach(async () => {
  forgetStored("");
  write();
  await signIn("first");
});

test("a guest's words follow them into their account, and stay when it signs in again", async () => {
  expect(left()).toEqual(WRITTEN);
  await signIn("first");
  expect(left()).toEqual(WRITTEN);
});

test("a refused login takes the user's words with it, and not the next guest's", async () => {
  expireSession();
  expect(left()).toEqual(NOTHING);
  write();
  await signIn("second");
  expect(left()).toEqual(WRITTEN);
});

test("an account that replaces another by a link gets none of its words", async () => {
  await signIn("second");
  expect(left()).toEqual(NOTHING);
});
