import type { App } from "../../frontend/e2e/support/app";
import type { Backend } from "../../frontend/e2e/support/backend";
import { expect, test } from "../../frontend/e2e/support/fixtures";
import { FIVE_SEATS } from "../../frontend/e2e/support/models";

const BUDGET_MS = 100;
const TRIALS = 5;
const EARLIER_RUNS = 15;
const EARLIER_TURNS = EARLIER_RUNS * FIVE_SEATS.length * 2;

// A garbage collection falls into some trials and not others, so one alone says little.
for (let trial = 1; trial <= TRIALS; trial++) {
  test(`five seats stream into a chat of 150 turns, ${trial} of ${TRIALS}`, ({ app, backend }) =>
    measure(app, backend));
}

async function measure(app: App, backend: Backend) {
  const { page } = app;
  test.setTimeout(600_000);
  await backend.cue("long");
  await app.openSignedIn({ council: JSON.stringify(FIVE_SEATS) });
  // By CSS: a query by role styles and lays out every run, which leaves 200 MB for the collector.
  const field = page.locator("form textarea");
  const send = page.locator('.composer-send[aria-disabled="false"]');
  for (let run = 1; run <= EARLIER_RUNS; run++) {
    await field.fill(`Question ${run}.`);
    await send.click();
    await page.locator(`.run:nth-child(${run}) [data-rest]`).waitFor({ state: "attached" });
  }
  // Runs that were watched keep their rounds open, which is the most that a chat can show.
  await expect(page.locator("[data-turn]")).toHaveCount(EARLIER_TURNS);
  const elements = await page.evaluate(() => document.querySelectorAll("*").length);

  await backend.cue("long", "slow");
  await field.fill("The measured question.");
  await send.waitFor();
  // Measured and awaited inside the page: Playwright's own queries would be tasks there too.
  const { tasks, frames, seconds, control } = await page.evaluate(async (runs) => {
    const pause = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));
    const seen: number[] = [];
    new PerformanceObserver((list) => {
      seen.push(...list.getEntries().map(({ duration }) => duration));
    }).observe({ type: "longtask" });

    await pause(1000);
    seen.length = 0;
    let frames = 0;
    requestAnimationFrame(function countFrame() {
      frames++;
      requestAnimationFrame(countFrame);
    });
    const began = performance.now();
    document.querySelector("form")?.requestSubmit();
    const thread = document.querySelector(".thread-runs");
    while (!thread?.children[runs]?.querySelector("[data-rest]")) await pause(250);
    await pause(1000);
    const measured = { tasks: seen.splice(0), frames, seconds: (performance.now() - began) / 1000 };

    // A task that is known to be long shows that the observer works.
    for (const until = performance.now() + 120; performance.now() < until; );
    await pause(500);
    return { ...measured, control: Math.max(...seen) };
  }, EARLIER_RUNS);

  const turns = (await app.saved()).runs.at(-1)?.turns ?? [];
  expect(turns.map(({ status }) => status)).toEqual(Array(10).fill("completed"));
  const devTools = await page.context().newCDPSession(page);
  await devTools.send("HeapProfiler.collectGarbage");
  const heap = await devTools.send("Runtime.getHeapUsage");
  console.table({
    "elements before": elements,
    "characters a turn": turns[0]?.text.length,
    seconds: Math.round(seconds),
    "frames a second": Math.round(frames / seconds),
    "JavaScript's heap after, MB": Math.round(heap.usedSize / 1e6),
    "the DOM's and layout's heap after, MB": Math.round(heap.embedderHeapUsedSize / 1e6),
    "tasks over 50 ms": tasks.length,
    "longest task, ms": tasks.length ? Math.max(...tasks) : "under 50",
  });
  expect(control).toBeGreaterThan(BUDGET_MS);
  expect(tasks.filter((ms) => ms > BUDGET_MS)).toEqual([]);
}
