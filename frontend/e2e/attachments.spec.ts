import { createHash } from "node:crypto";
import type { Page } from "@playwright/test";
import { bearer, PNG, QUESTION } from "./support/app";
import { expect, test } from "./support/fixtures";

/** Playwright can neither drag from the desktop nor put a file on the clipboard. */
function bring(page: Page, how: "drop" | "paste", sizes: Record<string, number>) {
  return page.getByRole("textbox", { name: "Your question" }).evaluate(
    (field, [type, files]) => {
      const data = new DataTransfer();
      for (const [name, size] of files) data.items.add(new File(["a".repeat(size)], name));
      const init = { bubbles: true, cancelable: true, dataTransfer: data, clipboardData: data };
      field.dispatchEvent(new (type === "drop" ? DragEvent : ClipboardEvent)(type, init));
    },
    [how, Object.entries(sizes)] as const,
  );
}

test("files outlast a change of mode and a refusal, and go with the question", async ({
  app,
  page,
  token,
}) => {
  const log = `${"A job was lost.\n".repeat(2500)}The end.`;
  await app.openSignedIn();
  const created = page.waitForResponse(
    (response) => response.request().method() === "POST" && response.url().endsWith("/chats"),
  );
  await app.attach({ "jobs.log": log, "chart.png": PNG });
  const firstChat = `/api/v1/chats/${(await (await created).json()).id}`;

  let release = () => {};
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });
  await page.route("**/attachments", (route) => released.then(() => route.continue()));
  await page.getByRole("tab", { name: "Auditable" }).click();
  await expect
    .poll(async () => (await page.request.get(firstChat, { headers: bearer(token) })).status())
    .toBe(404);
  await app.button("Add context").click();
  await page.getByRole("textbox", { name: "Context note" }).fill("We are five.");
  await page.keyboard.press("Escape");

  const busy = { status: 429, json: { code: "SERVER_BUSY", detail: "The server is busy." } };
  await page.route("**/runs", (route) => route.fulfill(busy), { times: 1 });
  await app.type();
  await app.field.press("Enter");
  await expect(page.getByText("goes once its files are read")).toBeVisible();
  await expect(page.getByRole("progressbar")).toHaveCount(2);
  release();
  await expect(page.getByRole("alert")).toHaveText("The server is busy.");
  await expect(app.files).toHaveText([/40 kB · [\d,]+ tokens/, /300 tokens/]);
  await expect(page.getByText("Beta Pro and Gamma 3 cannot see images")).toBeVisible();

  await app.ask();
  await app.finished();
  await expect(app.files).toHaveCount(0);
  expect(await app.saved()).toMatchObject({
    mode: "auditable",
    context_note: "We are five.",
    runs: [{ question: QUESTION, attachments: [{ name: "jobs.log" }, { name: "chart.png" }] }],
  });
  await app.button(/^Preview chart.png/).click();
  await expect(app.dialog.getByRole("img")).toHaveJSProperty("naturalWidth", 1);
  await app.button("Close").click();
  await app.button(/^Preview jobs.log/).click();
  const first = await app.dialog.locator("pre").textContent();
  await app.button("Next part").click();
  await expect(app.dialog).toContainText("Part 2 of 2");
  expect(`${first}${await app.dialog.locator("pre").textContent()}`).toBe(log);
  await app.button("Close").click();

  await page.goto(await app.share());
  const shown = page.getByRole("list", { name: "Files of this question" });
  await expect(shown).toContainText(createHash("sha256").update(log).digest("hex").slice(0, 10));
  await expect(shown.getByRole("button")).toHaveCount(0);
});

test("a refused file says why, and holds the question back", async ({ app, page }) => {
  await app.openSignedIn();
  await bring(page, "paste", { "empty.txt": 0, "note.txt": 5 });
  await bring(page, "drop", { "huge.txt": 20 * 2 ** 20 + 1 });
  await expect(app.files).toHaveText([/Not attached.*empty/, /5 bytes/, /larger than 20 MB/]);
  await app.type();
  await app.field.press("Enter");
  await expect(page.getByText("Nothing was sent, because “empty.txt”")).toBeVisible();

  const removal = page.waitForResponse((response) => response.request().method() === "DELETE");
  await app.button("Remove note.txt").click();
  expect((await removal).status()).toBe(204);

  await page.route("**/attachments", (route) => route.abort());
  await bring(page, "drop", Object.fromEntries([..."abcdefghijk"].map((name) => [name, 1])));
  await expect(page.getByText("A question takes 10 files. Left out: k.")).toBeVisible();
  await expect(app.button(/^Upload . again/)).toHaveCount(10);
  await page.unroute("**/attachments");
  await app.button("Upload a again").click();
  await expect(app.button(/^Preview a /)).toBeVisible();
});
