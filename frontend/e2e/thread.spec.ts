import { QUESTION } from "./support/app";
import { expect, test } from "./support/fixtures";

test("a guest watches a debate, reads its conclusion and follows up", async ({
  app,
  page,
  backend,
}) => {
  await backend.cue("hold:answer");
  await app.open();
  await expect(page.getByRole("heading")).toHaveText("Ask once. Watch models debate.");
  await expect(app.button(/hits/)).toHaveText(/^7 hits · about \$0\.\d+$/);
  await app.button(/monolith/).click();
  await page.keyboard.press("Enter");

  const streaming = page.locator('[data-status="streaming"]');
  await expect(streaming.filter({ hasText: /PostgreSQL|Redis/ })).toHaveCount(3);
  const tops = await streaming.evaluateAll((turns) =>
    turns.map((turn) => turn.getBoundingClientRect().top),
  );
  expect(new Set(tops).size).toBe(1);
  await expect(page.locator('[aria-current="step"]')).toContainText("Answers");
  await expect(page.getByRole("tab")).toHaveCount(0);

  await backend.cue();
  await expect(app.conclusion).toContainText("Still disputed");
  await app.finished();
  await app.button("Tokens, time and cost").click();
  await expect(page.getByText("Whole run")).toHaveText(/7 hits · .* out · [\d.]+ s · \$0\.\d+/);
  await expect(app.turn("Alpha Large")).toContainText(/tokens in, 120 out · [\d.]+ s · \$0\.\d+/);

  await app.ask("And with fifty people?");
  await expect(app.conclusion).toHaveCount(2);
  await expect(app.field).toBeEmpty();
});

test("Stop keeps the question and the partial text", async ({ app, page, backend }) => {
  await backend.cue("hesitant", "hold:answer");
  await app.open();
  await app.ask();
  await expect(app.turn("Alpha Large")).toContainText("Waiting for the first words");
  await app.button("Thinking…").click();
  await expect(app.turn("Beta Pro")).toContainText("no load figures");
  await expect(app.turn("Gamma 3")).toContainText("Replay a day");

  await app.button("Stop").click();
  await expect(page.getByText("This run was stopped.")).toBeVisible();
  await page.reload();
  await expect(page.getByRole("heading", { level: 2 })).toHaveText(QUESTION);
  await expect(app.turn("Gamma 3")).toContainText(/Replay a day.*Stopped before it finished/s);
  await expect(app.turn("Alpha Large")).toContainText("Stopped before it replied");
});

test("failed, cut-off and refrained turns say what they are", async ({ app, page, backend }) => {
  await backend.cue("ragged", "fail:gamma");
  await app.debate();
  await expect(app.turn("Gamma 3")).toContainText(/no credit left.*Tell whoever runs this server/s);
  await expect(app.turn("Alpha Large")).toContainText("Cut off");
  await expect(app.turn("Beta Pro", 1)).toContainText("Refrained");
  await expect(page.locator("main")).not.toContainText("[REFRAIN]");
  await expect(page.getByText("Not in this round")).toBeVisible();
  const aboveTheResult = page.locator(".callout:has(~ .result)");
  await expect(aboveTheResult.filter({ hasText: /gamma/i })).toBeVisible();
});

test("one voice is not presented as a council", async ({ app, page, backend }) => {
  await backend.cue("fail:beta", "fail:gamma");
  await app.debate();
  await expect(page.getByText("1 of 3 seats answered")).toBeVisible();
  await expect(app.conclusion.or(app.button("Retry"))).toHaveCount(0);
});

test("Retry repeats only the organizer", async ({ app, page, backend }) => {
  await backend.cue("fail:organizer");
  await app.debate();
  await expect(page.getByText("No organizer could write")).toBeVisible();
  const before = await backend.cue();
  await app.button("Retry").click();
  await expect(app.conclusion).toContainText("Still disputed");
  expect((await backend.cue()).slice(before.length)).toEqual(["conclusion"]);
});

test("rounds collapse, and columns expand one at a time", async ({ app, page }) => {
  await app.debate();
  const round = page.locator('[data-round="0"]');
  for (const model of ["Beta Pro", "Gamma 3"]) {
    await round.getByRole("button", { name: `Expand ${model}` }).click();
    await expect(round.getByRole("article")).toHaveAccessibleName(new RegExp(model));
  }
  await page.keyboard.press("Enter");
  await expect(round.getByRole("article")).toHaveCount(3);
  await app.button(/^Independent answers/).click();
  await expect(round.getByRole("article")).toHaveCount(0);
});

