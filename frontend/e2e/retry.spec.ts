import { QUESTION } from "./support/app";
import { expect, test } from "./support/fixtures";

const MAX_RETRIES = 10;
const DRAFT = "The council leans towards";

test("an unfinished conclusion stays until there is a new one", async ({ app, page, backend }) => {
  await backend.cue("break-off");
  await app.open();
  await app.ask();
  await expect(app.button("Retry")).toBeVisible();

  const before = (await backend.cue("mute", "hold:conclusion")).length;
  await app.button("Retry").click();
  await expect
    .poll(async () => (await backend.cue("mute", "hold:conclusion")).length)
    .toBeGreaterThan(before);
  await expect(page.getByText("Writing the conclusion again")).toBeVisible();
  await expect(app.conclusion).toContainText(DRAFT);
  await backend.cue("mute");
  await expect(app.button("Retry")).toBeVisible();
  await expect(app.conclusion).toContainText(DRAFT);
  await page.reload();
  await expect(app.conclusion.getByRole("heading")).toHaveText("Unfinished conclusion");
  await expect(app.conclusion).toContainText(DRAFT);

  await backend.cue("hold:conclusion");
  await app.button("Retry").click();
  await expect(app.conclusion).toContainText("Still disputed");
  await expect(app.conclusion.getByRole("heading")).toHaveText("Conclusion");
  await expect(page.getByText("Writing the conclusion again")).toHaveCount(0);
});

test("Ask again takes the place of Retry after the last one", async ({ app, page, backend }) => {
  await backend.cue("mute");
  await app.openSignedIn();
  await app.ask();
  for (let tries = 0; tries < MAX_RETRIES; tries++) {
    const accepted = page.waitForResponse("**/retry");
    await app.button("Retry").click();
    expect((await accepted).status()).toBe(202);
  }
  await app.button("Ask again").click();
  await expect(app.field).toHaveValue(QUESTION);
  await expect(page.getByRole("main")).not.toContainText(/retr(y|ied)/i);
});
