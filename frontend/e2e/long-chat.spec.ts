import type { Page } from "@playwright/test";
import { REPORT } from "./support/app";
import { expectNoViolation } from "./support/axe";
import { expect, test } from "./support/fixtures";
import { History } from "./support/history";

const DIRECT = { protocol: "direct", models: ["north/alpha"] };

function question(page: Page, number: number) {
  return page.getByRole("heading", { level: 2, name: `Question ${number}.`, exact: true });
}

test("a long chat opens at its end, and earlier runs come with nothing moving", async ({
  app,
  page,
  token,
}) => {
  const history = new History(page, token);
  const chatId = await history.add("Long");
  await history.askMany(chatId, 1, 22, DIRECT);
  await app.openSignedIn();
  await page.goto(`/chat/${chatId}`);
  const runs = page.locator(".run");
  await expect(question(page, 22)).toBeInViewport();
  await expect(runs).toHaveCount(10);

  await page.route("**/runs?before=*", (route) => route.abort(), { times: 1 });
  await page.locator(".thread-scroller").evaluate((scroller) => scroller.scrollTo(0, 0));
  await expect(page.getByRole("alert").filter({ hasText: "did not load" })).toBeVisible();
  await expectNoViolation(page, "earlier runs that did not load");
  const place = await question(page, 13).boundingBox();
  await app.button("Try again").press("Enter");
  await expect(runs).toHaveCount(20);
  await expect(question(page, 13)).toBeInViewport();
  expect((await question(page, 13).boundingBox())?.y).toBeCloseTo(place?.y ?? 0, 0);

  // A new run fetches the chat's end again, and keeps what was loaded before it.
  await app.ask("Question 23.");
  await app.finished();
  await expect(runs).toHaveCount(21);

  await app.button("2 earlier questions").focus();
  await expect(runs).toHaveCount(23);
  await expect(runs.first()).toBeFocused();
  await expect(question(page, 3)).toBeInViewport();

  // A run that was drawn and is now far away has shed its layout, and the browser still finds in it.
  await page.evaluate(() => location.assign("#:~:text=Question%2022."));
  await expect(question(page, 22)).toBeInViewport();
});

test("a link, a search and a cited file reach runs that are not loaded", async ({
  app,
  page,
  backend,
  token,
}) => {
  await app.openSignedIn();
  await app.attach(REPORT);
  await expect(app.button(/^Preview load-report/)).toBeVisible();
  await app.ask("Question 1.");
  await app.finished();
  const { id: chatId, runs } = await app.saved();
  const history = new History(page, token);
  await history.askMany(chatId, 2, 10, DIRECT);
  await history.ask(chatId, "Question 11.", { protocol: "direct", about_turn: "T2" });
  await backend.cue("sourced");
  await history.ask(chatId, "Question 12.");

  await page.reload();
  await expect(page.locator(".run")).toHaveCount(10);
  await app.button("Go to turn T2").click();
  await expect(page.locator('[data-turn="T2"]')).toBeFocused();
  await expect(page.locator('[data-turn="T2"]')).toBeInViewport();
  await page.keyboard.press("Escape");
  await expect(app.button("Go to turn T2")).toBeFocused();

  await page.goto(`/chat/${chatId}?found=${runs[0]?.id}`);
  await expect(app.conclusion.first()).toBeInViewport();
  await expect(page.locator(".run-result").first()).toBeFocused();

  await page.reload();
  await app
    .button(/^Sources/)
    .last()
    .click();
  await expect(question(page, 1)).toHaveCount(0);
  await app
    .button(/^Open in the file/)
    .last()
    .click();
  await expect(app.dialog.locator("[data-cited]")).toContainText("Tuesday");
  await page.keyboard.press("Escape");
  await expect(app.button(/^Open in the file/).last()).toBeInViewport();

  // The boundary counts from the chat's first run, loaded or not.
  await page.reload();
  await app.ring.click();
  await app.button("Compact now").click();
  await expect(page.locator(".boundary + .run h2")).toHaveText("Question 11.");
});
