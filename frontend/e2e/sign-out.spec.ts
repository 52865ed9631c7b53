import type { Page, Route } from "@playwright/test";
import { App, bearer } from "./support/app";
import { expect, test } from "./support/fixtures";

const SIGNED_OUT = "You have been signed out.";

/** The names of all that the page's origin has stored, in this tab and for all tabs. */
function storedKeys(page: Page): Promise<string[]> {
  return page.evaluate(() => [localStorage, sessionStorage].flatMap(Object.keys).sort());
}

async function statusWith(page: Page, token: string | null): Promise<number> {
  return (await page.request.get("/api/v1/me", { headers: bearer(token) })).status();
}

/** As the user would in another browser, in which they have pasted `token`. */
async function elsewhere(page: Page, token: string, method: "post" | "delete", path: string) {
  const pasted = await page.request.post("/api/v1/auth/token", { data: { token } });
  const headers = bearer((await pasted.json()).token);
  await page.request[method](`/api/v1${path}`, { headers, failOnStatusCode: true });
}

for (const [name, method, path] of [
  ["signing out everywhere", "post", "/auth/logout-everywhere"],
  ["deleting the account", "delete", "/me"],
] as const) {
  test(`${name} leaves nothing of the user's in another browser`, async ({
    app,
    page,
    context,
    backend,
    token: nextUsersToken,
  }) => {
    const token = await backend.issueToken(`${method}@example.com`);
    await app.open({ theme: "dark" });
    await app.pasteToken(token);
    await app.writeNote("Secret note");
    await app.ask("Secret question");
    await app.draftDecision("Accept", "Secret decision");
    await app.field.fill("Secret follow-up");
    const second = new App(await context.newPage(), "");
    await second.page.goto(page.url());
    await expect(second.field).toHaveValue("Secret follow-up");
    await second.page.evaluate(() => sessionStorage.setItem("roundtable:sign-in-page", "/chat/x"));
    await app.chats.getByRole("link", { name: "New chat" }).click();
    await app.attach({ "Secret.txt": "Secret file" });
    await expect(app.button(/^Preview Secret/)).toBeVisible();
    await app.type("Secret draft");

    await elsewhere(page, token, method, path);
    await page.reload();
    await expect(page.getByText(SIGNED_OUT)).toBeVisible();
    await expect(app.field).toBeEmpty();
    await expect(second.page.getByRole("heading")).toHaveText("This chat is not here");
    for (const tab of [page, second.page]) {
      expect(await storedKeys(tab)).toEqual(["roundtable:theme"]);
      expect(await tab.content()).not.toContain("Secret");
    }

    await app.type("The next person's question");
    await app.pasteToken(nextUsersToken);
    await app.field.press("Enter");
    await expect(app.conclusion).toBeVisible();
    expect(await app.saved()).toMatchObject({
      context_note: "",
      runs: [{ question: "The next person's question", attachments: [] }],
    });
  });
}

test("a page that nobody touches finds out that its login has ended", async ({
  app,
  page,
  backend,
}) => {
  const token = await backend.issueToken("absent@example.com");
  await page.clock.install();
  await app.open({ token });
  await app.type("Secret draft");
  await page.waitForLoadState("networkidle");
  await elsewhere(page, token, "post", "/auth/logout-everywhere");
  await page.clock.runFor(60_000);
  await expect(page.getByText(SIGNED_OUT)).toBeVisible();
  await expect(app.field).toBeEmpty();
});

for (const [next, draft] of [
  ["away@example.com", "A long draft"],
  ["another@example.com", ""],
] as const) {
  test(`after a login has run out, ${next} finds ${JSON.stringify(draft)}`, async ({
    app,
    page,
    backend,
  }) => {
    await app.open();
    await app.pasteToken(await backend.issueToken("away@example.com"));
    await app.type("A long draft");
    // The server refuses an expired login just as it does a revoked one.
    await page.request.post("/api/v1/auth/logout", { headers: bearer(await app.storedToken()) });
    await page.clock.setFixedTime(Date.now() + 31 * 24 * 3_600_000);
    await page.reload();
    await expect(page.getByText(SIGNED_OUT)).toBeVisible();
    await expect(app.field).toBeEmpty();

    await app.pasteToken(await backend.issueToken(next));
    await expect(app.field).toHaveValue(draft);
    expect(await storedKeys(page)).not.toContain("roundtable:set-aside");
  });
}

test("a question that waits for its file is not sent as a guest's when the login ends", async ({
  app,
  page,
  backend,
}) => {
  const token = await backend.issueToken("interrupted@example.com");
  await app.open({ token });
  await app.writeNote("Secret note");
  const upload = new Promise<Route>((held) => void page.route("**/attachments", held));
  await app.attach({ "notes.txt": "Some text" });
  await app.type("Secret question");
  await app.field.press("Enter");
  const request = await upload;
  const sent: string[] = [];
  // Until the login ends, the draft may still go to its owner's search for earlier decisions.
  page.on("request", (each) => each.headers().authorization || sent.push(each.postData() ?? ""));

  await page.request.post("/api/v1/auth/logout", { headers: bearer(token) });
  await request.continue();
  await expect(page.getByText(SIGNED_OUT)).toBeVisible();
  await app.ask("The next person's question");
  expect(sent.join()).toContain("The next person's question");
  expect(sent.join()).not.toContain("Secret");
});

test("an account that replaces another in a second tab sees nothing of it", async ({
  page,
  context,
  sites,
}) => {
  const { app, backend } = await sites.with({});
  await app.open({ token: await backend.issueToken("replaced@example.com") });
  await app.type("Secret draft");
  await page.getByLabel("Search your chats").fill("Secret search");
  await (await context.newPage()).goto(backend.url + backend.signInLink);

  await expect(page.getByLabel("Search your chats")).toBeEmpty();
  await expect(app.field).toBeEmpty();
  await app.button("Account").click();
  await expect(app.dialog).toContainText("owner@localhost");
});

test("words that an earlier version kept after a login expired are removed", async ({
  app,
  page,
}) => {
  await app.open({ "private:owner": "someone", "private:draft:new": "Secret draft" });
  await expect(app.field).toBeEmpty();
  expect(await storedKeys(page)).toEqual([]);
});

test("a pasted API token is never stored, and Sign out leaves it working", async ({
  app,
  page,
  backend,
}) => {
  const token = await backend.issueToken("scripter@example.com");
  await app.open();
  await app.pasteToken(token);
  const login = await app.storedToken();
  expect(login).not.toBe(token);
  await app.button("Account").click();
  await app.button("Sign out").click();
  await expect(app.button("Sign in")).toBeVisible();
  expect([await statusWith(page, login), await statusWith(page, token)]).toEqual([401, 200]);
});

test("an API token that an earlier version stored becomes a login, unless the user has signed out everywhere", async ({
  app,
  page,
  backend,
}) => {
  const token = await backend.issueToken("early@example.com");
  const stored = { token, "private:owner": "early", "private:draft:new": "A draft" };
  await app.open(stored);
  await expect.poll(() => app.storedToken()).not.toBe(token);
  await expect(app.field).toHaveValue("A draft");
  await page.goto("/account");
  await app.button("Sign out everywhere").click();
  await app.dialog.getByRole("button", { name: "Sign out everywhere" }).click();
  await expect(app.button("Sign in")).toBeVisible();
  expect(await statusWith(page, token)).toBe(200);

  await app.open(stored);
  await expect(page.getByText(SIGNED_OUT)).toBeVisible();
  await expect(app.field).toBeEmpty();
  expect(await storedKeys(page)).toEqual([]);
});
