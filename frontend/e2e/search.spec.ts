import { expect, test } from "./support/fixtures";
import { alterModels, FIVE_SEATS } from "./support/models";

test("searches show as they happen, and again in the trace and the share", async ({
  app,
  page,
  backend,
}) => {
  await backend.cue("hold:search");
  await app.openSignedIn({ council: JSON.stringify(FIVE_SEATS.toSpliced(3, 1)) });
  await app.button("Tools").click();
  await page
    .getByRole("checkbox", { name: /^Internet access.*Tavily.*Epsilon Flash cannot/ })
    .check();
  await page.keyboard.press("Escape");
  await app.ask();
  const alpha = app.turn("Alpha Large");
  await expect(alpha).toContainText("Searching for PostgreSQL SKIP LOCKED queue");
  await backend.cue();
  await app.finished();

  async function expectEvidence(whyItFailed: string) {
    const source = alpha.getByRole("link", { name: "docs.example" }).first();
    await expect(source).toHaveAttribute(
      "href",
      "https://docs.example/postgresql-skip-locked-queue",
    );
    await expect(alpha).toContainText(/See a second view S\d+ and a benchmark not from a search\./);
    await expect(alpha.getByRole("button", { name: /^Source S\d+: A second view/ })).toBeVisible();
    await expect(app.turn("Gamma 3")).toContainText(
      new RegExp(`Could not search for vacuum.*${whyItFailed}`),
    );
  }
  await expectEvidence("service is down");

  await alpha.getByRole("button", { name: "What did it see?" }).click();
  await expect(app.dialog.getByRole("region", { name: "assistant: tool_calls" })).toContainText(
    "internet_search",
  );
  await expect(app.dialog.getByRole("region", { name: "tool: tool_call_id" })).toHaveCount(2);
  await app.dialog.getByRole("radio", { name: "Call 1" }).check();
  await expect(app.dialog.getByRole("region", { name: "Tool calls" })).toContainText("failover");
  await app.button("Close").click();

  await page.goto(await app.share());
  await app.button(/^Independent answers/).click();
  await expectEvidence("The search failed");
});

test("a guest gets the meter, and is told what the rest needs", async ({ app, page }) => {
  await app.open();
  await app.ask();
  await app.finished();
  await expect(app.ring).toHaveAccessibleName(/\d+% used/);
  await app.button("Attach files").click();
  await expect(app.dialog).toContainText("Attaching files needs an account.");
  await app.button("Close").click();
  await app.button("Tools").click();
  const toggle = page.getByRole("checkbox", { name: "Internet access" });
  await toggle.click();
  await expect(page.getByText("Internet access needs an account.")).toBeVisible();

  await alterModels(page, () => ({ search: false }));
  await page.reload();
  await app.button("Tools").click();
  await expect(toggle).toBeDisabled();
  await expect(toggle).toHaveAccessibleName(/no key for search/);
});
