import { expectNoViolation } from "./support/axe";
import { expect, test } from "./support/fixtures";
import { History } from "./support/history";

test("tags are edited within their limits, stay text, and filter the list", async ({
  app,
  page,
  backend,
}) => {
  const token = await backend.issueToken("tagger@example.com");
  const history = new History(page, token);
  await history.add("Holiday", ["home"]);
  await history.add("Budget", ["work"]);
  await history.add("Hiring");
  await app.open({ token });
  await app.button("Options for Hiring").click();
  await app.button("Tags").click();

  const field = page.getByLabel("Add a tag");
  const problem = app.dialog.getByRole("alert");
  await expect(field).toBeFocused();
  await field.fill("WO");
  await expect(app.button(/^Add the tag/)).toHaveText(["work"]);
  await app.button("Add the tag work").click();
  await field.fill("x".repeat(41));
  await field.press("Enter");
  await expect(problem).toContainText("A tag can have 40 characters, and this one has 41.");
  await expect(field).toHaveValue("x".repeat(41));
  await expectNoViolation(page, "tags");

  await field.fill(`${"x".repeat(40)}, <B>&q=1</B>, 1, 2, 3, 4, 5, 6, 7`);
  await field.press("Enter");
  await field.fill("eleventh");
  await app.button("Save").click();
  await expect(problem).toContainText("A chat can have 10 tags");
  await app.button("Remove the tag 7").click();
  await app.button("Save").click();
  await expect(app.button("Options for Hiring")).toBeFocused();
  await expect(app.button("Filter by the tag eleventh")).toBeVisible();

  const rows = app.chats.getByRole("listitem").getByRole("link");
  await app.button("Filter by the tag work").first().click();
  await expect(rows).toHaveCount(2);
  await app.button("Filter by the tag <b>&q=1</b>").click();
  await expect(rows).toHaveText(["Hiring"]);
  await app.button("Remove the filter Tag 2: <b>&q=1</b>").click();
  await expect(rows).toHaveCount(2);
});

test("in a phone's drawer, filters combine with the search and clear at once", async ({
  app,
  page,
  backend,
}) => {
  const token = await backend.issueToken("sifter@example.com");
  const history = new History(page, token);
  await history.ask(await history.add("Paused", ["work"]), "Now?", { pause: true });
  await history.accept(await history.ask(await history.add("Settled", ["work"]), "Zebras?"));
  await history.ask(await history.add("Quick"), "Zebras?", { protocol: "direct" });
  await history.add("Audited", ["work"], "auditable");
  await page.setViewportSize({ width: 375, height: 760 });
  await app.open({ token });
  await app.button("Your chats").click();

  const rows = app.chats.getByRole("listitem").getByRole("link");
  const filter = (name: string) => page.getByRole("combobox", { name, exact: true });
  await expect(rows).toHaveText(["Paused", "Audited", "Quick", "Settled"]);
  await expect(app.chats.getByRole("list").first()).toHaveAccessibleName("Waiting for you");
  await app.button("Filter your chats").press("Enter");
  await expect(filter("Tag")).toBeVisible();
  await page.keyboard.press("Tab");
  await page.keyboard.press("ArrowDown");
  await expect(rows).toHaveText(["Paused"]);
  await app.button("Remove the filter State: Waiting for you").press("Enter");
  await expect(app.button("Filter your chats")).toBeFocused();

  await filter("Protocol").selectOption("Direct (1)");
  await expect(rows).toHaveText(["Quick"]);
  await filter("Decision").selectOption("Accepted");
  await expect(app.chats).toContainText("No chat matches these filters.");
  await app.button("Clear filters").click();
  await filter("Tag").selectOption("work (3)");
  await filter("Mode").selectOption("Regular");
  await expect(rows).toHaveText(["Paused", "Settled"]);
  await page.getByLabel("Search your chats").fill("zebras");
  await expect(rows).toHaveText(["Settled"]);
  await expectNoViolation(page, "filters");

  await rows.click();
  await expect(app.chats).toBeHidden();
  await app.button("Your chats").click();
  await expect(rows).toHaveText(["Settled"]);
  await app.button("Clear filters").click();
  await expect(rows).toHaveText(["Quick", "Settled"]);
});

test("a search of what the models wrote opens the chat at that turn or result", async ({
  app,
  page,
  backend,
}) => {
  const token = await backend.issueToken("seeker@example.com");
  const history = new History(page, token);
  const chatId = await history.add("Queues");
  await history.ask(chatId, "Which queue?");
  await backend.cue("traps");
  await history.ask(chatId, "And then?", { pause: true });
  await app.open({ token });

  const search = page.getByLabel("Search your chats");
  const row = app.chats.getByRole("link", { name: "Queues" });
  await search.fill("replay real jobs");
  await expect(row).toContainText("Replay a day of real jobs");
  await row.click();
  const turn = page.getByRole("article", { name: "Gamma 3, turn T3" });
  await expect(turn).toBeFocused();
  await expect(turn).toBeInViewport();
  await expect(page).toHaveURL(`/chat/${chatId}`);

  await search.fill("still disputed");
  await expect(row).toContainText("Still disputed");
  for (const away of [
    app.button("The council waits for you"),
    app.chats.getByRole("link", { name: "New chat" }),
  ]) {
    await away.click();
    await expect(app.conclusion).not.toBeInViewport();
    await row.click();
    await expect(page.locator(".run-result").first()).toBeFocused();
    await expect(app.conclusion).toBeInViewport();
  }
});
