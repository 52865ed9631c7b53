import { readFile } from "node:fs/promises";
import type { Route } from "@playwright/test";
import { App, bearer } from "./support/app";
import { expect, test } from "./support/fixtures";

test("a template is changed, saved as a preset, and followed into the thread and a share", async ({
  app,
  page,
}) => {
  const name = page.getByLabel("Name of the preset");
  await app.openSignedIn({
    council: JSON.stringify(["north/alpha", "retired", "south/beta"]),
    roles: JSON.stringify(["jester", null, null]),
  });
  await expect(page.getByText("the role “jester” and the model “retired”")).toBeVisible();
  await app.type("Saving or deleting a preset must not send this.");
  await expect(page.getByText("start with a monolith")).toBeHidden();
  await app.openCouncil("Roles and templates");
  await page.getByRole("combobox", { name: "Template" }).selectOption("Risk review");
  await expect(page.getByText("Not on offer")).toBeHidden();
  await expect(app.button("Debate, 2 rounds")).toBeVisible();
  await page.getByLabel("Role of seat 2").selectOption("No role");
  await page.getByLabel("Role of seat 3").selectOption("Architect");
  await expect(app.dialog).toContainText("Look at the whole system");

  await page.getByRole("tab", { name: "Presets" }).click();
  await name.fill("Mine, all mine");
  await app.confirmCandidate();
  await expect(app.button("Save")).toBeEnabled();
  await name.press("Enter");
  await expect(app.button(/^Mine, all mine In use/)).toBeVisible();
  await name.fill(" Mine,  all mine");
  await expect(app.dialog).toContainText("This replaces your preset “Mine, all mine”.");
  await page.keyboard.press("Escape");
  await app.button("Drop the template and its roles").click();
  await expect(app.button("Change the council: Alpha Large, Beta Pro, Gamma 3")).toBeVisible();
  await app.openCouncil("Presets");
  await app.button(/^Mine, all mine/).click();
  await app.button("Delete Mine, all mine").click();
  await app.button("Delete").click();
  await expect(page.getByText("Mine, all mine")).toHaveCount(0);
  await expect(page.getByRole("tabpanel", { name: "Presets" }).locator(":focus")).toHaveCount(1);
  await page.keyboard.press("Escape");
  await expect(app.field).toHaveValue(/must not send this/);

  await app.ask();
  await app.finished();
  await page.setViewportSize({ width: 320, height: 568 });
  const [estimate, send] = [
    await app.button(/hits/).boundingBox(),
    await app.button("Send").boundingBox(),
  ];
  expect(Number(estimate?.x) + Number(estimate?.width)).toBeLessThanOrEqual(Number(send?.x));
  await page.setViewportSize({ width: 1440, height: 900 });
  expect((await app.saved()).runs).toMatchObject([
    {
      origin: "web",
      rounds: 2,
      template: { id: "risk-review" },
      seats: [{ role: { id: "security" } }, { role: null }, { role: { id: "architect" } }],
    },
  ]);
  await expect(app.turn("Gamma 3")).toContainText("Architect");
  await page.goto(await app.share());
  await expect(page.getByText("Regular council · Risk review")).toBeVisible();
  await app.button("Debate map").click();
  await expect(app.node("Alpha Large as Security")).toBeVisible();
});

test("a guest steers a paused run across a reload, a refusal and a second tab", async ({
  app,
  page,
  context,
}) => {
  const note = app.pause.getByRole("textbox");
  await app.open({ rounds: "2" });
  await app.button("Debate, 2 rounds").click();
  await page.getByLabel("Pause between rounds").check();
  await page.keyboard.press("Escape");
  await app.ask();
  await note.fill("🎉".repeat(2001));
  await expect(app.pause).toContainText("2,001 characters");
  await expect(app.button("Continue")).toBeDisabled();
  await expect(page.getByText("47 of 50 hits")).toBeVisible();
  await expect(page.locator("[aria-live]", { hasText: "waiting for you" })).toHaveCount(1);
  await expect(page.locator(".spin, [aria-busy=true]")).toHaveCount(0);

  await note.fill("Mind the <b>cost</b>.");
  await page.reload();
  await page.route("**/continue", (route) => route.abort(), { times: 1 });
  await app.button("Continue").click();
  await expect(app.pause).toContainText("The server did not answer");
  await app.button("Continue").click();
  await expect(app.pause).toContainText("Paused after critique round 1");
  await expect(note).toHaveValue("");
  await expect(page.getByRole("figure", { name: "Steering note from a guest" })).toContainText(
    "Mind the <b>cost</b>.",
  );

  // A tab whose stream is down still shows a pause that has ended, and must not end the next.
  const behind = new App(await context.newPage(), "");
  await behind.page.route("**/events", (route) => route.abort());
  await behind.page.goto(page.url());
  await expect(behind.pause).toBeVisible();
  await app.button("Continue").click();
  await expect(app.pause).toContainText("Paused after critique round 2");
  await behind.pause.getByRole("textbox").fill("Too late.");
  await behind.button("Go to the conclusion").click();
  await expect(behind.pause).toContainText("This pause had already ended");

  await expect(note).toHaveValue("Too late.");
  await expect(app.pause.getByRole("button")).toHaveText(["Write the conclusion"]);
  await app.button("Stop").click();
  await expect(page.getByText("This run was stopped.")).toBeVisible();
  await expect(page.getByRole("status").filter({ hasText: "without your note" })).toContainText(
    "Too late.",
  );
});

