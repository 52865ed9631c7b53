import type { Route } from "@playwright/test";
import type { Estimate } from "../src/api/types";
import { formatUsd } from "../src/lib/format";
import type { App } from "./support/app";
import { expect, test } from "./support/fixtures";

/** A figure that is out of date is no part of the button's name. */
async function likelyPrice(app: App): Promise<number> {
  const text = await app.button(/hits.*\$/).innerText();
  return Number(/\$([\d.]+)/.exec(text)?.[1]);
}

test("the price is the server's, and is withheld while it is out of date", async ({
  app,
  page,
}) => {
  await app.open();
  await likelyPrice(app);
  await expect(app.ring, "the first page has nothing to gauge yet").toHaveCount(0);
  await app.ask();
  await app.finished();
  await likelyPrice(app);
  const slow = new Promise<Route>((held) => void page.route("**/estimate", held, { times: 1 }));
  await app.type("A job was lost. ".repeat(400));
  const route = await slow;
  await expect(app.button(/^7 hits/)).not.toHaveAccessibleName(/\$/);
  await expect(app.ring).toHaveAttribute("aria-busy", "true");

  const response = await route.fetch();
  await route.fulfill({ response });
  const { cost_usd, context }: Estimate = await response.json();
  const { low = 0, likely = 0, high = 0 } = cost_usd ?? {};
  await app.button(/^7 hits.*\$/).click();
  await expect(app.dialog.getByRole("definition")).toHaveText([low, likely, high].map(formatUsd));
  await page.keyboard.press("Escape");
  await app.ring.click();
  await expect(app.dialog.getByRole("meter")).toHaveAttribute("value", `${context.used_tokens}`);
});

test.describe("at 375 px", () => {
  test.use({ viewport: { width: 375, height: 800 } });

  test("a large file raises the price, and so does the history that holds it", async ({ app }) => {
    await app.openSignedIn();
    await app.type();
    const bare = await likelyPrice(app);
    await app.attach({ "jobs.txt": "A job was lost. ".repeat(10_000) });
    await expect(app.files).toContainText("tokens");
    expect(await likelyPrice(app)).toBeGreaterThan(3 * bare);

    await app.ask();
    await app.finished();
    await expect(app.files).toHaveCount(0);
    expect(await likelyPrice(app)).toBeGreaterThan(3 * bare);
  });

  test("a cap is refused while it cannot be kept, with the reason, and then sent", async ({
    app,
    page,
  }) => {
    const cap = page.getByLabel("Cost cap");
    const alert = page.getByRole("alert");
    await app.openSignedIn({ council: '["north/alpha", "south/beta", "west/zeta"]' });
    await app.type();
    await app.button(/hits.*unpriced/).click();
    await expect(app.dialog).toContainText("No price is known for Zeta Preview.");
    await cap.fill("a lot");
    await expect(cap).toHaveAccessibleDescription(/an amount such as 0\.50/);
    await expect(app.button("Send")).toBeDisabled();
    await cap.fill("$0,001");
    await page.keyboard.press("Escape");
    await expect(alert).toContainText("Zeta Preview. A cap needs every model's price.");

    await app.button(/^Change the council/).click();
    await app.button("Remove Zeta Preview").click();
    await page.keyboard.press("Escape");
    await expect(alert).toContainText("The cost cap is too low.");
    await expect(app.button("Send")).toBeDisabled();
    const least = Number(/at least \$([\d.]+)/.exec(await alert.innerText())?.[1]);
    await app.button(/^Raise it to/).click();
    await app.button(/^Capped 5 hits.*\$/).click();
    await expect(app.dialog.getByRole("definition").last()).toHaveText(formatUsd(least));
    await page.keyboard.press("Escape");
    await app.ask();
    await app.finished();
    expect((await app.saved()).runs).toMatchObject([{ status: "completed", max_cost_usd: least }]);
  });
});
