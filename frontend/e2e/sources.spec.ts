import { readFile } from "node:fs/promises";
import type { Locator, Page } from "@playwright/test";
import { expect, test } from "./support/fixtures";

const PHONE = { width: 375, height: 760 };

test.beforeEach(({ backend }) => backend.cue("sourced"));

async function tabTo(page: Page, target: Locator) {
  const focused = target.and(page.locator(":focus"));
  for (let presses = 0; presses < 80 && (await focused.count()) === 0; presses++) {
    await page.keyboard.press("Tab");
  }
  await expect(target).toBeFocused();
}

async function download(page: Page, button: Locator) {
  const [file] = await Promise.all([page.waitForEvent("download"), button.click()]);
  return { name: file.suggestedFilename(), bytes: await readFile(await file.path()) };
}

test("at 375 px, the keyboard goes from a claim to its turn, to the source, and back", async ({
  app,
  page,
}) => {
  await page.setViewportSize(PHONE);
  await app.askWithSources();
  await page.reload();
  const { keyboard } = page;
  const toTurn = app.citation("The load peaks", "Alpha Large");
  const turn = app.turn("Alpha Large");
  const toSource = turn.getByRole("button", { name: "load-report.csv" });
  const row = app.source("load-report.csv").locator("[data-cited]");

  await app.button("Copy the brief").focus();
  await tabTo(page, toTurn);
  await keyboard.press("Enter");
  await expect(app.cited.first()).toBeFocused();
  await expect(app.cited.first()).toContainText("The busiest day peaks at 85");
  await expect(app.cited.first()).toBeInViewport();

  await keyboard.press("Tab");
  await expect(toSource).toBeFocused();
  await expect(toSource).toHaveAccessibleDescription(/Peak a second\s*85/);
  await keyboard.press("Enter");
  await expect(row).toBeFocused();
  await expect(row).toBeInViewport({ ratio: 1 });
  await expect(row.getByRole("term")).toHaveText(["Day", "Jobs", "Peak a second"]);
  await expect(row.getByRole("definition")).toHaveText(["Tuesday", "518400", "85"]);
  await expect(row).toContainText(/row \d/);
  await expect(app.source("load-report.csv").getByRole("heading")).toBeInViewport();
  const overflow = await page
    .locator(".thread-scroller")
    .evaluate((box) => box.scrollWidth - box.clientWidth);
  expect(overflow).toBe(0);

  await keyboard.press("Escape");
  await expect(toSource).toBeFocused();
  await expect(toSource).toBeInViewport();
  await expect(turn.locator("[data-cited]").first()).toContainText("The busiest day peaks");
  await expect(row).toHaveCount(0);

  await keyboard.press("Escape");
  await expect(toTurn).toBeFocused();
  await expect(toTurn).toBeInViewport();
  await expect(app.cited).toHaveCount(0);
});

test.describe("by touch", () => {
  test.use({ hasTouch: true, viewport: PHONE });

  test("the chain takes a tap a link, and the browser's Back retraces it", async ({
    app,
    page,
  }) => {
    await app.askWithSources();
    const toTurn = app.citation("The load peaks", "Alpha Large");
    const toSource = app.turn("Alpha Large").getByRole("button", { name: "load-report.csv" });
    await toTurn.tap();
    await toSource.tap();
    await expect(app.cited).toContainText("Tuesday");
    await expect(app.cited).toBeInViewport();
    await app.button(/^Back to the turn/).tap();
    await expect(toSource).toBeInViewport();
    await page.goForward();
    await expect(app.cited).toContainText("Tuesday");
    await page.goBack();
    await expect(toSource).toBeFocused();
    await app.button(/^Back to the claim/).tap();
    await expect(toTurn).toBeFocused();
  });
});

test("a misreported source heads the brief, and its claim is rejected beside its words", async ({
  app,
  page,
}) => {
  await app.askWithSources();
  const warning = app.button(/^Seat . misreported a source/);
  const [above, answer] = [await warning.boundingBox(), await app.claim("Move the").boundingBox()];
  expect(above?.y).toBeLessThan(Number(answer?.y));
  await warning.click();
  await expect(page.locator(".misreports").getByRole("blockquote")).toHaveText([
    /none of 61 teams lost a job/,
    /Only 23 of them answered/,
  ]);
  await warning.click();

  await app.button(/rejected/).click();
  const rejected = page.locator(".rejected li", { hasText: "none of 61" });
  await expect(rejected).toContainText(/Its source says otherwise.*Only 23 of them answered/);
  await expect(page.locator(".rejected")).not.toContainText(/[A-Z]{2,}_[A-Z]|UNSUPPORTED/);
  await rejected.getByRole("button", { name: "Alpha Large" }).click();
  await expect(app.cited.first()).toContainText("none of 61 teams");
  await app
    .turn("Alpha Large")
    .getByRole("button", { name: /^Source/ })
    .last()
    .click();
  await expect(app.cited).toContainText("Only 23 of them answered");
  await expect(
    page.getByRole("article").filter({ has: app.cited }).last().getByRole("link"),
  ).toHaveAttribute("href", "https://survey.example/queues/2026");
});