test("the view follows the live edge until the reader scrolls away", async ({
  app,
  page,
  backend,
}) => {
  await backend.cue("long", "hold:answer");
  await app.open();
  await app.ask();
  await expect(app.turn("Alpha Large").getByRole("table")).toHaveCount(4);
  await expect(app.button("Copy turn T1")).toBeInViewport();

  // The browser scrolls up when the view grows. That is not the reader leaving.
  await page.locator(".thread-scroller").evaluate(async (scroller) => {
    for (const height of ["200%", "100%"]) {
      for (let frame = 0; frame < 5; frame++) await new Promise(requestAnimationFrame);
      scroller.style.height = height;
    }
  });
  await expect(app.button("Copy turn T1")).toBeInViewport();

  await page.mouse.move(30, 300);
  await page.mouse.wheel(0, -10_000);
  const question = page.getByRole("heading", { level: 2 });
  await expect(question).toBeInViewport();
  await backend.cue("long", "hold:conclusion");
  await expect(app.conclusion).toContainText("Still disputed");
  await expect(question).toBeInViewport();

  await app.button("Follow the debate").click();
  await expect(app.conclusion).toBeInViewport();
});

test("text from models and users stays text", async ({ app, page, backend }) => {
  await backend.cue("traps");
  await app.open();
  await app.ask("Is <b>this</b> **bold**?");
  await app.finished();
  const turn = app.turn("Alpha Large");
  await expect(turn).toContainText("It costs $5 or $10, for 20~25 or 30~35 users. Use List<T>.");
  await expect(turn).toContainText("<img src=");
  await expect(turn.locator("strong")).toHaveText("重要。");
  await expect(turn.locator(".katex")).toHaveCount(1);
  await expect(turn.locator(".hljs-keyword").first()).toHaveText("def");
  await expect(turn.getByRole("link")).toHaveText([/raw\.png$/, "Image: chart"]);
  await expect(page.locator("img")).toHaveCount(0);
});

test("copy works with and without the Clipboard API", async ({ app, page, context }) => {
  await context.grantPermissions(["clipboard-write"]);
  await app.audit();
  await app.button("Copy the brief").click();
  await expect(app.button("Copy the brief")).toHaveText("Copied");
  await app.field.press("ControlOrMeta+V");
  await expect(app.field).toHaveValue(
    /^## Answer\n\n- Move the queue.*\(Alpha Large, Independent answers\):\n> A job/s,
  );

  await app.field.clear();
  await page.evaluate(() => Reflect.deleteProperty(Navigator.prototype, "clipboard"));
  await app.button("Copy turn T1").click();
  await expect(app.button("Copy turn T1")).toHaveText("Copied");
  await app.field.press("ControlOrMeta+V");
  await expect(app.field).toHaveValue((await app.saved()).runs[0]?.turns[0]?.text ?? "no turn");
});

test("only live turns render again, and finishing moves no text", async ({
  app,
  page,
  backend,
}) => {
  await app.debate();
  await backend.cue("hold:answer");
  await app.ask("And with fifty people?");
  const live = page.locator('[data-turn="T8"] .prose');
  await expect(live).toContainText("not a benchmark.");
  const size = await live.boundingBox();

  await backend.cue("hold:debate", "slow");
  await expect(page.locator('[data-status="completed"]')).toHaveCount(9);
  await expect(page.locator('[data-status="streaming"]')).toHaveCount(3);
  expect(await live.boundingBox()).toMatchObject({ width: size?.width, height: size?.height });

  // React keeps an element's props on its node, and makes new ones each time it renders.
  const renderedSince = await page.evaluateHandle(() => {
    const turns = [...document.querySelectorAll<HTMLElement>("[data-turn]")];
    const propsOf = (node: Element) =>
      Object.entries(node).find(([key]) => key.startsWith("__reactProps"))?.[1];
    const before = turns.map(propsOf);
    return () =>
      turns.filter((turn, at) => propsOf(turn) !== before[at]).map((turn) => turn.dataset.turn);
  });
  await backend.cue("slow");
  await app.finished();
  expect(await renderedSince.evaluate((list) => list())).toEqual(["T10", "T11", "T12"]);
});

test("prose keeps a measure of 65 to 75 characters", async ({ app }) => {
  await app.debate();
  const measure = await app.conclusion
    .locator(".prose p")
    .last()
    .evaluate(async (paragraph) => {
      await document.fonts.ready;
      const text = document.createRange();
      text.selectNodeContents(paragraph.lastChild as Node);
      const width = [...text.getClientRects()].reduce((sum, line) => sum + line.width, 0);
      return paragraph.clientWidth / (width / text.toString().length);
    });
  expect(measure).toBeGreaterThan(65);
  expect(measure).toBeLessThan(75);
});
