import { execFile } from "node:child_process";
import { readFile } from "node:fs/promises";
import { promisify } from "node:util";
import { ROUNDTABLE } from "./support/backend";
import { expect, test } from "./support/fixtures";

test("a brief says who checked it, what is in doubt, who said what, and what it left out", async ({
  app,
  backend,
}) => {
  await backend.cue("careless", "hold:check");
  await app.openSignedIn({ mode: "auditable" });
  await expect(app.button(/hits/)).toContainText("8 hits");
  await app.ask();
  await expect(app.brief).toContainText(/Checking the claims with [A-Z]/);
  await expect(app.brief).not.toContainText("Move the queue");
  await backend.cue();
  await app.finished();
  expect((await app.saved()).runs[0]?.usage.hits).toBe(8);

  await expect(app.brief).toContainText(
    /Checked by .+: 5 supported, 1 partly supported, 2 unchecked, 1 rejected\./,
  );
  await expect(app.claim("Redis is said")).toContainText(/Partly supported.*as an estimate/);
  await expect(app.claim("Redis is said").getByRole("img", { name: "other side" })).toHaveCount(2);
  await expect(app.claim("Nobody has said")).toContainText("Unchecked");
  await expect(app.claim("Nobody on call")).toContainText("Unchecked.Few of its words");
  await expect(app.claim("Move the queue")).not.toContainText(/Unchecked|Partly/);
  await expect(app.brief).not.toContainText(/verified|\btrue\b/i);

  await app.citation("Move the queue", "Who stands where").click();
  await app.citation("Move the queue", "Gamma 3, Critique round 1").click();
  await expect(app.cited).toContainText("This is the strongest reason");

  await app.citation("Waiting has a cost", "Critique round 1").click();
  await expect(app.cited).toContainText("Waiting has a cost too");

  const careless = app.turn("Gamma 3", 1);
  await expect(careless).not.toContainText("Kafka");
  await careless.getByRole("button", { name: "1 point dropped" }).click();
  await expect(careless).toContainText(/Kafka is overkill.*T99\.1, which is not a passage/);
});

test("a check that is stopped or fails leaves a brief that says so as a whole", async ({
  app,
  page,
  backend,
}) => {
  await backend.cue("hold:check");
  await app.openSignedIn({ mode: "auditable" });
  await app.ask();
  await expect(app.brief).toContainText("Checking the claims");
  await app.button("Stop").click();
  await expect(app.brief).toContainText("These claims are unchecked. The run was stopped");
  await expect(app.brief.locator("header")).toContainText("Unchecked");
  await expect(app.claim("One database is less")).not.toContainText("Unchecked");

  await backend.cue("no-check");
  await app.ask("And now?");
  await expect(app.brief.nth(1)).toContainText(/These claims are unchecked\. .* gave no verdict/);
  await expect(page.getByText("The support check failed")).toBeVisible();
});

test("the owner sees each call as it was, and downloads a bundle that verifies", async ({
  app,
  page,
}) => {
  await app.openSignedIn({ mode: "auditable", "private:note:auditable": "A <b>private</b> note" });
  await app.ask();
  await app.finished();
  const opener = app.turn("Beta Pro", 1).getByRole("button", { name: "What did it see?" });
  await opener.click();
  await expect(app.dialog).toContainText(
    /Answered bysouth\/beta.*Peer order. \(.*Prompt hash\w{64}/,
  );
  await expect(app.dialog.getByRole("region", { name: "Raw reply" })).toContainText('"stance"');
  await expect(app.dialog).toContainText('<turn id="T1"');
  await expect(app.dialog).toContainText("A <b>private</b> note");
  await page.keyboard.press("Escape");
  await expect(opener).toBeFocused();

  await app.button("What the organizer saw").click();
  const reply = app.dialog.getByRole("region", { name: "Raw reply" });
  await expect(reply).toContainText("Kafka would be simpler");
  await app.dialog.getByRole("radio", { name: "Repair" }).check();
  await expect(reply).toContainText('{"items": []}');
  await app.dialog.getByRole("radio", { name: "Support" }).check();
  await expect(reply).toContainText('"verdicts"');
  await app.dialog.getByRole("radio", { name: "Standing" }).check();
  await expect(app.dialog).toContainText("The checker, on who stands where");
  await expect(reply).toContainText('"tally"');
  await app.button("Close").click();

  async function download() {
    const [file] = await Promise.all([
      page.waitForEvent("download"),
      app.button("Download").click(),
    ]);
    const path = await file.path();
    return { path, name: file.suggestedFilename(), text: await readFile(path, "utf8") };
  }
  await app.button("Audit bundle").click();
  const plain = await download();
  expect(plain.text).not.toContain("private</b> note");
  const command = app.dialog.getByText(/^roundtable verify \S+ --key \w{64}$/);
  const [, verb = "", name, ...key] = (await command.innerText()).split(" ");
  expect(name).toBe(plain.name);
  // It rejects unless the command exits with 0.
  await promisify(execFile)(ROUNDTABLE, [verb, plain.path, ...key]);

  await app.dialog.getByRole("checkbox", { name: "Include prompt text" }).check();
  await expect(app.dialog.getByRole("status")).toContainText("private text");
  expect((await download()).text).toContain("private</b> note");
});
