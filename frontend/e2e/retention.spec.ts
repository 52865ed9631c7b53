import { expect, test } from "./support/fixtures";

test("once a run's traces are removed, its dialogs give the server's reason", async ({
  app,
  page,
}) => {
  const json = { code: "TRACE_REMOVED", detail: "Retention has removed this prompt." };
  await app.debate();
  await page.route("**/calls/*", (route) => route.fulfill({ status: 404, json }));

  await app.button("What the organizer saw").click();
  await expect(app.dialog).toContainText(json.detail);
  await expect(app.dialog.getByText("Loading the call")).toBeHidden();
  await expect(app.dialog.getByRole("alert")).toBeHidden();
  await app.button("Close").click();

  await app.button("Audit bundle").click();
  await expect(app.dialog).toContainText(json.detail);
});
