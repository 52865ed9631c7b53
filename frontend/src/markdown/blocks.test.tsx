import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";
import { settle } from "./blocks";
import { render } from "./render";

function stream(text: string, step: number): string[] {
  let settled: readonly string[] = [];
  for (let length = step; length < text.length + step; length += step) {
    settled = settle(settled, text.slice(0, length), true);
  }
  return [...settled, text.slice(settled.join("").length)];
}

test("text is cut between blocks, and never inside a list, fence or formula", () => {
  const blocks = [
    "# Title\n\n",
    "1. one\n\n   more\n\n2. two\n\n",
    "````md\n```\n\ninner\n```\n````\n\n",
    "\\[\na\n\nb\n\\]\n\n",
    "| a |\n|---|\n| b |\n\n",
    "End.\n",
  ];
  expect(stream(blocks.join(""), 1)).toEqual(blocks);
  expect(stream(blocks.join(""), 1000)).toEqual(blocks);
});

test("finishing keeps the pieces, and taking text back drops them", () => {
  const known = ["One.\n\n"];
  expect(settle(known, "One.\n\nTwo.", false)).toBe(known);
  expect(settle(known, "Other.", true)).toEqual([]);
});

test("the pieces read the same as the whole, whatever follows what", () => {
  const lines =
    "Text,- a,2. b,  in,    code,> q,# H,```,  ```,- ```py,~~~,$$,\\[,\\],| a |\n|-|,[x],[x]: #y".split(
      ",",
    );
  const draw = (text: string) => renderToStaticMarkup(render(text)).replaceAll("\n", "");
  let seed = 1;
  function line() {
    seed = (seed * 48_271) % 2_147_483_647;
    return seed % 3 === 0 ? "" : lines[Math.floor(seed / 3) % lines.length];
  }
  for (let sample = 0; sample < 300; sample++) {
    const text = Array.from({ length: 12 }, line).join("\n");
    expect(stream(text, 9).map(draw).join(""), JSON.stringify(text)).toBe(draw(text));
  }
}, 60_000);
