import { readFile } from "node:fs/promises";
import type { Page } from "@playwright/test";
import { expect, test } from "./support/fixtures";
import { projectZip, REVIEW, writeProject } from "./support/project";

/** A real drag from the desktop, which alone can bring a folder. */
async function drop(page: Page, ...files: string[]) {
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files, dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"] as const) {
    await session.send("Input.dispatchDragEvent", { type, x: 200, y: 300, data });
  }
}

test("a ZIP leads to findings, and each to its code in context", async ({ app, page, backend }) => {
  await backend.cue("project");
  await page.setViewportSize({ width: 375, height: 760 });
  await app.openSignedIn({ mode: "auditable", council: '["north/alpha","south/epsilon"]' });
  await app.type(REVIEW);
  await app.giveProject("Choose a ZIP", { ...projectZip(), buffer: Buffer.from("Not one") });
  await expect(app.project.getByRole("alert")).toContainText("not a ZIP");
  await app.field.press("Enter");
  await expect(page.getByText("Nothing was sent, because “shop.zip”")).toBeVisible();

  await app.giveProject("Choose a ZIP", projectZip());
  await app.field.press("Enter");
  await expect(app.brief.locator(".finding-heading")).toHaveText([
    /Blocking.*src\/auth\/sessions.py:26-31/,
    /Major.*src\/orders.py:6/,
    /Minor.*src\/auth\/sessions.py:37/,
  ]);
  await expect(app.claim("still accepted")).toHaveCount(1);
  await page.getByRole("tab", { name: "Alpha Large" }).first().click();
  await expect(app.turn("Alpha Large")).toContainText("4 more uses, 1 cut, 1 failed");
  await page.getByRole("tab", { name: "Epsilon Flash" }).first().click();
  await expect(app.turn("Epsilon Flash")).toContainText("was given 6 files inline");

  const location = app.claim("still accepted").getByRole("button", { name: "sessions.py:26-31" });
  await location.click();
  const marked = app.dialog.locator("[data-marked]");
  await expect(marked).toHaveCount(6);
  await expect(marked.first()).toBeInViewport();
  await expect(marked.first().locator(".hljs-keyword")).toHaveText("def");
  await expect(app.dialog.getByRole("status")).toHaveText("22 of 42 lines");
  await app.button("More context").click();
  await expect(app.dialog).toContainText("Sessions of the shop's customers.");
  const code = app.dialog.getByRole("region", { name: "Code" });
  expect(await code.evaluate((each) => each.scrollWidth - each.clientWidth)).toBe(0);
  await page.keyboard.press("Escape");
  await expect(location).toBeFocused();

  await app.button("Download").click();
  const download = page.waitForEvent("download");
  await app.button(/^SARIF/).click();
  const sarif = JSON.parse(await readFile(await (await download).path(), "utf8"));
  expect(sarif.runs[0].results).toHaveLength(3);
  await app.button("Close").click();

  await page.goto(await app.share());
  await expect(page.locator(".project-chip")).toHaveText(/6 files · snapshot \w+$/);
  await location.click();
  await expect(app.dialog).toContainText("The owner left this text out.");
});

test("a folder's private files stay in the browser, and the report names them", async ({
  app,
  page,
}, { outputDir }) => {
  const folder = writeProject(outputDir);
  await app.open();
  await expect(app.field).toBeVisible();
  await drop(page, folder);
  await expect(app.dialog).toContainText("Giving a chat a project needs an account.");

  await app.openSignedIn();
  await expect(app.field).toBeVisible();
  await drop(page, folder, `${folder}/README.md`);
  await expect(app.project).toContainText("6 files · 5 left out · 1 key masked");
  await expect(app.files).toHaveText([/README.md/]);
  await page.getByRole("tab", { name: "Auditable" }).click();
  await expect(app.button(/^Preview README/)).toBeVisible();
  await expect(app.project).toContainText("6 files");
  await page.reload();
  await app.project.getByRole("button", { name: /^Project shop/ }).click();
  for (const words of [
    /Usually holds secrets.\s*.env/,
    "node_modules/",
    ".git/",
    "payments.py:1",
  ]) {
    await expect(app.dialog).toContainText(words);
  }
  await app.button("Close").click();
  await app.ask();
  await app.finished();
  const { mode, runs } = await app.saved();
  expect(mode).toBe("auditable");
  await expect(page.locator(".run-header")).toContainText(
    `snapshot ${runs[0]?.project?.sha256.slice(0, 10)}`,
  );

  await app.giveProject("Choose a folder", `${folder}/src`);
  await expect(app.project).toContainText(/src\s*4 files/);
  await app.button("Remove the project").click();
  await expect(app.project).toBeHidden();
  await expect(app.field).toBeFocused();
  expect((await app.saved()).project).toBeNull();
});

test("an operator has a folder's diff reviewed, with coding agents in seats", async ({
  page,
  sites,
}) => {
  const { app } = await sites.withProject();
  await app.button("Add a project").click();
  const revision = page.getByLabel("Compare with");
  await revision.fill("mian");
  await revision.press("Enter");
  await expect(app.dialog.getByRole("alert")).toContainText("mian");
  await expect(revision).toHaveValue("mian");
  await revision.fill("main");
  await revision.press("Enter");
  await expect(app.project).toContainText("1 changed since main, +0 −2");

  await app.button(/^Change the council/).click();
  await expect(page.getByRole("option", { name: "reviewer" })).toContainText("Coding agent");
  await page.keyboard.press("Escape");
  await app.ask(REVIEW);
  await app.finished();
  await expect(app.brief).toContainText("own instructions are outside the trace");
  await app.claim("drops the test").getByRole("button", { name: "(removed)" }).click();
  await expect(app.dialog.locator(".listing-line")).toHaveText([/^31\s*if session.expires_at/]);
  await app.button("Close").click();

  const [reviewer, broken] = [app.turn("reviewer"), app.turn("broken")];
  await expect(reviewer).toContainText("Coding agent");
  await reviewer.getByRole("button", { name: /^Source S.*orders.py:6/ }).click();
  await expect(app.dialog.locator("[data-marked]")).toContainText("SELECT * FROM");
  await app.button("Close").click();
  await broken.getByRole("button", { name: "Raw output" }).click();
  await expect(app.dialog).toContainText("<b>Out of order</b>");
});
