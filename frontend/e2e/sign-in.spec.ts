import { expect, test } from "./support/fixtures";

test("the printed link signs in once, and leaves the address bar", async ({
  app,
  page,
  backend,
}) => {
  const link = backend.signInLink.pathname + backend.signInLink.hash;
  await page.goto(link);
  await expect(page.getByText("Your chats will be saved here.")).toBeVisible();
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

test("a revoked token signs the page out, visibly, and keeps the draft", async ({
  app,
  page,
  backend,
}) => {
  const token = await backend.issueToken("leaver@example.com");
  await app.open({ token });
  await expect(page.getByText("Your chats will be saved here.")).toBeVisible();
  await app.type("Kept");
  await page.request.post("/api/v1/auth/logout", { headers: { Authorization: `Bearer ${token}` } });
  await app.field.press("Enter");
  await expect(page.getByText("You have been signed out.")).toBeVisible();
  await expect(app.button("Sign in")).toBeVisible();
  await expect(app.field).toHaveValue("Kept");
  await expect(page).toHaveURL("/");
});
