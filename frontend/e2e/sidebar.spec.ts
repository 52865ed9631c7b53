import { expect, test } from "./support/fixtures";
import { History } from "./support/history";

const DAY_MS = 86_400_000;

test("the history is grouped by date, paged, and searched by title and question", async ({
  app,
  page,
  backend,
}) => {
  const token = await backend.issueToken("collector@example.com");
  const history = new History(page, token);
  await app.open({ token });
  await app.ask("The oldest chat");
  await app.finished();
  await app.ask("What about 100% of the zebras?");
  await app.finished();
  for (let number = 1; number <= 51; number++) await history.add(`Topic ${number}`);

  await page.clock.setFixedTime(Date.now() + 3 * DAY_MS);
  await page.reload();
  const links = app.chats.getByRole("list", { name: "Previous 7 days" }).getByRole("link");
  await expect(links).toHaveCount(50);
  await expect(links.first()).toHaveText("Topic 51");
  await app.button("Show older chats").click();
  await expect(links).toHaveCount(52);
  await expect(links.last()).toHaveText("The oldest chat");
  await expect(app.button("Show older chats")).toBeHidden();

  const search = page.getByLabel("Search your chats");
  await search.fill("51 topic");
  await expect(links).toHaveText(["Topic 51"]);
  await search.fill("100% of the ZEBRAS");
  await expect(links).toHaveText(["The oldest chat"]);
  await search.fill("giraffes");
  await expect(app.chats).toContainText("No chat has those words.");
  await search.press("Escape");
  await expect(links.first()).toHaveText("Topic 51");
});

test("a chat is renamed with the keyboard, and its title stays text", async ({ app, page }) => {
  const title = "<b>新しい</b> **name**";
  await app.openSignedIn();
  await app.ask("To be renamed");
  await app.finished();
  await app.chats.getByRole("link", { name: "To be renamed" }).press("Tab");
  await page.keyboard.press("Enter");
  await expect(app.button("Rename")).toBeFocused();
  await page.keyboard.press("Enter");

  const sent: unknown[] = [];
  page.on(
    "request",
    (request) => request.method() === "PATCH" && sent.push(request.postDataJSON()),
  );
  await expect(page.getByLabel("Title")).toBeFocused();
  await app.confirmCandidate();
  await page.keyboard.insertText(title);
  await page.keyboard.press("Enter");
  await expect(app.button(`Options for ${title}`)).toBeFocused();
  await expect(page).toHaveTitle(`${title} · AI RoundTable`);
  expect(sent).toEqual([{ title }]);
});

test("on a phone, deleting a running chat asks first, and then removes it", async ({
  app,
  page,
  backend,
}) => {
  await page.setViewportSize({ width: 375, height: 760 });
  await backend.cue("hold:answer");
  await app.openSignedIn();
  await app.ask("To be deleted");
  await app.field.fill("Its draft");
  const chat = page.url();
  expect(await page.locator(".top-bar").evaluate((bar) => bar.scrollWidth)).toBe(375);

  await app.button("Your chats").click();
  const link = app.chats.getByRole("link", { name: "To be deleted" });
  await expect(link).toHaveAccessibleName(/Running/);
  await app.chooseForChat("To be deleted", "Delete");
  await expect(app.dialog).toContainText("Its run will be stopped.");
  await app.button("Cancel").click();
  expect((await app.saved()).running).toBe(true);

  await app.chooseForChat("To be deleted", "Delete");
  await app.button("Delete").click();
  await expect(page).toHaveURL("/");
  await expect(app.chats).toBeVisible();
  await expect(link).toBeHidden();
  expect(await page.evaluate(() => Object.values(localStorage))).not.toContain("Its draft");
  await app.chats.getByRole("link", { name: "New chat" }).click();
  await expect(app.chats).toBeHidden();
  await page.goto(chat);
  await expect(page.getByRole("heading")).toHaveText("This chat is not here");
});