test("a decision is superseded, offered as prior art, and gone after signing out", async ({
  app,
  page,
  backend,
}) => {
  const question = "Should the lighthouse keepers get a pension?";
  const token = await backend.issueToken("decider@example.com");
  const decider = new App(page, token);
  await decider.openSignedIn({ pause: "on" });
  await app.ask(question);
  await expect(app.chats.getByRole("img", { name: "Waiting for you" })).toBeVisible();
  await app.pause.getByRole("textbox").fill("Be brief.");
  await app.button("Go to the conclusion").click();
  await expect(page.getByText("Steering note from decider@example.com")).toBeVisible();
  await app.draftDecision("Accept", "Yes, from January.");
  await app.button("Record decision").click();
  await app.draftDecision("Reject", "No: the <lamps> are automatic.");
  await page.reload();
  // It arrives, and its reply does not.
  await page.route("**/decisions", (route) => route.fetch().then(() => route.abort()), {
    times: 1,
  });
  await app.button("Record decision").click();
  await expect(page.getByText("This decision is already recorded")).toBeVisible();
  await expect(app.button("Record decision")).toBeDisabled();
  await app.button("Close").click();
  await app.button("1 superseded decision").click();
  const chat = await decider.saved();
  const hash = chat.runs[0]?.result_sha256?.slice(0, 12);
  await expect(app.decision).toContainText(
    new RegExp(`Rejected.*<lamps>.*${hash}.*Accepted.*from January.*${hash}`),
  );

  const offer = app.priorArt.getByRole("checkbox", { name: question });
  async function keepOffer() {
    await app.chats.getByRole("link", { name: "New chat" }).click();
    await app.type("Do lighthouse keepers need a bigger pension?");
    await app.button("1 similar earlier decision").click();
    await offer.check();
  }
  const estimated = page.waitForRequest(
    (request) =>
      request.url().endsWith("/estimate") && request.postDataJSON().prior_art_ids.length > 0,
  );
  await keepOffer();
  expect((await (await estimated).response())?.ok()).toBe(true);
  await app.type("Something else entirely");
  await expect(app.button("1 similar earlier decision")).toBeHidden();
  await expect(offer).toBeChecked();
  await app.ask("Something else entirely");
  const read = page.getByRole("list", { name: "Earlier decisions that the council read" });
  await expect(read).toContainText(/Answer .*The council leans.*Rejected.*<lamps>/);
  await read.getByRole("link", { name: question }).click();
  await expect(app.decision).toBeVisible();

  await keepOffer();
  await page.request.post(`/api/v1/runs/${chat.runs[0]?.id}/decisions`, {
    headers: bearer(token),
    data: { outcome: "accept", text: "After all.", result_sha256: chat.runs[0]?.result_sha256 },
  });
  await app.field.press("Enter");
  await expect(page.getByRole("alert")).toContainText("has since been superseded or deleted");
  await expect(app.priorArt).toContainText("After all.");
  await expect(app.priorArt).not.toContainText("<lamps>");

  // A slow send clears its own draft, but not one that was begun meanwhile.
  const slow = new Promise<Route>((held) => void page.route("**/runs", held, { times: 1 }));
  await app.field.press("Enter");
  const request = await slow;
  await app.chats.getByRole("link", { name: question }).click();
  await expect(app.decision).toBeVisible();
  await app.chats.getByRole("link", { name: "New chat" }).click();
  await app.type("Who will be next?");
  await request.continue();
  await expect(app.chats.getByRole("link", { name: "a bigger pension" })).toBeVisible();
  await expect(app.field).toHaveValue("Who will be next?");

  await keepOffer();
  await app.button("Account").click();
  await app.button("Sign out").click();
  await expect(app.button("Sign in")).toBeVisible();
  await expect(page.locator("body")).not.toContainText("lighthouse");
  expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toContain("lighthouse");
});

test("a chat started through the API says so, is exported under its own name, and leaves nothing when deleted", async ({
  app,
  page,
  token,
}) => {
  const title = "队列放在哪里";
  const post = async (path: string, data: object) =>
    (await page.request.post(`/api/v1${path}`, { data, headers: bearer(token) })).json();
  const { id } = await post("/chats", { mode: "regular" });
  await post(`/chats/${id}/runs`, { question: title });
  await app.openSignedIn();
  await app.chats.getByRole("link", { name: title }).click();
  await expect(page.getByText("Through the API")).toBeVisible();
  await expect(app.button("Record your decision")).toBeVisible();

  await app.chooseForChat(title, "Export");
  await page.route("**/export?*", (route) => route.abort(), { times: 1 });
  await app.button(/^JSON/).click();
  await expect(app.dialog.getByRole("alert")).toContainText("The server did not answer");
  const download = page.waitForEvent("download");
  await app.button(/^JSON/).click();
  await expect(app.dialog.getByRole("status")).toHaveText(new RegExp(`${title}.*\\.json$`));
  expect(await readFile(await (await download).path(), "utf8")).toContain("The council leans");
  await page.keyboard.press("Escape");

  await expect(app.dialog).toBeHidden();
  await app.draftDecision("Accept", "Recorded.");
  await app.button("Record decision").click();
  await app.draftDecision("Modify", "Never recorded.");
  await app.chats.getByRole("link", { name: "New chat" }).click();
  await app.type(title);
  await expect(app.priorArt).toBeVisible();
  await app.chooseForChat(title, "Delete");
  await app.button("Delete").click();
  await expect(app.chats.getByRole("link", { name: "New chat" })).toBeFocused();
  await expect(app.priorArt).toBeHidden();
  expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toContain("Never recorded");
});
