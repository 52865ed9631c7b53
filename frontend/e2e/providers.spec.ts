import type { Page } from "@playwright/test";
import type { ModelList } from "../src/api/types";
import { MAX_SHOWN_MODELS } from "../src/composer/model-matches";
import { QUESTION } from "./support/app";
import { expect, test } from "./support/fixtures";
import { RARE } from "./support/openrouter";

/** The most that the server takes from one provider. */
const LISTED = 5000;
const DEFAULT_COUNCIL = /^Change the council: GPT-5.5, Claude Sonnet 5, Gemini 3.7 Flash$/;

async function guestModels(page: Page, origin: string): Promise<ModelList> {
  return (await page.request.get(`${origin}/api/v1/models?download=false`)).json();
}

/** All that the page could keep a key in, but for its memory. */
function traces(page: Page): Promise<string> {
  return page.evaluate(() =>
    JSON.stringify([localStorage, sessionStorage, history.state, location.href]).concat(
      document.documentElement.outerHTML,
    ),
  );
}

test("a fresh start goes through a pasted key to a council, with any listed model", async ({
  page,
  sites,
}) => {
  const { app, backend, openRouter, askedOfHub } = await sites.withoutModels({ listed: LISTED });
  const key = page.getByLabel("Key", { exact: true });
  await app.open({ council: JSON.stringify(["local/small", "local/smaller"]) });
  await app.field.fill(QUESTION);
  await expect(app.offer).toContainText("sign in with the link in its terminal");
  await expect(app.offer.getByRole("button")).toHaveText(["Download the small models"]);

  await app.pasteToken(backend.url + backend.signInLink);
  await expect(key).toBeVisible();
  await app.button("Add a project").click();
  await expect(app.dialog).toContainText("roundtable serve --project FOLDER");
  await app.button("Close").click();
  await key.fill("sk-or-wrong");
  await key.press("Enter");
  await expect(page.getByRole("alert")).toHaveText("Choose whose key this is.");
  await app.pasteKey("OpenRouter", "sk-or-wrong");
  await expect(key).toHaveAccessibleDescription(/Copy it again/);
  await expect(key).toBeFocused();
  await expect(key).toHaveAttribute("type", "password");
  await page.getByRole("radio", { name: "Local server" }).check();
  await page.getByRole("radio", { name: "Paste a key" }).check();
  await expect(key).toHaveValue("sk-or-wrong");
  expect((await guestModels(page, backend.url)).awaits_download).toBe(true);

  const good = openRouter.issueKey();
  await app.pasteKey("OpenRouter", ` ${good} `);
  await expect(app.button(DEFAULT_COUNCIL)).toBeVisible();
  await expect(app.field).toBeFocused();
  await expect(app.field).toHaveValue(QUESTION);
  await expect(page.locator(".first-offer, .callout")).toHaveCount(0);
  expect(await traces(page)).not.toContain(good);

  await app.button(DEFAULT_COUNCIL).click();
  const options = page.getByRole("option");
  await expect(options).toHaveCount(MAX_SHOWN_MODELS);
  await expect(options.first()).toContainText("Claude");
  await expect(app.dialog).toContainText(
    `${(LISTED - MAX_SHOWN_MODELS).toLocaleString("en")} more models`,
  );
  await page.getByRole("combobox").fill("heron images");
  await expect(options).toHaveText([/Heron 9B64K context\$0\.20 \/ \$0\.80search · images/]);
  await page.keyboard.press("Enter");
  await page.keyboard.press("Escape");
  await app.ask();
  await app.finished();
  await expect(app.conclusion).toContainText("PostgreSQL");
  await expect(app.turn(RARE.name)).toBeVisible();
  expect(openRouter.called).toContain(RARE.id);
  expect(askedOfHub).toEqual([]);
});

test("the key exchange outlasts a refusal, a reload and a used code, and ends in a council", async ({
  page,
  sites,
}) => {
  const { app, backend, openRouter, askedOfHub } = await sites.withoutModels();
  const callback = `${backend.url}/providers/callback`;
  async function connect() {
    await page.getByRole("radio", { name: "OpenRouter" }).check();
    await app.button("Connect OpenRouter").click();
  }

  await page.goto(backend.url + backend.signInLink);
  await app.field.fill(QUESTION);
  await connect();
  await app.button("Deny").click();
  await expect(page.getByText("The connection was cancelled")).toBeVisible();
  await page.reload();
  await expect(page.getByText("No connection is under way")).toBeVisible();
  await app.button("Try again").click();
  await app.button("Authorize").click();

  await expect(app.button(DEFAULT_COUNCIL)).toBeVisible();
  await expect(page).toHaveURL(`${backend.url}/`);
  await expect(app.field).toHaveValue(QUESTION);
  expect(await traces(page)).not.toMatch(/sk-or-|key-exchange-attempt/);
  await app.ask();
  await app.finished();
  await expect(app.conclusion).toContainText("PostgreSQL");
  expect(openRouter.called).toContain("anthropic/claude-sonnet-5");
  expect(askedOfHub).toEqual([]);

  await app.button("Account").click();
  await page.getByRole("link", { name: "Providers" }).click();
  await connect();
  await expect(app.button("Authorize")).toBeVisible();
  await page.goto(`${callback}?code=${openRouter.issued[0]}`);
  await expect(page.getByText("OpenRouter did not accept the code")).toBeVisible();
  await expect(page).toHaveURL(callback);
  await page.getByRole("link", { name: "See your providers" }).click();
  await expect(app.provider("openrouter")).toContainText("20 models · has a key");
});

