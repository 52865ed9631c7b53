import { expect, test } from "../../frontend/e2e/support/fixtures";
import { openSharedAnswer } from "../../frontend/e2e/support/shared-answer";

const BUDGET_MS = 2000;
const MAX_REPLY_CHARS = 200_000;

const filled = (unit: string) => unit.repeat(MAX_REPLY_CHARS / unit.length);
const blocks = (block: string) => filled(`${block}\n\n`);
const code = (language: string, unit: string) =>
  blocks(`\`\`\`${language}\n${unit.repeat(19_000 / unit.length)}\n\`\`\``);

const RUNS = ["*", "_a_", "- ", ">", "<", "[", "$"];

/** The worst that was found to stay within the limits, so that it is parsed and drawn. */
const WITHIN_LIMITS = {
  "nested emphasis": blocks(`${"*a ".repeat(740)}b${" a*".repeat(740)}`),
  "nested images": blocks(`${"![".repeat(700)}a${"](b)".repeat(700)}`),
  "nested lists": blocks(`${"- ".repeat(99)}a`),
  "nested quotes": blocks(`${">".repeat(99)}a`),
  "open formulas": blocks("\\(a ".repeat(1490)),
  "open titles": blocks("[a](b (".repeat(740)),
  "list items": blocks("- a"),
  "lazy lines": blocks(`> a${"\na".repeat(2900)}`),
  "table cells": blocks(`|a|b|c|\n|-|-|-|${"\n|a|b|c|".repeat(2400)}`),
  links: blocks("www.a.example ".repeat(100)),
  "dots in an address": blocks(`http://a.example/${".".repeat(1490)}a`),
  "short formulas": blocks("$x$ ".repeat(100)),
  "long formulas": blocks(`$${"x+".repeat(990)}x$`),
  "short code": blocks("```js\na\n```"),
  "code of [": code("markdown", "["),
  "code of <": code("js", "<"),
  "code of words": code("csharp", "a "),
  "code of one word": code("c", "a"),
  words: blocks("a ".repeat(14_000)),
};

test("a reply of 200,000 characters of markup is shown", async ({ page }) => {
  test.setTimeout(900_000);
  const texts = {
    ...Object.fromEntries(RUNS.map((unit) => [`a run of ${unit}`, filled(unit)])),
    ...WITHIN_LIMITS,
  };
  const longest: Record<string, number> = {};
  for (const [name, text] of Object.entries(texts)) {
    await openSharedAnswer(page, { text });
    const round = page.getByRole("button", { name: /^Independent answers/ });
    // Awaited inside the page: Playwright's own queries would be tasks there too.
    longest[name] = await round.evaluate(async (button: HTMLElement) => {
      const pause = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));
      const tasks = [0];
      new PerformanceObserver((list) => {
        tasks.push(...list.getEntries().map(({ duration }) => duration));
      }).observe({ type: "longtask" });
      await pause(0);
      button.click();
      // KaTeX and the highlighter arrive later, so this waits until the page has gone quiet.
      for (let seen = 0; seen < tasks.length; await pause(500)) {
        seen = tasks.length;
        await pause(500);
      }
      return Math.max(...tasks);
    });
    await expect(page.locator("[data-turn] .prose")).toBeVisible();
  }
  console.table(longest);
  expect(Math.max(...Object.values(longest))).toBeGreaterThan(0);
  expect(Object.entries(longest).filter(([, ms]) => ms > BUDGET_MS)).toEqual([]);
});
