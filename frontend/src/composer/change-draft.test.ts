import { expect, test } from "vitest";
import { changeFields } from "./change-draft";
import { MAX_PATCH_BYTES } from "./limits";
import { readPatch } from "./patch-file";

test("a seat is left to review, and nobody implements a patch that is brought in", () => {
  const draft = { implementers: 3, rounds: 3 };
  expect(changeFields(draft, 5)).toEqual({ implementers: 3 });
  expect(changeFields(draft, 2)).toEqual({ implementers: 1 });
  expect(changeFields({ ...draft, patch: { name: "a", text: "+b" } }, 5)).toEqual({ patch: "+b" });
});

test("a patch keeps its line ends", async () => {
  expect(await readPatch(new File(["+é\r\n"], "a"))).toEqual({ name: "a", text: "+é\r\n" });
});

test.each([
  [/is empty/, " \n"],
  [/is not UTF-8 text/, new Uint8Array([0xff, 0xfe, 0x64, 0])],
  [/1,000,001 bytes, and the limit is 1,000,000/, "x".repeat(MAX_PATCH_BYTES + 1)],
])("a file is refused with %s", async (message, content) => {
  await expect(readPatch(new File([content], "fix.patch"))).rejects.toThrow(message);
});
