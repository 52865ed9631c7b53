import { expect, test } from "vitest";
import type { Attachment } from "../api/types";
import { traysAsJson, traysFromJson } from "./stored-trays";

const file = new File(["Some text"], "notes.txt");
const attachment = { id: "stored", name: file.name, pictures: ["page 1"] } as Attachment;
const uploading = { key: "one", name: file.name, file, sent: 0.5 };
const trays = (upload: object) => ({
  chat: { uploads: [{ ...uploading, ...upload }], leftOut: [] },
});

test("an upload goes on in its own tab, and holds the question back in any other", () => {
  const json = traysAsJson(trays({}));
  expect(traysFromJson(json, trays({})).chat?.uploads).toEqual([uploading]);
  expect(traysFromJson(json, {}).chat?.uploads).toMatchObject([{ failure: { retryable: false } }]);
});

test("another tab takes up the file once it is attached", () => {
  const elsewhere = traysFromJson(traysAsJson(trays({})), {});
  const { chat } = traysFromJson(traysAsJson(trays({ attachment })), elsewhere);
  expect(chat?.uploads).toEqual([{ key: "one", name: file.name, attachment }]);
});

test("a file that an earlier version stored has no pictures", () => {
  const { chat } = traysFromJson(traysAsJson(trays({ attachment: { id: "old" } })), {});
  expect(chat?.uploads[0]?.attachment?.pictures).toEqual([]);
});

test.each(["{", "[null, 7]", '[{"id":"chat","uploads":[null]}]'])("%s holds no tray", (json) => {
  expect(traysFromJson(json, {})).toEqual({});
});

test("a project's upload holds the question back in another tab, until it is done", () => {
  const project = { key: "one", name: "shop", sent: 0.5 };
  const own = { chat: { uploads: [], leftOut: [], project } };
  expect(traysFromJson(traysAsJson(own), own).chat?.project).toBe(project);
  const elsewhere = traysFromJson(traysAsJson(own), {});
  expect(elsewhere.chat?.project?.failure).toMatchObject({ retryable: false });
  const done = traysAsJson({ chat: { ...own.chat, project: { ...project, done: true } } });
  expect(traysFromJson(done, elsewhere).chat?.project).toEqual({
    key: "one",
    name: "shop",
    done: true,
  });
});
