import { expect, test } from "vitest";
import { aFilePatch } from "../testing/changes";
import { describeMode, openAtFirst, pagesOf, rowsOf } from "./diff";
import { hasHidden, spellOut, splitAtHidden } from "./hidden-characters";

const HEADER = "diff --git a/a b/a\nindex 1..2 100644\n--- a/a\n+++ b/a\n";

const spell = (diff: string) =>
  rowsOf(diff).map((row) => `${row.kind} ${row.old ?? ""}:${row.new ?? ""} ${row.text}`);

test("lines are numbered from each hunk, also those that look like a header", () => {
  const hunks =
    "@@ -4,3 +4,3 @@ def f\n \n--- a/x\n+++ b/x\n @@ -1 +1 @@\n@@ -20 +21 @@\n-a\n+b\r\n";
  expect(spell(`${HEADER}${hunks}\\ No newline at end of file\n`)).toEqual([
    "note : @@ -4,3 +4,3 @@ def f",
    "same 4:4 ",
    "removed 5: -- a/x",
    "added :5 ++ b/x",
    "same 6:6 @@ -1 +1 @@",
    "note : @@ -20 +21 @@",
    "removed 20: a",
    "added :21 b\r",
    "note : \\ No newline at end of file",
  ]);
});

test("a file that becomes a link shows both of its diffs, and neither header", () => {
  const diff = `${HEADER}@@ -1 +0,0 @@\n-text\n${HEADER}@@ -0,0 +1 @@\n+/etc\n`;
  expect(spell(diff).filter((row) => !row.startsWith("note : @@"))).toEqual([
    "removed 1: text",
    "added :1 /etc",
  ]);
});

test("a binary has no rows", () => {
  expect(rowsOf("diff --git a/a b/a\nGIT binary patch\nliteral 4\nLcmZQzU|;|M00aO5\n\n")).toEqual(
    [],
  );
});

test.each([
  ["one line", `+x${"😀\u2028".repeat(100_000)}\n`],
  ["short lines", "+x\n".repeat(50_000)],
])("a large diff of %s comes in small pages, with nothing lost", (_, body) => {
  const pages = pagesOf(rowsOf(`${HEADER}@@ -0,0 +1 @@\n${body}`));
  const texts = pages.map((page) => page.map(({ text }) => text).join(""));
  expect(Math.max(...pages.map((page) => page.length))).toBeLessThanOrEqual(500);
  expect(Math.max(...texts.map((text) => text.length))).toBeLessThanOrEqual(30_000);
  expect(texts.filter((text) => /\p{Surrogate}/u.test(text))).toEqual([]);
  expect(texts.join("")).toBe(`@@ -0,0 +1 @@${body.replace(/[+\n]/g, "")}`);
});

test("of many files, only the first start open", () => {
  const diff = "+x\n".repeat(99);
  const files = Array.from({ length: 300 }, (_, at) => aFilePatch({ path: `${at}`, diff }));
  expect([...openAtFirst(files)].join(" ")).toBe("0 1 2 3 4 5 6 7 8 9");
});

test.each([
  ["100644", "100644", undefined],
  [null, "100644", undefined],
  ["100644", "100755", "from file to executable"],
  [null, "120000", "link"],
  ["100755", null, "executable"],
])("the modes %s and %s read as %s", (old_mode, new_mode, words) => {
  expect(describeMode(aFilePatch({ old_mode, new_mode }))).toBe(words);
});

test.each([
  ["\u202e\u2066", "U+202E U+2066"],
  ["\u200b", "U+200B"],
  ["\u00a0", "U+00A0"],
  ["\u3164", "U+3164"],
  ["\u{e0041}", "U+E0041"],
  ["\x1b", "U+001B"],
  ["\r", "CR"],
])("%j is spelled out as %s", (hidden, spelled) => {
  expect(splitAtHidden(`a${hidden}b`)).toEqual(["a", hidden, "b"]);
  expect([spellOut(hidden), hasHidden(`a${hidden}b`)]).toEqual([spelled, true]);
});

test("other scripts, tabs and Windows' line ends raise no warning", () => {
  expect(hasHidden("\tשלום 世界 é 😀\r\n")).toBe(false);
});
