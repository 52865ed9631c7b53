import { QUESTION } from "./support/app";
import { expect, test } from "./support/fixtures";

test("a guest's chats are listed until they are deleted or saved", async ({ app, page, token }) => {
  const links = app.guestChats.getByRole("link");
  const newChat = () => page.getByRole("link", { name: "New chat" }).click();
  const expired = { id: "old", title: "Expired", updated_at: "2020-01-01T00:00:00Z" };
  await app.open({ "private:guest-chats": JSON.stringify([expired, null]) });
  for (const question of ["First?", "Second?", "Third?"]) {
    await app.ask(question);
    await app.finished();
    await newChat();
  }
  await page.reload();
  await expect(links).toHaveText(["Third?", "Second?", "First?"]);

  await app.button("Delete Second?").click();
  await app.button("Delete").click();
  await expect(app.field).toBeFocused();
  await links.filter({ hasText: "First?" }).click();
  await expect(app.conclusion).toBeVisible();
  await app.pasteToken(token);
  await expect(app.chats.getByRole("link", { name: "First?" })).toBeVisible();
  await expect(app.button("Record your decision")).toBeVisible();
  await newChat();
  await expect(links).toHaveText(["Third?"]);
});

test("a restart leaves a guest's chat and follow-up on the screen", async ({ page, sites }) => {
  const { app, backend } = await sites.with({});
  await app.debate();
  await backend.cue("hold:answer");
  await app.ask("And with fifty people?");
  await expect(app.turn("Beta Pro").last()).toHaveAttribute("data-status", "streaming");
  await app.field.fill("A typed follow-up");

  await backend.restart();
  await expect(page.getByRole("alert")).toContainText("The server no longer has this chat.");
  await expect(page.getByRole("heading", { level: 2 }).first()).toHaveText(QUESTION);
  await expect(app.conclusion).toContainText("Still disputed");
  await expect(app.field).toHaveValue("A typed follow-up");
  await expect(app.button("Send")).toBeDisabled();
  await expect(page.locator(".spin, [aria-busy=true]")).toHaveCount(0);

  await page.reload();
  await expect(page.getByRole("heading")).toHaveText("This chat is not here");
  await app.button("Take your draft to a new chat").click();
  await expect(app.field).toHaveValue("A typed follow-up");
  await expect(app.guestChats).toHaveCount(0);
});
