import { readFile } from "node:fs/promises";
import { bearer } from "./support/app";
import { expect, test } from "./support/fixtures";
import { GOAL, projectZip } from "./support/project";

test("a goal becomes a branch, through a failed check and a revision", async ({ page, sites }) => {
  const { app, backend, repository } = await sites.withRepository();
  await app.startChange(GOAL);
  await expect(app.gate("plan").getByRole("heading")).toHaveText([/^K1 Pass/, /^K2 Keep/]);
  await expect(app.gate("plan")).toContainText("sh lint.sh");

  await test.step("neither Enter nor a wish without a note answers", async () => {
    await app.field.fill("yes");
    await app.field.press("Enter");
    await app.button("Ask for changes").click();
    await expect(page.getByRole("alert")).toContainText("Say in the note");
    await page.keyboard.press("Enter");
    await expect(page.getByRole("textbox", { name: "Your note" })).toHaveValue("\n");
  });

  await backend.cue("change", "hold:work");
  await app.button("Accept the plan").click();
  await expect(app.task("Pass the order")).toContainText(/Writing.*Holds\s*src\/orders.py/);
  await expect(app.task("Keep tokens")).toContainText(/Writing.*Holds\s*src\/auth/);
  await expect(app.task("All tasks together")).toContainText("Waits for K1, K2");
  await backend.cue("change");

  const gate = app.gate("patch");
  await expect(gate).toContainText("2 approvals given");
  await expect(page.getByRole("heading", { name: "The patch waits" })).toBeInViewport();
  await expect(gate.getByRole("insertion").last()).toContainText("id = ?");
  await gate.getByRole("button", { name: "src/orders.py:6" }).click();
  await expect(app.dialog).toContainText("id = ?");
  await app.button("Close").click();
  await app.button(/^Revision R\d Sent back.*lint.sh/).click();
  await app
    .task("Pass the order")
    .getByRole("button", { name: /^Work by/ })
    .click();
  await expect(app.button("Edited src/orders.py")).toBeVisible();
  await app.task("Pass the order").getByRole("button", { name: /^Log/ }).click();
  await expect(app.task("Pass the order")).toContainText("Use a parameter.");
  expect(repository.branches()).toEqual([]);

  const download = page.waitForEvent("download");
  await app.button("Download R4 as a patch").click();
  const patch = await readFile(await (await download).path(), "utf8");
  await app.button("Accept R4").click();
  const applied = page.getByRole("region", { name: "Applied" });
  await expect(applied).toBeInViewport();
  const [branch = ""] = repository.branches();
  await expect(applied).toContainText(`git switch ${branch}`);
  await expect(applied).toContainText(repository.git("rev-parse", branch).slice(0, 12));
  expect(patch).toContain(repository.git("diff", "--binary", "--full-index", "main", branch));
  await expect(app.button(/^Debate/), "a follow-up starts no change").toBeVisible();
});

test("an approval of a revision that has been replaced is refused", async ({ page, sites }) => {
  const { app, repository } = await sites.withRepository();
  await app.startChange(GOAL);
  await app.button("Accept the plan").click();
  await expect(app.gate("patch")).toBeVisible();

  // This page gets no more events, and the person goes on elsewhere.
  await page.route("**/events", (route) => route.abort());
  await page.reload();
  await expect(app.button("Accept R4")).toBeVisible();
  const headers = bearer(await app.storedToken());
  const chat = page.url().replace("/chat/", "/api/v1/chats/");
  const latest = async () => (await (await page.request.get(chat, { headers })).json()).runs[0];
  const { id, gate } = await latest();
  const data = { key: gate.key, sha256: gate.sha256, outcome: "modify", note: "Name the columns." };
  await page.request.post(`${app.origin}/api/v1/runs/${id}/gate`, {
    headers,
    data,
    failOnStatusCode: true,
  });
  await expect.poll(async () => (await latest()).gate?.key).toBe("patch-R5");

  const sent = page.waitForRequest("**/gate");
  await app.button("Accept R4").click();
  expect((await sent).postDataJSON()).toMatchObject({ key: gate.key, sha256: gate.sha256 });
  await expect(page.getByRole("alert")).toContainText("has changed since it was shown");
  await expect(app.gate("patch")).toContainText(/Name the columns.*SELECT id, total/);
  await expect(app.button("Accept R5")).toBeEnabled();
  expect(repository.branches()).toEqual([]);
});

test("a decision is carried out, and a veto ends that change", async ({ page, sites }) => {
  const { app, backend, repository } = await sites.withRepository();
  await backend.cue("change", "veto");
  await app.giveServerFolder();
  await app.ask("Is the shop safe?");
  await app.draftDecision("Accept", "We close both holes.");
  await app.button("Record decision").click();
  await app.button("Carry out as a change").click();
  await expect(app.field).toHaveValue("Carry out this decision: We close both holes.");
  await page.reload();
  await expect(app.button("Change, 3 revisions")).toBeVisible();
  const sent = page.waitForRequest("**/runs");
  await app.ask(await app.field.inputValue());
  const prior_art_ids = [expect.any(String)];
  expect((await sent).postDataJSON()).toMatchObject({ protocol: "change", prior_art_ids });

  await expect(page.getByRole("heading", { name: "The plan waits" })).toBeInViewport();
  await app.button("Accept the plan").click();
  await expect(page.getByText("Nothing was applied.")).toBeVisible();
  await expect(app.task("Pass the order")).toContainText(/Vetoes.*can still read every order/);
  expect(repository.branches()).toEqual([]);
  await app.button("Ask again").click();
  await expect(app.button("Change, 3 revisions")).toBeVisible();
});

test("a change is absent without a repository", async ({ app, page }) => {
  const draft = JSON.stringify([{ implementers: 1, rounds: 3 }]);
  await app.openSignedIn({ "private:runs:new:change": draft });
  await app.giveProject("Choose a ZIP", projectZip());
  await expect(app.button(/^Project shop/)).toBeVisible();
  await app.button(/^Debate/).click();
  const protocols = page.getByRole("radiogroup", { name: "Protocol" });
  await expect(protocols.getByRole("radio")).toHaveCount(4);
  await expect(protocols).not.toContainText("Change");
});
