import type { Locator, Page } from "@playwright/test";
import type { App } from "./support/app";
import { expect, test } from "./support/fixtures";

const FINAL = "Move the queue to PostgreSQL, in two steps.";
const FALLBACK = "Keep Redis as a fallback";
const PEAK = "How many jobs a second arrive at the peak?";

const stagesOf = (page: Page) => page.getByRole("list", { name: "Stages" }).getByRole("listitem");

/** Narrows the page to a phone's, on which the rest of the test runs. */
async function onAPhone(page: Page) {
  await page.setViewportSize({ width: 375, height: 760 });
  await expect(page.locator(".seat-columns")).toHaveCount(0);
  await expectNoSidewaysScroll(page);
}

async function expectNoSidewaysScroll(page: Page) {
  for (const selector of ["html", ".thread-scroller"]) {
    const overflow = () =>
      page.locator(selector).evaluate((box) => box.scrollWidth - box.clientWidth);
    await expect.poll(overflow, selector).toBe(0);
  }
}

async function copyOf(app: App, button: Locator): Promise<string> {
  await app.page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await button.click();
  return app.page.evaluate(() => navigator.clipboard.readText());
}

test("a consult ends in the lead's own answer, which is on the page once", async ({
  app,
  page,
}) => {
  await app.open({ protocol: "consult" });
  await app.ask();
  await app.finished();
  await expect(stagesOf(page)).toHaveText([
    "Proposal: done",
    "Critiques: done",
    "Final answer: done",
  ]);
  await expect(app.conclusion).toContainText("by Alpha Large, the lead");
  await expect(app.conclusion).toContainText("Nobody reviewed the final answer.");
  await expect(app.turn("Alpha Large", 2)).toContainText("Its text is the conclusion");
  await expect(page.getByText(FINAL)).toHaveCount(1);
  await expect(page.locator(".run")).toContainText("Consult, led by Alpha Large");
  await expect(page.locator(".run")).not.toContainText(/organizer|Not in this round/i);

  await onAPhone(page);
  await page.getByRole("tab", { name: "Gamma" }).click();
  await expect(app.turn("Gamma 3", 1)).toContainText(FALLBACK);
});

test("a lead that fails is shown beside the seat that took over", async ({
  app,
  page,
  backend,
}) => {
  await backend.cue("fail:alpha");
  await app.askWith({ protocol: "consult" });
  await onAPhone(page);
  await expect(app.turn("Alpha Large")).toHaveAttribute("data-status", "failed");
  await expect(app.turn("Beta Pro")).toContainText("Lead");
  await expect(page.locator(".run")).toContainText("led by Beta Pro");
  await expect(app.conclusion).toContainText("Only seat B answered alone.");
});

test("a consult's brief cites single passages of the final answer, and only the lead as alone", async ({
  app,
  page,
}) => {
  await app.askWith({ protocol: "consult", mode: "auditable" });
  await expect(app.turn("Alpha Large", 2)).toContainText(/Took.*partitioned.*Refused.*Two queues/);
  const tally = app.brief.getByRole("figure", { name: "Where the seats stood" });
  await expect(tally.getByLabel(/Alone:/)).toHaveAccessibleName(/Alpha Large/);
  await expect(tally).not.toContainText(/known/);
  const marks = app.claim(FINAL).getByRole("img");
  await expect(marks.and(page.getByLabel("Alone: for it"))).toHaveCount(1);
  await expect(marks.and(page.getByLabel("Saw the proposal first"))).toHaveCount(2);

  await onAPhone(page);
  await app.citation("Partition the table", "Alpha Large, Final answer").click();
  await expect(app.cited).toHaveText(["Partition the table by day, and drop old partitions."]);
  await expect(app.cited).toBeInViewport();
});

test("resolve ends when every seat accepts, and leaves a turn that is being read alone", async ({
  app,
  page,
  backend,
}) => {
  await backend.cue("hold:revision");
  await app.open({ protocol: "resolve" });
  await app.ask();
  await expect(app.turn("Alpha Large", 2)).toContainText(FINAL);
  await page.locator(".run-header").scrollIntoViewIfNeeded();
  await expect(app.button("Follow the debate")).toBeVisible();
  await backend.cue();
  await app.finished();
  await expect(app.turn("Alpha Large", 2)).toContainText(FINAL);
  await expect(app.turn("Beta Pro", 1).getByText("Objects", { exact: true })).toBeVisible();
  await expect(app.turn("Beta Pro", 3).getByText("Accepts", { exact: true })).toBeVisible();
  await expect(app.button("Review 2 2 accepted")).toBeVisible();
  await expect(page.getByText("No objection was left after review 2 of 3.")).toBeVisible();
  await expect(app.conclusion).not.toContainText(/Still open|Nobody reviewed/);
  await onAPhone(page);
});

