import { QUESTION } from "./support/app";
import { expect, test } from "./support/fixtures";
import { FIVE_SEATS } from "./support/models";

test("a guest sees what is left, is offered a council that fits, and then sign-in", async ({
  app,
  page,
}) => {
  const left = page.getByText("left as a guest");
  await app.open({ council: JSON.stringify(FIVE_SEATS), rounds: "5" });
  await expect(left).toContainText("50 of 50 hits");
  await app.ask();
  await expect(page.getByRole("alert")).toContainText("needs 31 hits, and you have 19 left");
  await expect(left).toContainText("19 of 50 hits");
  await expect(app.conclusion).toBeInViewport({ ratio: 1 });

  await app.button("Use 5 seats and 2 rounds").click();
  await expect(page.getByRole("alert")).toBeHidden();
  await expect(app.button(/hits/)).toContainText("16 hits");
  await app.ask("And now?");
  await expect(left).toContainText("3 of 50 hits");
  await app.button("Consult with 2 seats").click();
  await app.ask("And in short?");
  await expect(page.getByRole("alert")).toContainText("No council fits");
  await expect(left).toContainText("0 of 50 hits");

  await app.type("One more");
  const refusal = page.waitForResponse("**/runs");
  await app.field.press("Enter");
  expect((await (await refusal).json()).code).toBe("GUEST_MESH_QUOTA_EXCEEDED");
  await page.getByRole("alert").getByRole("button", { name: "Sign in" }).click();
  await expect(app.dialog).toHaveAccessibleName("Sign in");
  await page.keyboard.press("Escape");
  await expect(app.field).toHaveValue("One more");
});

test("a run holds its hits, and Stop gives back those not sent", async ({ app, page, backend }) => {
  const left = page.getByText("left as a guest");
  await backend.cue("hold:answer");
  await app.open();
  await app.ask();
  await expect(left).toContainText("43 of 50 hits");
  for (const model of ["Alpha", "Beta", "Gamma"]) {
    await expect(app.turn(model).locator(".prose")).toBeVisible();
  }
  await app.button("Stop").click();
  await expect(left).toContainText("47 of 50 hits");
});

test("the daily caps, of all guests and of one user, each suggest a council", async ({
  page,
  sites,
}) => {
  const { app, backend } = await sites.with({
    ROUNDTABLE_GUEST_HITS_PER_DAY: "6",
    ROUNDTABLE_USER_HITS_PER_DAY: "12",
  });
  await app.open();
  await app.type();
  await app.field.press("Enter");
  await expect(page.getByRole("alert")).toContainText("guests together have 6 left today");
  await expect(app.field).toHaveValue(QUESTION);
  await app.button("Use 2 seats and 1 round").click();
  await app.ask();
  await expect(page.getByText("45 of 50 hits")).toBeVisible();

  await page.goto(app.origin + backend.signInLink);
  await expect(page.getByText("left today")).toContainText("12 of 12 hits");
  await app.finished();
  await app.button("Debate, 1 round").click();
  await page.getByRole("radio", { name: "5", exact: true }).check();
  await page.keyboard.press("Escape");
  await expect(page.getByRole("alert")).toContainText("needs 13 hits, and you have 12 left today");
  await app.button("Use 2 seats and 4 rounds").click();
  await app.ask("And now?");
  await app.button("Ask one seat directly").click();
  await app.ask("And in short?");
  await expect(page.getByRole("alert")).toContainText("No council fits. The day ends at midnight");
  await expect(page.getByRole("alert").getByRole("button")).toHaveCount(0);
});

test("a site without guests says so, and keeps the question through sign-in", async ({
  page,
  sites,
}) => {
  const { app } = await sites.withProvider({ ROUNDTABLE_GUESTS: "false" });
  await app.open();
  await expect(page.getByText("This site takes no questions from guests.")).toBeVisible();
  await app.field.fill(QUESTION);
  await expect(app.button("Send")).toBeDisabled();

  await page.getByRole("main").getByRole("button", { name: "Sign in" }).click();
  await app.answerProvider("Allow");
  await expect(app.field).toHaveValue(QUESTION);
  await expect(app.button("Send")).toBeEnabled();
  await expect(page.getByText(/hits left/)).toHaveCount(0);
});
