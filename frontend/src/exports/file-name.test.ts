import { expect, test } from "vitest";
import { fileNameIn } from "./file-name";

test.each([
  [`attachment; filename="chat.md"; filename*=UTF-8''%E9%98%9F%E5%88%97%3B%20a.md`, "队列; a.md"],
  [`attachment; filename*=utf-8''caf%C3%A9.pdf; filename="cafe.pdf"`, "café.pdf"],
  ['attachment; filename="a; b.txt"', "a; b.txt"],
  [null, undefined],
])("%s names %s", (header, name) => {
  expect(fileNameIn(header)).toBe(name);
});
