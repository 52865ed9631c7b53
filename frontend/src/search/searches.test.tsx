import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";
import type { Search } from "../api/types";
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
  [{ tool: "newer", status: "searching" }, "Using newer for q"],
])("%j reads %j", (search, words) => {
  const html = renderToStaticMarkup(<Searches turn={aTurn({ searches: [aSearch(search)] })} />);
  expect(html.replace(/(?:<[^>]*>|\s)+/g, " ").trim()).toBe(words);
});
