import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";
import type { Search, Turn } from "../api/types";
import { aResult, aSearch, aTurn } from "../testing/builders";
import Searches from "./searches";

const url = "https://a.example/page";
const page = { tool: "read_page", query: url };
const sum = { tool: "calculate", query: "1+1; 2*3" };

test.each<[Partial<Search>, string]>([
  [{ ...page, status: "searching" }, `Reading ${url}`],
  [{ ...page, sources: [aResult({ url, content: "A long page." })] }, `Read ${url}`],
  [{ ...page, status: "failed", error: "No." }, `Could not read ${url} No.`],
  [{ ...sum, status: "searching" }, "Calculating 1+1; 2*3"],
  [
    { ...sum, local_sources: [aResult({ content: "1+1 = 2\n2*3 = 6" })] },
    "Calculated 1+1 = 2 2*3 = 6",
  ],
  [{ status: "failed", query: "", error: "No." }, "Could not search No."],
  [
    { ...sum, query: "", withheld: true },
    "Used a tool on something that may be private, which is left out here",
  ],
  [{ tool: "search_files" }, "Searched for q · no match"],
  [{ tool: "read_file", local_sources: [aResult({ cut_off: true })] }, "Read q cut"],
  [{ tool: "read_file", query: "", withheld: true }, "Used a tool on private files"],
  [{ tool: "agent", query: "Read a.py" }, "Read a.py"],
  [{ tool: "agent", query: "Write a.py", status: "failed" }, "Failed: Write a.py"],
  [
    { tool: "inline_files", local_sources: [aResult({ path: "a.py" })] },
    "Has no tools, so it was given 1 file inline",
  ],
  [{ tool: "newer", status: "searching" }, "Using newer for q"],
])("%j reads %j", (search, words) => {
  expect(wordsOf({ searches: [aSearch(search)] })).toBe(words);
});

test("a turn that reads much stays short, and still tells of what was cut or failed", () => {
  const read = (query: string, fields: Partial<Search> = {}) =>
    aSearch({ tool: "read_file", query, local_sources: [aResult()], ...fields });
  const searches = [
    ...[..."abcd"].map((path) => read(path)),
    read("e", { local_sources: [aResult({ cut_off: true })] }),
    read("f", { status: "failed" }),
    read("g", { status: "searching" }),
  ];
  const summary = "Read a Read b Read c 4 more uses, 1 cut, 1 failed";
  expect(wordsOf({ searches })).toBe(`${summary} Reading g`);
  expect(wordsOf({ searches, status: "stopped" })).toBe(summary);
});

function wordsOf(turn: Partial<Turn>): string {
  const html = renderToStaticMarkup(<Searches turn={aTurn(turn)} />);
  return html.replace(/(?:<[^>]*>|\s)+/g, " ").trim();
}
