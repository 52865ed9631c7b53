import { bearer, QUESTION } from "./support/app";
import { expect, test } from "./support/fixtures";

for (const database of ["SQLite", "PostgreSQL"]) {
  test(`signing in mid-run keeps the chat and the draft, on ${database}`, async ({
    page,
    sites,
  }) => {
    const url = database === "PostgreSQL" ? await sites.postgresUrl() : undefined;
    test.skip(url === "", "PostgreSQL is not installed.");
    const { app, backend } = await sites.withProvider(
      url ? { DATABASE_URL: url, ROUNDTABLE_SECRET_KEY: "k".repeat(32) } : {},
    );
    const urls: string[] = [];
    page.on("request", (request) => urls.push(request.url()));
    page.on("framenavigated", (frame) => urls.push(frame.url()));

    await backend.cue("hold:answer");
    await app.open();
    await app.ask();
    await expect(app.turn("Beta Pro")).toContainText("Move it");
    await app.field.fill("An unsent follow-up");
    const chat = page.url();
    await app.button("Sign in").click();
    await app.answerProvider("Allow");

    await expect(app.chats.getByRole("link", { name: QUESTION })).toHaveAccessibleName(/Running/);
    await expect(page).toHaveURL(chat);
    await expect(app.field).toHaveValue("An unsent follow-up");
    await backend.cue();
    await expect(app.conclusion).toContainText("Still disputed");
    await app.finished();
    expect(await backend.cue()).toHaveLength(7);
    await app.button("Account").click();
    await expect(app.dialog).toContainText("person@example.com");

    const token = await app.storedToken();
    const saved = chat.replace("/chat/", "/api/v1/chats/");
    expect(await (await page.request.get(saved, { headers: bearer(token) })).json()).toMatchObject({
      saved: true,
      runs: [{ status: "completed" }],
    });
    expect((await page.request.get(saved)).status()).toBe(404);

    // Every JWT, ours or the provider's, begins with an encoded `{"`.
    const jwt = /eyJ[\w-]+\.eyJ/;
    expect(token).toMatch(jwt);
    expect(urls.filter((url) => url.includes("code_challenge_method=S256"))).not.toEqual([]);
    expect(urls.filter((url) => jwt.test(url) || /(access|id)_token/.test(url))).toEqual([]);
    expect(
      await page.evaluate(() => sessionStorage.getItem("roundtable:sign-in-attempt")),
    ).toBeNull();
  });
}

test("each refusal is shown, and trying again still returns to the chat", async ({
  page,
  context,
  sites,
}) => {
  const { app } = await sites.withProvider({ ROUNDTABLE_ALLOWED_EMAILS: "person@example.com" });
  async function expectRefusal(words: string) {
    await expect(page.getByRole("main")).toContainText(words);
    await expect(page).toHaveURL(`${app.origin}/signin/callback`);
    expect(await app.storedToken()).toBeNull();
    // Or the provider would remember who it was told, and not ask again.
    await context.clearCookies();
    await app.button("Try again").click();
  }

  await app.debate();
  const chat = page.url();
  await app.button("Sign in").click();
  await app.answerProvider("Deny");
  await expectRefusal("The sign-in was cancelled");

  // The provider hands back the state that it is given, with a code that is otherwise good.
  await page.route(
    "**/api/v1/auth/begin",
    async (route) => {
      const begun = await (await route.fetch()).json();
      await route.fulfill({ json: { ...begun, url: begun.url.replace("state=", "state=wrong") } });
    },
    { times: 1 },
  );
  await app.answerProvider("Allow");
  await expectRefusal("This sign-in was begun elsewhere");

  await app.answerProvider("Allow", "stranger@example.com");
  await expectRefusal("open only to certain verified email addresses");

  await page.goto(`${app.origin}/signin/callback?code=planted&state=planted`);
  await expectRefusal("No sign-in is under way in this tab");

  await app.answerProvider("Allow");
  await expect(app.chats.getByRole("link", { name: QUESTION })).toBeVisible();
  await expect(page).toHaveURL(chat);
});
