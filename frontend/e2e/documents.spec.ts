import { partlyScanned, scan, workbook } from "./support/documents";
import { expect, test } from "./support/fixtures";

test("a workbook is previewed, cited, and opened at its sheet and row", async ({
  app,
  backend,
  page,
}) => {
  await backend.cue("sourced");
  await app.openSignedIn();
  await app.attach({ "load.xlsx": workbook() });
  await expect(app.files).toContainText([/XLSX.*hidden/i]);
  await app.button(/^Preview load.xlsx/).click();
  const haifa = app.dialog.getByRole("row", { name: "Haifa" }).getByRole("cell");
  await expect(haifa).toHaveText(["2", "Haifa", "25%", "נפתח בשנת 2026."]);
  await app.button("Close").click();
  await app.ask();
  await app.finished();

  // The follow-up has no file of its own.
  await app.ask("And on the busiest day?");
  await app.finished();
  const followUp = page.locator(".run").last();
  await followUp
    .getByRole("button", { name: "load.xlsx, sheet 2 (Load), row 903" })
    .first()
    .click();
  const open = app.cited.getByRole("button", { name: "Open in the file" });
  await open.click();
  const row = app.dialog.locator("[data-cited]");
  await expect(row.getByRole("cell")).toHaveText(["903", "Tuesday", "518400", "85", ""]);
  await expect(row).toBeInViewport();
  await expect(app.dialog).toContainText("Part 2 of 2");
  await expect(app.dialog.getByRole("columnheader", { name: "Peak a second" })).toBeInViewport();
  await page.keyboard.press("Escape");
  await expect(open).toBeFocused();

  await page.goto(await app.share());
  await followUp.getByRole("button", { name: /^Sources/ }).click();
  await expect(app.source("load.xlsx")).toContainText("row 903");
  await expect(app.button(/^Open in the file/)).toHaveCount(0);
});

test("a scan is warned of, and its pages are shown as the seats get them", async ({
  app,
  page,
}) => {
  await app.openSignedIn();
  await app.attach({ "offer.pdf": scan() });
  await expect(app.files).toContainText([/PDF · 2 pages.*pages 1–2/i]);
  await expect(
    page.getByText("Beta Pro and Gamma 3 cannot see the page pictures of offer.pdf"),
  ).toBeVisible();
  await app.button(/^Preview offer.pdf/).click();
  await expect(app.dialog.locator("pre")).toContainText("[Page 1]\n[Warning:");
  await expect(app.dialog.getByRole("img", { name: "offer.pdf, page 1" })).toBeVisible();
  await app.button("Next picture").click();
  const second = app.dialog.getByRole("img", { name: "offer.pdf, page 2" });
  await expect(second).not.toHaveJSProperty("naturalWidth", 0);
});

test("a passage of a page in doubt has its warning, and opens beside its picture", async ({
  app,
  backend,
}) => {
  await backend.cue("sourced");
  await app.openSignedIn();
  await app.attach({ "offer.pdf": partlyScanned() });
  await app.ask();
  await app.finished();
  await app
    .button(/offer.pdf, page 2, with a warning$/)
    .first()
    .click();
  await expect(app.cited.getByRole("img", { name: "Warning" })).toBeVisible();
  await app.cited.getByRole("button", { name: "Open in the file" }).click();
  await expect(app.dialog.locator("mark")).toContainText("Tuesday peaks at 85.");
  await expect(app.dialog.getByRole("img", { name: "offer.pdf, page 2" })).toBeVisible();
});

test("the same file counts once, and a refused one leaves the rest", async ({ app, page }) => {
  await app.openSignedIn();
  await app.type();
  await app.attach({ "terms.txt": "Net 30" });
  await expect(app.button(/^Preview terms.txt/)).toBeVisible();
  const removal = page.waitForResponse((response) => response.request().method() === "DELETE");
  await app.attach({ "terms (1).txt": "Net 30", "cut.xlsx": workbook().subarray(0, 2000) });
  expect((await removal).status()).toBe(204);
  await expect(page.getByText("counts once. Left out: terms (1).txt.")).toBeVisible();
  await expect(app.files).toHaveText([/terms.txt/, /cut.xlsx.*damaged/]);

  await app.button("Remove cut.xlsx").click();
  await app.field.press("Enter");
  await expect(app.conclusion).toBeVisible();
  await app.finished();
  expect(await app.saved()).toMatchObject({ runs: [{ attachments: [{ name: "terms.txt" }] }] });
});
