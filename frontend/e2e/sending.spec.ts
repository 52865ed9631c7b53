import type { Locator } from "@playwright/test";
import { App, bearer, QUESTION } from "./support/app";
import { expect, test } from "./support/fixtures";

/** Clicks a button. Returns a second, separate click on the same spot, whatever is there by then. */
async function press(button: Locator): Promise<() => Promise<void>> {
  const { x = 0, y = 0, width = 0, height = 0 } = (await button.boundingBox()) ?? {};
  const click = () => button.page().mouse.click(x + width / 2, y + height / 2);
  await click();
  return click;
}

for (const width of [375, 1440]) {
  test(`a second press on Send or Stop does nothing, at ${width} px`, async ({
    app,
    page,
    backend,
  }) => {
    await page.setViewportSize({ width, height: 800 });
    await app.open();
    await app.type();
    // Two presses that a busy page handles before it draws again.
    const posts: string[] = [];
    page.on("request", (request) => {
      const name = request.url().replace(/.*\//, "");
      if (request.method() === "POST" && name !== "estimate") posts.push(name);
    });
    await app.button("Send").evaluate((button: HTMLElement) => [button.click(), button.click()]);
    await expect(app.conclusion).toBeVisible();

    await backend.cue("hold:answer");
    await app.type("And with fifty people?");
    const sendAgain = await press(app.button("Send"));
    await expect(app.button("Stop")).toBeVisible();
    await sendAgain();
    await page.keyboard.press("Enter");
    await app.field.fill("Not yet to be sent");
    expect(posts).toEqual(["chats", "runs", "runs"]);

    const stopAgain = await press(app.button("Stop"));
    await app.finished();
    await stopAgain();
    await expect(app.field).toHaveValue("Not yet to be sent");
    expect(posts).toEqual(["chats", "runs", "runs", "stop"]);
  });
}

test("what is typed in a pause goes to the steering note", async ({ app, page, backend }) => {
  const note = app.pause.getByRole("textbox");
  await app.open({ pause: "on" });
  await app.ask();
  await expect(note).toBeFocused();
  await page.keyboard.type("Mind the cost.");
  await app.field.fill("And the time.");
  await app.field.press("Enter");
  await expect(note).toHaveValue("Mind the cost.\n\nAnd the time.");
  await expect(note).toBeFocused();
  await expect(app.field).toBeEmpty();

  // A sentence that is under way when the pause comes is not cut in two.
  await backend.cue("hold:debate");
  await app.button("Continue").click();
  await app.field.fill("Be");
  await backend.cue();
  await expect(app.pause).toContainText("critique round 1");
  await page.keyboard.type(" brief.");
  await page.locator(".composer .primary").click();
  await expect(note).toHaveValue("Be brief.");
  await app.button("Write the conclusion").click();
  await app.finished();
  expect((await app.saved()).runs).toMatchObject([
    {
      status: "completed",
      steering: [{ note: "Mind the cost.\n\nAnd the time." }, { note: "Be brief." }],
    },
  ]);
});

test("Continue takes the words that were typed into the composer in the pause, and no older ones", async ({
  app,
  backend,
}) => {
  await app.open({ pause: "on" });
  await app.ask();
  await expect(app.pause).toBeVisible();
  await app.field.fill("Mind the cost.");
  await backend.cue("hold:debate");
  await app.button("Continue").click();
  await expect(app.field).toBeEmpty();

  await app.field.fill("A follow-up");
  await backend.cue();
  await expect(app.pause).toContainText("To add what is in the composer");
  await app.button("Write the conclusion").click();
  await app.finished();
  await expect(app.field).toHaveValue("A follow-up");
  expect((await app.saved()).runs[0]?.steering).toMatchObject([
    { note: "Mind the cost." },
    { note: "" },
  ]);
});

test("a draft keeps its files across a reload and in a second tab", async ({
  app,
  page,
  context,
}) => {
  await app.openSignedIn();
  await app.attach({ "first.txt": "One" });
  await expect(app.button(/^Preview first/)).toBeVisible();
  await app.type();
  await page.reload();
  await page.getByRole("tab", { name: "Auditable" }).click();
  await expect(page.getByText("These files were attached in Regular mode")).toBeVisible();
  await expect(app.button("Send")).toBeDisabled();
  await page.getByRole("tab", { name: "Regular" }).click();
  await app.ask();
  await app.finished();

  const second = new App(await context.newPage(), "");
  await second.page.goto(page.url());
  await app.attach({ "second.txt": "Two" });
  await expect(second.button(/^Preview second/)).toBeVisible();
  await second.ask("And this one?");
  await expect(app.files).toHaveCount(0);
  expect((await app.saved()).runs).toMatchObject([
    { attachments: [{ name: "first.txt" }] },
    { attachments: [{ name: "second.txt" }] },
  ]);
});

test("a file that a reload cut short, or that has expired, holds the question back", async ({
  app,
  page,
  token,
}) => {
  await app.openSignedIn();
  const uploaded = page.waitForResponse("**/attachments");
  await app.attach({ "old.txt": "One" });
  const response = await uploaded;
  const oldFile = `${response.url()}/${(await response.json()).id}`;
  await expect(app.button(/^Preview old/)).toBeVisible();
  await page.route("**/attachments", () => {}, { times: 1 });
  await app.attach({ "slow.txt": "Two" });
  await app.type();
  await page.request.delete(oldFile, { headers: bearer(token), failOnStatusCode: true });
  await page.reload();

  await app.type();
  await app.field.press("Enter");
  await expect(page.getByText("Nothing was sent, because “slow.txt”")).toBeVisible();
  await app.button("Remove slow.txt").click();
  await app.field.press("Enter");
  await expect(page.getByText("Nothing was sent, because “old.txt”")).toBeVisible();
  await expect(app.files).toHaveText([/It has expired/]);
  await app.button("Remove old.txt").click();
  await app.attach({ "new.txt": "Three" });
  await app.ask();
  expect((await app.saved()).runs).toMatchObject([{ attachments: [{ name: "new.txt" }] }]);
});

test("Ask again brings back the question, its files and its council", async ({
  app,
  page,
  backend,
}) => {
  await backend.cue("fail:beta");
  await app.openSignedIn({
    council: JSON.stringify(["north/alpha", "south/beta"]),
    roles: JSON.stringify(["architect", null]),
    rounds: "2",
  });
  await app.attach({ "notes.txt": "Some text" });
  await app.ask();
  await app.finished();
  await app.button("Tools").click();
  await app.button("Restore the default council").click();
  await page.reload();

  await backend.cue("hold:answer");
  await app.button("Ask again").dblclick();
  await expect(app.field).toHaveValue(QUESTION);
  await expect(app.files).toHaveCount(1);
  await app.button("Send").click();
  await app.button("Stop").click();
  await app.finished();
  const [first, second] = (await app.saved()).runs;
  const { question, attachments, seats, rounds } = first ?? {};
  expect(second).toMatchObject({ question, attachments, seats, rounds, status: "stopped" });

  await app.field.fill("A later thought");
  await app.button("Ask again").click();
  await expect(app.field).toBeFocused();
  await expect(app.field).toHaveValue(`${QUESTION}\n\nA later thought`);
  await page.goto(await app.share());
  await expect(page.getByText("This run was stopped.")).toBeVisible();
  await expect(app.button("Ask again")).toHaveCount(0);
});
