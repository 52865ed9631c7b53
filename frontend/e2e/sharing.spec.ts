import type { Request } from "@playwright/test";
import { App, bearer, QUESTION } from "./support/app";
import { expect, test } from "./support/fixtures";

test.use({ permissions: ["clipboard-read", "clipboard-write"] });

test("a link is previewed, created, copied again, updated in place, and revoked for good", async ({
  app,
  page,
  context,
  backend,
  token,
}) => {
  const reader = await context.newPage();
  const questions = reader.getByRole("heading", { level: 2 });
  const field = page.getByRole("textbox", { name: "share link" });
  await page.bringToFront();

  await backend.cue("hold:conclusion");
  await app.openSignedIn();
  await app.ask("A chat to share");
  await app.button("Share").click();
  await expect(app.dialog).toContainText("There is nothing to share yet.");
  await backend.cue();
  const preview = page.getByRole("region", { name: "What will be public" });
  await expect(preview.getByRole("article", { name: "Conclusion" })).toContainText(
    "Still disputed",
  );
  await expect(app.dialog).toContainText("Left out: who you are, your context note");

  // A change that this page has not heard of must not go public unseen.
  const renamed = { headers: bearer(token), data: { title: "A chat to share, renamed" } };
  await page.request.patch(`/api/v1/chats/${(await app.saved()).id}`, renamed);
  await app.button("Create link").click();
  await expect(app.dialog.getByRole("alert")).toBeVisible();
  await expect(preview).toContainText("A chat to share, renamed");
  expect((await app.saved()).shared).toBe(false);
  await app.button("Create link").click();
  const link = await field.inputValue();
  await expect(app.dialog).toContainText("This link opens only on this computer.");
  await app.button("Close").click();
  const row = app.chats.getByRole("link", { name: "A chat to share" });
  await expect(row).toHaveAccessibleName(/Shared/);

  await app.ask("A later question");
  await app.finished();
  await reader.goto(link);
  await expect(questions).toHaveText(["A chat to share"]);

  await page.bringToFront();
  await page.reload();
  await app.button("Shared").click();
  // As on a plain-HTTP host, where copying has to work inside the dialog's hold on the focus.
  await page.evaluate(() => Object.assign(navigator.clipboard, { writeText: undefined }));
  await app.button("Copy the share link").click();
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe(link);
  await expect(app.dialog).toContainText("The chat has moved on");
  await app.button("Update link").click();
  await expect(app.button("Update link")).toBeHidden();
  await expect(field).toHaveValue(link);
  await reader.reload();
  await expect(questions).toHaveText(["A chat to share", "A later question"]);
  await expect(questions.first()).toBeInViewport();

  await app.button("Revoke").click();
  await app.button("Revoke link").click();
  await expect(app.button("Create link")).toBeVisible();
  await app.button("Close").click();
  await expect(row).not.toHaveAccessibleName(/Shared/);
  const second = await app.share();
  await reader.reload();
  await expect(reader.getByRole("heading")).toHaveText("This shared chat is unavailable");
  await reader.goto(second);
  await expect(questions).toHaveCount(2);

  await app.button("Close").click();
  await app.chooseForChat("A chat to share, renamed", "Delete");
  await expect(app.dialog).toContainText("Its share link will stop working.");
  await app.button("Delete").click();
  await expect(page).toHaveURL("/");
  await reader.reload();
  await expect(reader.getByRole("heading")).toHaveText("This shared chat is unavailable");
});

test("the share page is anonymous and read-only, and its citations jump", async ({
  app,
  page,
  context,
  backend,
}) => {
  await backend.cue("ragged");
  await app.openSignedIn({
    mode: "auditable",
    usage: "shown",
    "private:note:auditable": "A private note",
  });
  await app.ask();
  await app.finished();
  await expect(app.button("Reasoning")).toBeVisible();
  await expect(page.getByText("Whole run")).toBeVisible();
  const link = await app.share();

  // In the owner's own browser, which has a token that it could send.
  const reader = new App(await context.newPage(), "");
  const requests: Request[] = [];
  reader.page.on("request", (request) => requests.push(request));
  const response = await reader.page.goto(link);
  await expect(reader.page.getByRole("heading", { level: 1 })).toHaveText(QUESTION);
  await reader.citation("Redis is said", "Beta Pro, Independent").click();
  await expect(reader.cited).toContainText("Above 5,000 jobs a second");
  await expect(reader.cited).toBeInViewport();

  await expect(reader.brief).toContainText(/Partly supported.*Left out of the brief.*Checked by /s);
  await reader.showOnMap("Redis is said");
  await expect(reader.node("Beta Pro", "Critique")).toHaveAccessibleName(/Refrained/);
  await expect(reader.button(/What did it see|saw$|Audit bundle/)).toHaveCount(0);

  await expect(reader.turn("Alpha Large")).toContainText("Cut off");
  await expect(reader.button(/Reasoning|Tokens, time|Retry|Send|Account/)).toHaveCount(0);
  await expect(reader.page.getByRole("textbox")).toHaveCount(0);
  await expect(reader.page.locator("body")).not.toContainText(
    /example\.com|private note|Whole run/,
  );
  expect(response?.headers()["x-robots-tag"]).toContain("noindex");
  expect(await response?.text()).toContain('<meta name="robots" content="noindex');

  const paths = requests.map((request) => new URL(request.url()).pathname);
  expect(paths.filter((path) => path.startsWith("/api/")).toSorted()).toEqual([
    "/api/v1/models",
    new URL(link).pathname.replace("/share/", "/api/v1/shares/"),
  ]);
  for (const request of requests) {
    const { authorization, cookie, referer } = await request.allHeaders();
    expect(authorization || cookie || referer || "", request.url()).toBe("");
  }
});
