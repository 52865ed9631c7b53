import { readFile } from "node:fs/promises";
import type { Page } from "@playwright/test";
import { bearer, QUESTION } from "./support/app";
import { expect, test } from "./support/fixtures";

test.use({ permissions: ["clipboard-read", "clipboard-write"] });

async function statusWith(page: Page, token: string | null, origin = ""): Promise<number> {
  return (await page.request.get(`${origin}/api/v1/me`, { headers: bearer(token) })).status();
}

async function createToken(page: Page, name: string): Promise<string> {
  await page.getByLabel("Name of the new token").fill(name);
  await page.keyboard.press("Enter");
  return page.getByRole("textbox", { name: "new API token" }).inputValue();
}

test("an API token is shown once, works, and is revoked", async ({ app, page }) => {
  await app.openSignedIn();
  await app.button("Account").click();
  await page.getByRole("link", { name: "Manage account" }).click();
  await page.getByLabel("Name of the new token").fill("未確定");
  await app.confirmCandidate();
  const token = await createToken(page, "A script");
  await app.button("Copy the new API token").click();
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe(token);
  expect(await statusWith(page, token)).toBe(200);

  await page.reload();
  await expect(app.button("Revoke A script")).toBeVisible();
  await expect(app.button("Revoke 未確定")).toHaveCount(0);
  await expect(page.getByRole("textbox", { name: "new API token" })).toHaveCount(0);
  await app.button("Revoke A script").click();
  await app.button("Revoke token").click();
  await expect(app.dialog).toBeHidden();
  await expect(app.button("Revoke A script")).toBeHidden();
  expect(await statusWith(page, token)).toBe(401);
});

test("signing out ends one login, and everywhere ends all but API tokens", async ({
  page,
  sites,
}) => {
  const { app } = await sites.withProvider();
  const statuses = (...tokens: (string | null)[]) =>
    Promise.all(tokens.map((token) => statusWith(page, token, app.origin)));
  async function signInAfresh() {
    await page.context().clearCookies();
    await page.evaluate(() => localStorage.clear());
    await page.goto(`${app.origin}/account`);
    await page.getByRole("main").getByRole("button", { name: "Sign in" }).click();
    await app.answerProvider("Allow");
    await expect(page.getByText("Signed in as person@example.com")).toBeVisible();
    return app.storedToken();
  }

  await app.open();
  const [elsewhere, first] = [await signInAfresh(), await signInAfresh()];
  await app.button("Account").click();
  await app.button("Sign out").click();
  await expect(app.field).toBeVisible();
  expect(await statuses(elsewhere, first)).toEqual([200, 401]);

  const second = await signInAfresh();
  const apiToken = await createToken(page, "A script");
  await app.button("Sign out everywhere").click();
  await app.dialog.getByRole("button", { name: "Sign out everywhere" }).click();
  await expect(app.button("Sign in")).toBeVisible();
  expect(await statuses(elsewhere, second, apiToken)).toEqual([401, 401, 200]);
});

test("a user downloads their data, and deletes their account", async ({ app, page, backend }) => {
  const token = await backend.issueToken("departing@example.com");
  const urls: string[] = [];
  page.on("request", (request) => urls.push(request.url()));
  await app.open({ token });
  await app.ask();
  await app.finished();
  const link = await app.share();

  await page.goto("/account");
  const downloading = page.waitForEvent("download");
  await app.button("Download my data").click();
  const download = await downloading;
  expect(download.suggestedFilename()).toBe("roundtable-account.json");
  expect(JSON.parse(await readFile(await download.path(), "utf8"))).toMatchObject({
    user: { email: "departing@example.com" },
    chats: [{ runs: [{ question: QUESTION }] }],
  });
  expect(urls.filter((url) => url.includes(token))).toEqual([]);

  await app.button("Delete account").click();
  const phrase = page.getByLabel("To confirm");
  await phrase.fill("delete");
  await phrase.press("Enter");
  await expect(app.button("Delete for good")).toBeDisabled();
  await phrase.fill("delete my account");
  await app.confirmCandidate();
  expect(await statusWith(page, token)).toBe(200);
  await phrase.press("Enter");
  await expect(app.button("Sign in")).toBeVisible();
  expect(await statusWith(page, token)).toBe(401);
  await page.goto(link);
  await expect(page.getByRole("heading")).toHaveText("This shared chat is unavailable");
});
