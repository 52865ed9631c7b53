import { App } from "./support/app";
import { expectNoViolation } from "./support/axe";
import { expect, test } from "./support/fixtures";
import { History } from "./support/history";

const OPERATOR = "operator@example.com";

// No day here is a day of UTC, and the offset never changes.
test.use({ timezoneId: "Asia/Kathmandu" });

test("usage is plotted by day and model, for oneself or for everybody", async ({ page, sites }) => {
  const { backend } = await sites.with({ ROUNDTABLE_OPERATORS: OPERATOR });
  const [operator, member] = await Promise.all([
    backend.issueToken(OPERATOR),
    backend.issueToken("member@example.com"),
  ]);
  const history = new History(page, member, backend.url);
  const models = ["north/alpha", "south/beta", "west/zeta"];
  const { usage, calls } = await history.ask(await history.add("Costly"), "How much?", { models });
  const tokens = (usage.prompt_tokens + usage.completion_tokens).toLocaleString("en");
  const app = new App(page, operator, backend.url);
  await app.openSignedIn();

  const asked = page.waitForRequest(/\/api\/v1\/usage\?.*utc_offset=345/);
  await page.goto(`${backend.url}/usage`);
  await asked;
  await expect(page.getByText("No model was called")).toBeVisible();
  await page.getByRole("radio", { name: "Everybody" }).check();
  await page.getByRole("radio", { name: "7 days" }).check();

  const legend = page.getByRole("table", { name: "Legend" });
  const total = legend.getByRole("row", { name: "Total" });
  const byModel = page.getByRole("region", { name: "By model" });
  await expect(legend).toContainText("All 7 days");
  await expect(total).toContainText(`${tokens}at least $`);
  await expect(byModel.getByRole("row", { name: "zeta" })).toContainText("unknown");
  await expect(page.getByText("No price is known for 2 calls.")).toBeVisible();
  await expect(byModel.getByRole("row", { name: "Total" }).getByRole("cell").nth(1)).toHaveText(
    `${calls.length}`,
  );

  await test.step("a day's figures are shown by the keys and by the pointer", async () => {
    const plot = page.getByRole("slider", { name: "Day in the plot of cost" });
    await plot.press("Home");
    await expect(plot).toHaveAttribute("aria-valuetext", /: no calls$/);
    await expect(total).not.toContainText(tokens);
    // The first bar, and not the last day, since midnight may have passed.
    await page.locator(".usage-day:has(i)").first().hover();
    await expect(plot).toHaveAttribute("aria-valuetext", /\d calls?, [\d,]+ tokens, cost /);
    await expect(legend.getByRole("row", { name: "alpha" })).toContainText("$");
  });

  await page.setViewportSize({ width: 375, height: 760 });
  await expectNoViolation(page, "usage");
  expect(await page.locator(".usage-page").evaluate((shown) => shown.scrollWidth)).toBe(375);

  await test.step("somebody else sees only their own", async () => {
    await app.open({ token: member });
    await app.button("Account").click();
    await page.getByRole("link", { name: "Usage" }).click();
    await expect(total).toContainText(tokens);
    await expect(page.getByRole("radio", { name: "Everybody" })).toBeHidden();
  });
});