test("after a download that fails, an operator adds, edits and removes a server, and sets defaults", async ({
  page,
  sites,
}) => {
  const { app, backend, openRouter, askedOfHub } = await sites.withoutModels();
  await page.goto(backend.url + backend.signInLink);
  await app.button("Download the small models").click();
  await expect(app.offer).toBeHidden();
  await expect.poll(() => askedOfHub).not.toEqual([]);
  await page.getByRole("link", { name: "Set up a provider" }).click();

  const address = page.getByLabel("Address");
  await page.getByRole("radio", { name: "Local server" }).check();
  await app.button("Ollama").click();
  await expect(address).toHaveValue("http://localhost:11434/v1");
  await address.fill(`${openRouter.url}/nowhere`);
  await page.getByLabel("Key, if it needs one").fill("for-the-first-address");
  await app.button("Test and save").click();
  await expect(address).toHaveAccessibleDescription(/no list of models/);
  await address.fill(backend.gatewayUrl);
  await app.button("Test and save").click();
  await expect(page.getByText("ollama works, and offers 7 models.")).toBeVisible();

  const row = app.provider("ollama");
  const key = row.getByLabel("Key, if it needs one");
  await app.button("Edit ollama").click();
  await expect(key).toHaveValue("");
  await row.getByLabel("Address").fill(`${openRouter.url}/api/v1`);
  await expect(key).toHaveAccessibleDescription(/must be given again/);
  await row.getByRole("button", { name: "Test and save" }).click();
  await expect(key).toBeFocused();
  await key.fill(openRouter.issueKey({ credit: false }));
  await key.press("Enter");
  await expect(row.locator(".callout")).toContainText(/credit/i);
  await app.button("Edit ollama").click();
  await row.getByLabel("Address").fill(backend.gatewayUrl);
  await row.getByLabel("Remove the stored key").check();
  await row.getByRole("button", { name: "Test and save" }).click();
  await expect(row).toContainText("7 models · no key");
  await expect(row.locator(".callout")).toHaveCount(0);

  async function pick(button: string, ...names: string[]) {
    await app.button(button).click();
    for (const name of names) await page.getByRole("option", { name }).click();
    await page.keyboard.press("Escape");
    await expect(page.getByRole("dialog")).toBeHidden();
  }
  await pick("Add a seat", "Delta Mini");
  await pick("Add an organizer", "Omega", "Beta Pro");
  await page.getByRole("radio", { name: "A model" }).check();
  await pick("Choose the checker", "Alpha Large", "Gamma 3");
  await page.getByLabel("Keep users to the curated models").check();
  await app.button("Save the defaults").click();
  await expect(page.getByRole("group", { name: "Default seats" })).toContainText("at least 2");
  await pick("Add a seat", "Epsilon Flash");
  await app.button("Save the defaults").click();
  await expect(page.getByText("Saved.", { exact: true })).toBeVisible();
  await page.getByLabel("Tavily key").fill("tvly-scripted");
  await app.button("Save the key").click();
  await expect(app.button("Remove the key")).toBeVisible();
  expect(await traces(page)).not.toContain("tvly-scripted");
  expect(await guestModels(page, backend.url)).toMatchObject({
    organizers: ["west/organizer", "south/beta"],
    checker: "west/gamma",
    search: true,
  });

  await page.getByRole("link", { name: "AI RoundTable" }).click();
  await expect(app.button("Change the council: Delta Mini, Epsilon Flash")).toBeVisible();
  await page.goBack();
  await expect(page.getByLabel("Keep users to the curated models")).toBeChecked();
  await app.button("Remove ollama").click();
  await app.button("Cancel").click();
  await app.button("Remove ollama").click();
  await app.button("Remove provider").click();
  await expect(page.getByText("There is no provider yet.")).toBeVisible();
});

test("what the environment sets is read-only, and only an operator sees any of it", async ({
  app,
  page,
  backend,
}) => {
  const asked: string[] = [];
  page.on("request", (request) => asked.push(new URL(request.url()).pathname));
  await page.goto("/providers");
  await expect(page.getByRole("heading", { name: "You are not signed in" })).toBeVisible();

  await app.openSignedIn();
  await app.button("Account").click();
  await expect(app.dialog.getByRole("link")).toHaveText(["Manage account", "Usage"]);
  for (const path of ["/providers", "/providers/callback?code=planted"]) {
    await page.goto(path);
    await expect(page.getByRole("heading", { name: "There is no page here" })).toBeVisible();
  }
  expect(asked.filter((path) => /^\/api\/v1\/(providers|defaults|key-)/.test(path))).toEqual([]);

  await app.open({ token: await backend.issueToken("owner@localhost") });
  await expect(app.button(/^Change the council/)).toBeVisible();
  await expect(page.locator(".first-offer, .callout")).toHaveCount(0);
  await page.goto("/providers");
  const providers = page.getByRole("list", { name: "Providers" });
  const organizer = page.getByRole("group", { name: "Organizer" });
  await expect(providers).toContainText("set in ROUNDTABLE_GATEWAY_URL");
  await expect(organizer).toContainText(/Omega.*set in ROUNDTABLE_ORGANIZER/);
  await expect(providers.or(organizer).getByRole("button")).toHaveCount(0);
  await expect(page.getByText("set in TAVILY_API_KEY")).toBeVisible();
});
