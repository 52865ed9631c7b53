import { expect, test } from "vitest";
import { formatOf } from "./formats";

test.each([
  ["text", "pptx", "PPTX", "slide"],
  ["text", "msg", "Email", "page"],
  ["image", "heic", "HEIC", "page"],
  ["pdf", null, "PDF", "page"],
  ["text", null, "Text", "page"],
] as const)("a file of kind %s and format %s is named %s", (kind, format, name, page) => {
  expect(formatOf({ kind, format })).toMatchObject({ name, page });
});
