import { expect, test } from "vitest";
import { blocksIn, cellsOf, tablesOf } from "./tables";

const TEXT = "Title\n| A | B |\n| --- | --- |\n| 1 |  |\n|  | 2 |\nAfter\n| no table |";

function shown(start: number, end: number) {
  return blocksIn({ start, end }, tablesOf(TEXT)).map((block) =>
    "rows" in block
      ? [block.header, ...block.rows.map((row) => cellsOf(TEXT.slice(row.start, row.end)))].join(
          ";",
        )
      : TEXT.slice(block.start, block.end),
  );
}

test("a table keeps its blank cells, and the text around it stays as it is", () => {
  expect(shown(0, TEXT.length)).toEqual(["Title\n", "A,B;1,;,2", "After\n| no table |"]);
});

test("a table that goes on in the next part has its header again, and each row once", () => {
  const cut = TEXT.indexOf("2 |");
  expect(shown(0, cut)).toEqual(["Title\n", "A,B;1,;,2"]);
  expect(shown(cut, TEXT.length)[0]).toBe("A,B");
  expect(shown(TEXT.indexOf("|  | 2"), TEXT.length)[0]).toBe("A,B;,2");
});

test("a cell may hold a bar and a line break", () => {
  expect(cellsOf("| a \\| b | 30<br>5 |")).toEqual(["a | b", "30\n5"]);
});
