import { QUESTION } from "./support/app";
import { expect, test } from "./support/fixtures";

// A header of the tests' own would not pass the API's CORS check.
test.use({ extraHTTPHeaders: {} });

test("a separately hosted app holds a council, signs in and shares", async ({ page, sites }) => {
  const { app, backend } = await sites.hostedSeparately();
  expect(app.origin).not.toBe(backend.url);

  await backend.cue("hold:answer");
  await app.open();
  const stream = page.waitForRequest("**/events");
  await app.ask();
  expect(new URL((await stream).url()).origin).toBe(backend.url);
  await expect(app.turn("Gamma 3").locator(".katex")).toBeVisible();
  await backend.cue();
  await expect(app.conclusion).toContainText("Still disputed");
  await app.finished();

  await app.button("Sign in").click();
  await app.answerProvider("Allow");
  await expect(app.chats.getByRole("link", { name: QUESTION })).toBeVisible();
  const link = await app.share();
  expect(new URL(link).origin).toBe(app.origin);

  const response = await page.goto(link);
  await expect(app.conclusion).toContainText("Still disputed");
  await expect(page.locator("head meta[name=robots]")).toHaveAttribute("content", /noindex/);
  expect(response?.headers()).toMatchObject({
    "content-security-policy": expect.stringContaining(`connect-src 'self' ${backend.url};`),
    "referrer-policy": "no-referrer",
    "x-robots-tag": "noindex, nofollow",
  });
});
