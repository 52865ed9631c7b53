import { expect, test } from "../../frontend/e2e/support/fixtures";
import { History } from "../../frontend/e2e/support/history";

const TRIALS = 5;
/** A chat that is 30 times as long may take this much longer to open. */
const BUDGET_RATIO = 1.5;

test("a chat of 300 runs opens as fast as one of 10", async ({ app, page, token }) => {
  test.setTimeout(600_000);
  const history = new History(page, token);
  for (const runs of [10, 300]) await history.askMany(await history.add(`${runs} runs`), 1, runs);

  /** From a click in the sidebar until the frame after the one that drew the last run. */
  async function open(runs: number): Promise<number> {
    await app.openSignedIn();
    const link = app.chats.getByRole("link", { name: `${runs} runs` });
    await expect(link).toBeVisible();
    await page.waitForLoadState("networkidle");
    return link.evaluate(async (anchor: HTMLElement, question) => {
      const frame = () => new Promise(requestAnimationFrame);
      const began = performance.now();
      anchor.click();
      while (document.querySelector(".run:last-child h2")?.textContent !== question) await frame();
      await frame();
      return Math.round(performance.now() - began);
    }, `Question ${runs}.`);
  }

  const [short, long]: [number[], number[]] = [[], []];
  for (let trial = 0; trial < TRIALS; trial++) {
    short.push(await open(10));
    long.push(await open(300));
  }
  console.table({ "10 runs, ms": short, "300 runs, ms": long });
  expect(median(long) / median(short)).toBeLessThan(BUDGET_RATIO);
});

function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? Number.NaN;
}