test("the tally, the marks and the map agree on who changed its mind", async ({ app, page }) => {
  await app.askWithSources();
  await expect(app.brief.getByRole("heading", { level: 4 })).toContainText([
    "Answer",
    "Conditions and risks",
    "Open disagreements",
    "Corrections",
    "Agreements",
  ]);
  const tally = page.getByRole("figure", { name: "Where the seats stood" });
  await expect(tally).toContainText(
    /Alone: 2 move, 1 stay on Redis\.\sAt the end: 3 move; . moved/,
  );
  await tally.locator("figcaption").getByRole("button").click();
  await expect(app.cited.first()).toContainText("A job can be enqueued");
  await tally.getByRole("button", { name: "Gamma 3. Alone: stay on Redis" }).click();
  await expect(app.cited).toContainText("Stay on Redis");

  const marks = (claim: string, name: string) => app.claim(claim).getByRole("img", { name });
  await expect(marks("Move the queue", "Alone: for it. At the end: for it.")).toHaveCount(2);
  await expect(marks("Move the queue", "Alone: against it. At the end: for it.")).toHaveCount(1);
  await expect(marks("Vendors promise", "At the end: gave it up.")).toHaveCount(1);
  await app.citation("Vendors promise", "Who stands where").click();
  await app.citation("Vendors promise", "Beta Pro, Critique round 1").click();
  await expect(app.cited).toContainText("I take back");

  await expect(app.claim("Move the queue")).toContainText("Rests on the seats' own knowledge");
  await expect(app.claim("The load peaks")).toContainText("Rests on load-report.csv");

  await app.button("Debate map 6 challenges · 2 changes of mind · 1 correction").click();
  const critique = (model: string) => app.node(model, "Critique round 1");
  await expect(critique("Gamma 3")).toHaveAccessibleName(/Changed its mind after T.*correction/);
  await expect(critique("Beta Pro")).toHaveAccessibleName(/Changed its mind\./);
  await expect(critique("Alpha Large")).not.toHaveAccessibleName(/Changed/);
});

test("where no model read who stands where, the brief says so once", async ({
  app,
  page,
  backend,
}) => {
  await backend.cue("no-standing");
  await app.audit();
  await expect(app.brief.getByText("No model read who stands where")).toHaveCount(1);
  await expect(page.getByRole("figure", { name: "Where the seats stood" })).toHaveCount(0);
  await expect(app.button(/^Debate map/)).not.toContainText("of mind");
});

test("a Regular turn shows its tools and an unknown source, and a conclusion cites", async ({
  app,
}) => {
  await app.askWithSources("regular");
  await expect(app.turn("Alpha Large").getByRole("list", { name: "Tools used" })).toContainText(
    /Searched for.*Read https:..survey.*Calculated.*518400 \/ 86400 = 6/,
  );
  await app.button(/^Read https/).click();
  await expect(app.turn("Alpha Large")).toContainText("fewer than 100 jobs a second");
  await expect(app.turn("Beta Pro")).toContainText("far more S99.1 unknown source");
  await expect(app.button(/^Sources/)).toContainText("1 file · 1 web page · 1 calculation");

  const citation = app.conclusion.getByRole("button", { name: "load-report.csv" });
  await citation.click();
  await expect(app.cited).toContainText("Tuesday");
  await app.button(/^Back to the conclusion/).click();
  await expect(citation).toBeFocused();
});

test("a citation leads to the sources of its own run, though another cites the same", async ({
  app,
  page,
}) => {
  await app.askWithSources();
  await app.ask("And with fifty people?");
  await app.finished();
  await app.citation("The load peaks", "load-report.csv").click();
  await expect(app.cited).toHaveCount(1);
  await expect(page.locator(".run").first().locator("[data-cited]")).toBeFocused();
});

test("a file's words go into a share or a bundle only if the owner includes them", async ({
  app,
  page,
  context,
}) => {
  await app.askWithSources();
  const include = app.dialog.getByRole("checkbox", { name: "Include the cited passages" });

  await app.button("Audit bundle").click();
  await expect(include).not.toBeChecked();
  expect(`${(await download(page, app.button("Download"))).bytes}`).not.toContain("410000");
  await include.check();
  expect(`${(await download(page, app.button("Download"))).bytes}`).toContain("410000");
  await app.button("Close").click();

  const link = await app.share();
  await expect(include).not.toBeChecked();
  await expect(app.dialog).toContainText("The owner left this text out.");
  await expect(app.dialog).not.toContainText("410000");
  const reader = await context.newPage();
  async function expectReaderToFind(words: string) {
    await reader.goto(link);
    const claim = reader.getByRole("listitem").filter({ hasText: "The load peaks" });
    await claim.getByRole("button", { name: "load-report.csv" }).click();
    await expect(reader.locator("[data-cited]")).toContainText(words);
  }
  await expectReaderToFind("The owner left this text out.");
  await expect(reader.getByRole("button", { name: "Memo" })).toHaveCount(0);

  await include.check();
  await expect(app.dialog).toContainText("410000");
  await app.button("Update link").click();
  await expect(app.dialog.getByRole("region", { name: "What is public" })).toBeVisible();
  await expectReaderToFind("Tuesday");

  await app.button("Close").click();
  await app.button("Shared").click();
  await expect(include).toBeChecked();
  await include.uncheck();
  await expect(app.dialog.getByRole("status")).toContainText("still includes");
});

test("a brief downloads as a memo, and without a file there is nothing to include", async ({
  app,
  page,
  backend,
}) => {
  await backend.cue();
  await app.audit();
  await app.button("Memo").click();
  const markdown = await download(page, app.button(/^Markdown/));
  expect(markdown.name).toMatch(/\.md$/);
  expect(`${markdown.bytes}`).toContain("Move the queue to PostgreSQL");
  expect(`${(await download(page, app.button(/^PDF/))).bytes}`).toMatch(/^%PDF/);
  expect((await download(page, app.button(/^Word/))).name).toMatch(/\.docx$/);
  await app.button("Close").click();

  await app.button("Share").click();
  await expect(app.button("Create link")).toBeVisible();
  await expect(app.dialog.getByRole("checkbox")).toHaveCount(0);
});
