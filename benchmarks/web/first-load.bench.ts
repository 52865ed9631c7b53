import { gzipSync } from "node:zlib";
import { expect, test } from "../../frontend/e2e/support/fixtures";

const BUDGET_KB = 200;

test("first-load JavaScript", async ({ app, page }) => {
  /** Every script that the page fetches, from its navigation until the network is idle. */
  async function gzippedKb(): Promise<number> {
    await page.waitForLoadState("networkidle");
    const urls = await page.evaluate(() =>
      performance.getEntriesByType("resource").map(({ name }) => name),
    );
    const scripts = [...new Set(urls)].filter((url) => url.endsWith(".js"));
    expect(scripts).not.toHaveLength(0);
    let bytes = 0;
    for (const url of scripts) bytes += gzipSync(await (await page.request.get(url)).body()).length;
    return bytes / 1000;
  }

  await app.open();
  await expect(app.field).toBeVisible();
  const home = await gzippedKb();

  await app.audit();
  const withCodeAndMaths = await gzippedKb();
  await page.reload();
  await expect(app.brief).toBeVisible();
  const chat = await gzippedKb();

  console.table({
    "first page": { "kB gzipped": home },
    "a saved brief": { "kB gzipped": chat },
    "after turns with code and maths": { "kB gzipped": withCodeAndMaths },
  });
  expect(Math.max(home, chat)).toBeLessThan(BUDGET_KB);
});
