import { expect, test } from "vitest";
import { locate, pictureAt } from "./locate";

/** Each text has the words more than once, and the cited ones between « and ». */
test.each([
  ["page 10", "Net 30", "[Page 1]\nNet 30\n\n[Page 10]\n[Warning: A scan.]\n🎉 «Net 30»"],
  ["slide 2", "Hire", "[Slide 1]\nHire\n\\[Slide 2]\nHire\n\n[Slide 2]\n«Hire»"],
  ["cell 4", "x = 1", "[Cell 3]\nx = 1\n[Cell 4]\n«x = 1»"],
  ["line 3", "lost", "lost\n\n«lost»"],
  ["Terms", "Net 30", "# Offer\nNet 30\n## Terms\n«Net 30»"],
  ["Terms", "Net 30", "Net 30\n**Terms:**\n«Net 30»"],
  ["page 2", "Not\ncovered:\n- VAT", "[Page 1]\n- VAT\n[Page 2]\nNot\ncovered:\n- Tax\n«- VAT»"],
  [
    "attachment 2 (b (1), page 1.pdf), page 1",
    "95",
    "[Attachment 1: a.pdf]\n[Page 1]\n95\n[Attachment 2: b (1), page 1.pdf]\n[Page 1]\n«95»",
  ],
  ["attachment 1 (a.doc), Terms", "95", "# Terms\n95\n[Attachment 1: a.doc]\n95\n# Terms\n«95»"],
  ["attachment 1 (a.csv), row 2", "95", "95\n[Attachment 1: a.csv]\nCost\n«95»"],
  ["sheet 2 (B)", "Hidden", "[Sheet 1: A]\nHidden\n[Sheet 2: B]\n«Hidden»"],
  [
    "sheet 2 (B), row 1",
    "[Row 1] Budget",
    "[Sheet 1: A]\n[Row 1] Budget\n[Sheet 2: B]\n«[Row 1] Budget»",
  ],
  ["", "Net 30", "«Net 30» Net 30"],
])("a passage at “%s” is found there", (locator, text, marked) => {
  expect(locate(marked.replace(/[«»]/g, ""), { locator, text, cells: [] })).toEqual({
    start: marked.indexOf("«"),
    end: marked.indexOf("»") - 1,
  });
});

test("a row is found in its own sheet, without its header", () => {
  const table = "| Row | Cost |\n| --- | --- |\n| 7 | 95 |";
  const text = `[Sheet 1: Old]\n${table}\n\n[Sheet 2: New]\n${table}`;
  const found = locate(text, {
    locator: "sheet 2 (New), row 7",
    text: "| Row | Cost |\n| 7 | 95 |",
    cells: [["Cost", "95"]],
  });
  expect(found).toEqual({ start: text.lastIndexOf("| 7"), end: text.length });
});

test("words that are not in the file are not found", () => {
  expect(locate("[Page 1]\nNet 30", { locator: "page 1", text: "Net 90", cells: [] })).toBe(
    undefined,
  );
});

test("a picture belongs to its own page only", () => {
  const pictures = ["page 1", "attachment 1 (a.pdf), page 12"];
  const locators = ["page 1", "page 12", "attachment 1 (a.pdf), page 12", ""];
  expect(locators.map((locator) => pictureAt(pictures, locator))).toEqual([0, -1, 1, -1]);
});
