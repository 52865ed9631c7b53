// Not a test: it draws the README's picture, from the chat's JSON export that CHAT_EXPORT names.
import { readFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import type { components } from "../src/api/schema.gen";
import type { SharedChat } from "../src/api/types";
import { ROOT } from "./support/backend";
import { expect, test } from "./support/fixtures";

const MAX_HEIGHT = 508;

test("the README's picture", async ({ app, page }) => {
  const path = process.env.CHAT_EXPORT;
  if (!path) throw new Error("Set CHAT_EXPORT to an Auditable chat's JSON export.");
  const { chat }: components["schemas"]["ChatExport"] = JSON.parse(
    await readFile(resolve(ROOT, path), "utf8"),
  );
  const json: SharedChat = {
    title: chat.title,
    mode: chat.mode,
    shared_at: chat.created_at,
    includes_files: true,
    runs: chat.runs.slice(0, 1),
  };
  await page.route("**/api/v1/shares/*", (route) => route.fulfill({ json }));
  await page.setViewportSize({ width: 1024, height: 3 * MAX_HEIGHT });
  await page.goto("/share/picture");
  await expect(app.brief).toBeVisible();
  await page.evaluate(() => document.fonts.ready);
  const box = await app.brief.boundingBox();
  if (!box) throw new Error("The brief is not on the page.");
  const clip = { ...box, height: Math.min(box.height, MAX_HEIGHT) };
  await page.screenshot({ path: join(ROOT, "docs/images/brief.png"), clip });
});
