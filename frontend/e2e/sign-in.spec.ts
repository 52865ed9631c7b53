import { QUESTION } from "./support/app";
import { expect, test } from "./support/fixtures";

test("the printed link signs in once, keeps the guest's chat, and leaves the address bar", async ({
  app,
  page,
  backend,
}) => {
  const link = backend.signInLink;
  await app.debate();
  await app.type("A follow-up");
  const chat = page.url();
  await page.goto(link);
  await expect(app.chats.getByRole("link", { name: QUESTION })).toBeVisible();
  await expect(page).toHaveURL(chat);
  await expect(app.field).toHaveValue("A follow-up");

  await page.getByRole("link", { name: "New chat" }).click();
  await expect(page).toHaveURL("/");
  await app.type("A private draft");
  await app.button("Account").click();
  await app.button("Sign out").click();
  await expect(app.button("Sign in")).toBeVisible();
  await expect(app.field).toBeEmpty();

  await page.goto(link);
  await expect(page.getByRole("heading")).toHaveText("This link did not sign you in");
  await expect(page).toHaveURL("/signin");
});

test("the lock on Auditable explains itself, and a token opens it", async ({
  app,
  page,
  token,
}) => {
  await app.open();
  await page.getByRole("tab", { name: "Auditable needs sign-in" }).click();
  await expect(page.getByText("Auditable needs an account")).toBeVisible();
  const field = page.getByLabel("Token or sign-in link");
  await app.button("Sign in to unlock").click();
  await expect(field).toBeFocused();
  await page.keyboard.press("Escape");
  await expect(app.button("Sign in to unlock")).toBeFocused();

  await page.keyboard.press("Enter");
  await field.fill("not.a.token");
  await field.press("Enter");
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText(/token/i);
  await field.fill(` ${token} `);
  await field.press("Enter");
  await expect(app.field).toBeVisible();
  await expect(page.getByRole("tab", { selected: true })).toHaveAccessibleName("Auditable");
});

test("a guest's Share offers sign-in, and a pasted token keeps the chat", async ({
  app,
  page,
  token,
}) => {
  await app.open();
  await app.ask("Asked as a guest");
  await app.field.fill("A follow-up");
  await app.button("Share").click();
  await expect(app.dialog).toContainText("Sharing needs an account");
  await page.getByLabel("Token or sign-in link").fill(token);
  await page.keyboard.press("Enter");
  await expect(app.chats.getByRole("link", { name: "Asked as a guest" })).toBeVisible();
  await expect(app.field).toHaveValue("A follow-up");
  expect((await app.saved()).saved).toBe(true);
});

test("a signed-in user who opens a guest's chat is offered to save it", async ({ app, page }) => {
  await app.open();
  await app.ask("Found by its address");
  const chat = page.url();
  await app.openSignedIn();
  await page.goto(chat);
  await expect(page.getByText("This is a guest's chat")).toBeVisible();
  expect((await app.saved()).saved).toBe(false);

  await app.button("Save to my chats").click();
  await expect(app.chats.getByRole("link", { name: "Found by its address" })).toBeVisible();
  await expect(page.getByText("This is a guest's chat")).toBeHidden();
  await expect(app.button("Share")).toBeVisible();
});

test("a send that the server refuses with LOGIN_REQUIRED offers sign-in", async ({ app, page }) => {
  await app.open();
  // The page itself never asks for Auditable as a guest.
  await page.route("**/api/v1/chats", (route) =>
    route.continue({ postData: { mode: "auditable" } }),
  );
  await app.type();
  await app.field.press("Enter");
  await page.getByRole("alert").getByRole("button", { name: "Sign in" }).click();
  await expect(app.dialog).toHaveAccessibleName("Sign in");
});
