import type { Page } from "@playwright/test";
import { App } from "./support/app";
import { expect, test } from "./support/fixtures";

const BETA_SAYS = [
  "Move it, as long as the load stays modest. One database means one backup and one set of alerts.",
  "LoadBetter fitLight 🪶PostgreSQLAbove 5,000 jobs a secondRedisBurstyMeasure first",
  "These limits are my own estimate, and not a benchmark.",
];

/** Checked before the turn finishes, since finishing replaces the text and would hide a fault. */
async function expectWholeStream(app: App) {
  await expect(app.turn("Beta Pro").locator(".prose > *")).toHaveText(BETA_SAYS);
  await expect(app.turn("Beta Pro")).toHaveAttribute("data-status", "streaming");
}

const chatLink = (page: Page, name: string) =>
  page.getByRole("navigation").getByRole("link", { name });

test("a reload mid-run loses and repeats nothing", async ({ app, page, backend }) => {
  const before = await backend.cue("slow", "hold:answer");
  await app.open();
  await app.ask();
  await expect(app.turn("Beta Pro")).toContainText("Move it");
  await page.reload();
  await expectWholeStream(app);
  await backend.cue();
  await expect(app.conclusion).toContainText("Still disputed");
  await expect(page.locator("[data-turn]")).toHaveCount(6);
  expect((await backend.cue()).slice(before.length)).toHaveLength(7);
});

test("a dropped connection resumes after its last event", async ({
  app,
  page,
  backend,
  wire,
  expectedErrors,
}) => {
  // The cut may also catch the highlighter or KaTeX on its way, which leaves plain text.
  expectedErrors.push(/Unable to preload CSS|Failed to fetch dynamically imported module/);
  await backend.cue("slow", "hold:answer");
  await app.open();
  await app.ask();
  await expect(app.turn("Beta Pro")).toContainText("Move it");
  wire.cut();
  await expect(page.getByText("Reconnecting")).toBeVisible();
  const resumed = page.waitForResponse("**/events");
  wire.mend();
  expect(await (await resumed).request().headerValue("Last-Event-ID")).toMatch(/:\d+$/);
  await expectWholeStream(app);
  await expect(page.getByText("Reconnecting")).toBeHidden();
});

test("a second tab sees a new run, and can stop it", async ({
  app,
  page,
  context,
  backend,
  token,
}) => {
  await app.debate();
  const second = new App(await context.newPage(), token);
  await second.page.goto(page.url());
  await expect(second.conclusion).toBeVisible();

  await backend.cue("hold:answer");
  await app.ask("And with fifty people?");
  await expectWholeStream(second);
  await second.button("Stop").click();
  await expect(page.getByText("This run was stopped.")).toBeVisible();
});

test("switching chats mid-run keeps the run and each draft", async ({ app, page, backend }) => {
  await backend.cue("slow", "hold:answer");
  await app.openSignedIn();
  await app.ask("A question to come back to");
  await app.field.fill("An unsent follow-up");
  await page.getByRole("link", { name: "New chat" }).click();
  await expect(app.field).toBeEmpty();

  const link = chatLink(page, "A question to come back to");
  await expect(link).toHaveAccessibleName(/Running/);
  await link.click();
  await expectWholeStream(app);
  await expect(app.field).toHaveValue("An unsent follow-up");
  await backend.cue();
  await expect(link).not.toHaveAccessibleName(/Running/);
});

test("a missing chat or page offers a way on", async ({ app, page }) => {
  await page.goto("/nowhere");
  await expect(page.getByRole("heading")).toHaveText("There is no page here");
  await page.goto("/chat/gone");
  await expect(page.getByRole("heading")).toHaveText("This chat is not here");
  await page.getByRole("link", { name: "Start a new chat" }).click();
  await expect(app.field).toBeFocused();
});

test("the offline page recovers by itself, with the draft", async ({ app, page }) => {
  await app.open();
  await app.type("Still here");
  await page.route("**/api/**", (route) => route.abort());
  await page.reload();
  await expect(page.getByRole("heading")).toHaveText("The server is not answering");
  await page.unrouteAll();
  await expect(app.field).toHaveValue("Still here");
});

test("a crashed page leaves the rest of the app working", async ({ app, page, expectedErrors }) => {
  expectedErrors.push(/TypeError/);
  await page.route("**/api/v1/chats/*", (route) => route.fulfill({ json: { runs: [{}] } }));
  await page.goto("/chat/damaged");
  await expect(page.getByRole("heading")).toHaveText("This page ran into a fault");
  await page.getByRole("link", { name: "AI RoundTable" }).click();
  await expect(app.field).toBeVisible();
});

test("the API's documentation loads from this server alone", async ({ app }) => {
  await app.page.goto("/schema");
  await expect(app.page.getByText("/api/v1/runs/{run_id}/events")).toBeVisible();
});

test("a popup that cannot load leaves the thread readable", async ({
  app,
  page,
  wire,
  expectedErrors,
}) => {
  expectedErrors.push(/dynamically imported module/);
  await app.debate();
  wire.cut();
  await app.button("Tools").click();
  await expect(page.getByRole("alert")).toContainText("did not load");
  await expect(app.conclusion).toBeVisible();
});
