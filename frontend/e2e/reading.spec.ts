import { expect, test } from "./support/fixtures";
import { openSharedAnswer } from "./support/shared-answer";

test("a round in which every call failed is not ticked", async ({ app, page, backend }) => {
  await backend.cue("no-debate");
  await app.debate();
  const stages = page.getByRole("list", { name: "Stages" }).getByRole("listitem");
  await expect(stages).toHaveText([/Answers.*done/, /Critique 1.*failed/, /Conclusion.*done/]);
});

test("a turn says what was left out of its request", async ({ page, sites }) => {
  // A server of its own, since a server remembers what a model has refused.
  const { app, backend } = await sites.with({});
  await backend.cue("no-schema");
  await app.open({ token: await backend.issueToken("someone@example.com"), mode: "auditable" });
  await app.ask();
  await app.finished();
  const changes = { name: "Changes to the request" };
  await expect(app.turn("Beta Pro", 1).getByRole("list", changes)).toContainText("JSON");
  await expect(page.getByRole("list", changes)).toHaveCount(1);
  await expect(app.brief).toContainText("Move the queue");
});

test("on a phone, the seats' tabs stay in view while a long answer streams", async ({
  app,
  page,
  backend,
}) => {
  await page.setViewportSize({ width: 375, height: 667 });
  await backend.cue("long", "hold:answer");
  await app.open();
  await app.ask();
  await expect(app.button("Copy turn T1")).toBeInViewport();
  await expect(app.turn("Alpha Large").getByRole("table")).toHaveCount(4);
  await expect(page.getByRole("heading", { level: 2 })).not.toBeInViewport();
  const tabs = page.getByRole("tablist", { name: "Seats" });
  await expect(tabs).toBeInViewport({ ratio: 1 });

  await tabs.getByRole("tab").nth(1).click();
  await expect(app.turn("Beta Pro").locator(".prose > *").first()).toBeInViewport();
  await expect(tabs).toBeInViewport({ ratio: 1 });
});

test("the browser's Back and Forward follow a citation's jump", async ({ app, page }) => {
  await app.audit();
  const [chat, citation] = [page.url(), app.citation("Move the queue", "Alpha Large")];
  await citation.click();
  await expect(app.cited.first()).toBeInViewport();

  await page.goBack();
  await expect(citation).toBeFocused();
  await expect(citation).toBeInViewport();
  await expect(app.cited).toHaveCount(0);
  await expect(page).toHaveURL(chat);

  await page.goForward();
  await expect(app.cited.first()).toBeInViewport();
  await page.reload();
  await expect(app.brief).toBeVisible();
  await page.goBack();
  await expect(citation).toBeFocused();
});

test("Esc after a jump leaves no step behind for Back", async ({ app, page }) => {
  await app.audit();
  const citation = app.citation("Move the queue", "Alpha Large");
  await citation.click();
  await expect(app.cited.first()).toBeInViewport();
  await page.keyboard.press("Escape");
  await expect(citation).toBeFocused();

  await page.goBack();
  await expect(app.brief).toHaveCount(0);
});

test("sums, brackets, cells, formulas and a broken-off end read as meant", async ({
  app,
  page,
}) => {
  const text = String.raw`So 2*3*4 = 24, array\[0\] costs $5 or $10, and it takes $O(n \log n)$.

| Plan | Notes |
|---|---|
| A | one<br>two |

It is **nearly done`;
  await openSharedAnswer(page, { text, status: "stopped" });
  await app.button(/^Independent answers/).click();

  const prose = page.locator("[data-turn] .prose");
  await expect(prose).toContainText("So 2*3*4 = 24, array[0] costs $5 or $10, and");
  await expect(prose.locator(".katex")).toHaveCount(1);
  await expect(prose.locator("td br")).toHaveCount(1);
  await expect(prose.locator("strong")).toHaveText("nearly done");
});

test("a run of 200,000 stars is shown as written, and the page goes on", async ({ app, page }) => {
  await openSharedAnswer(page, { text: `**Yes.**\n\n${"*".repeat(200_000)}end` });
  await app.button(/^Independent answers/).click();
  await expect(page.getByText("too long or too dense to format")).toBeVisible();
  await expect(page.locator("[data-turn] strong")).toHaveText("Yes.");
});