for (const mode of ["regular", "auditable"]) {
  test(`what is still open in ${mode} resolve is listed, copied and shared`, async ({
    app,
    page,
    backend,
  }) => {
    await backend.cue("stubborn");
    await app.askWith({ protocol: "resolve", reviews: "2", mode });
    const result = app.conclusion.or(app.brief);
    await expect(result.getByText("Still open")).toHaveCount(1);
    const copy = await copyOf(app, app.button(/^Copy the (brief|conclusion)/));
    expect(copy).toMatch(new RegExp(`Still open.*${FALLBACK}`, "s"));

    await page.goto(await app.share());
    await expect(result).toContainText("their agreement is not independent");
    await onAPhone(page);
    await result.getByRole("button", { name: /^Go to (turn|passage)/ }).click();
    await expect(app.turn("Gamma 3", 3)).toContainText(new RegExp(`Objects.*${FALLBACK}`, "s"));
    await expect(app.turn("Gamma 3", 3)).toBeInViewport();
    await expect(app.button(/^Ask this seat/)).toHaveCount(0);
    await expectNoSidewaysScroll(page);
  });
}

test("a direct answer is a simple reply, in an Auditable chat too", async ({ app, page }) => {
  await app.askWith({ protocol: "direct", mode: "auditable" });
  await page.reload();
  await expect(page.getByText("saved together")).toHaveCount(1);
  await expect(page.locator(".run")).not.toContainText(/council|conclusion|brief|map|organizer/i);
  await onAPhone(page);
});

test("the thread says why a debate stopped, and a seat of it can be asked", async ({
  app,
  page,
  backend,
}) => {
  await backend.cue("settling");
  await app.askWith({ until_settled: "on", rounds: "3" });
  await page.reload();
  const [first, last] = [page.locator(".judgement").first(), page.locator(".judgement").last()];
  await expect(first).toContainText("still differ.Two seats would move now");
  await expect(last).toContainText("so the debate stopped here.Every seat now says");
  await last.getByRole("button", { name: "What the judge saw" }).click();
  await expect(app.dialog).toContainText('"verdict": "settled"');
  await app.button("Close").click();
  await expect(app.button("What the checker saw")).toHaveCount(0);

  await onAPhone(page);
  await last.getByRole("button", { name: "Go to turn T5" }).click();
  await expect(app.turn("Beta Pro", 1)).toBeFocused();
  await app.button("Ask this seat about turn T5").click();
  await expect(app.field).toBeFocused();
  await app.ask("Why does the transaction matter?");
  const reply = page.locator(".run").last();
  await expect(reply.getByRole("article", { name: "Beta Pro" })).toContainText("saved together");
  await expectNoSidewaysScroll(page);
  await reply.getByRole("button", { name: "Go to turn T5" }).click();
  await expect(app.turn("Beta Pro", 1)).toBeInViewport();
});

test("answers outlast a reload, become a source, and are shared only on request", async ({
  app,
  page,
  backend,
}) => {
  await backend.cue("curious");
  await app.openSignedIn({ may_ask: "on" });
  await app.ask();
  const peak = app.questions.getByRole("textbox", { name: PEAK });
  await expect(peak).toBeFocused();
  await expect(app.questions.getByRole("textbox")).toHaveCount(3);
  await expect(app.questions).toContainText(`Alpha Large asks: ${PEAK}`);
  await expect(page.locator(".run [aria-live]")).toHaveText(/^Questions for you\./);
  await expect(app.button("Answer")).toBeDisabled();
  await peak.fill("About 85, on <b>Tuesdays</b>.");
  await page.reload();
  await expect(peak).toHaveValue("About 85, on <b>Tuesdays</b>.");

  await onAPhone(page);
  await app.button("Answer").click();
  await expect(app.conclusion).toBeVisible();
  const answers = page.locator(".answers").getByRole("definition");
  await expect(answers).toHaveText(["About 85, on <b>Tuesdays</b>.", "Skipped.", "Skipped."]);
  await expect(page.getByText("were not sent")).toHaveCount(0);
  await app.turn("Alpha Large").getByRole("button", { name: "Answers from the person" }).click();
  await expect(app.cited).toContainText("About 85");
  await expect(app.button(/^Open in the file/)).toHaveCount(0);
  await expectNoSidewaysScroll(page);

  await app.button("Share").click();
  await expect(app.dialog).toContainText("The owner left this answer out.");
  await expect(app.dialog).not.toContainText("About 85");
  await app.dialog.getByRole("checkbox", { name: "Include your answers" }).check();
  await expect(app.dialog).toContainText("About 85");
});

test("an answer that comes after the questions were skipped elsewhere is not lost", async ({
  app,
  page,
  context,
  backend,
}) => {
  await backend.cue("curious");
  await app.open({ may_ask: "on", protocol: "direct" });
  await app.ask();
  await app.questions.getByRole("textbox").fill("About 85.");

  // The other tab skips while this one's answer is on its way.
  const other = await context.newPage();
  await other.goto(page.url());
  await page.route("**/gate", async (route) => {
    await other.getByRole("button", { name: "Skip", exact: true }).click();
    await expect(other.getByText("Skipped.")).toBeVisible();
    await route.continue();
  });
  const refusal = page.waitForResponse("**/gate");
  await app.button("Answer").click();
  expect((await refusal).status()).toBe(409);

  await expect(app.turn("Alpha Large")).toContainText("saved together");
  const unsent = page.getByRole("status").filter({ hasText: "These answers were not sent." });
  await expect(unsent).toContainText("About 85.");
  await onAPhone(page);
  await app.button("Discard").click();
  await expect(unsent).toHaveCount(0);
});
