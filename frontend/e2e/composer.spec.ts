import { QUESTION } from "./support/app";
import { expect, test } from "./support/fixtures";
import { alterModels, PREPARING, UNAVAILABLE } from "./support/models";

test("Shift+Enter breaks the line, and an IME's Enter does nothing in any input", async ({
  app,
  page,
}) => {
  const sent: string[] = [];
  page.on("request", (request) => {
    if (request.method() === "POST" && !request.url().endsWith("/estimate"))
      sent.push(request.url());
  });

  await app.open();
  await app.type("你好");
  await app.confirmCandidate();
  await app.field.press("Shift+Enter");
  await expect(app.field).toHaveValue("你好\n");

  await app.button(/^Change the council/).click();
  await page.getByRole("combobox").pressSequentially("delta");
  await app.confirmCandidate();
  await expect(page.getByRole("dialog")).toContainText("3 of 5 seats");
  await page.keyboard.press("Escape");

  await app.button("Sign in").click();
  await page.getByLabel("Token or sign-in link").fill("/signin#code=abc");
  await app.confirmCandidate();
  await expect(page.getByRole("dialog").getByRole("button", { name: "Sign in" })).toBeEnabled();
  expect(sent).toEqual([]);
});

test("the picker searches by vendor, seats a model twice, and holds 2 to 5 seats", async ({
  app,
  page,
}) => {
  await app.open();
  await app.type();
  await app.button(/^Change the council/).click();
  await expect(page.getByRole("listbox").getByRole("group")).toHaveCount(3);
  await page.getByRole("combobox").fill("north");
  const options = page.getByRole("group", { name: "north" }).getByRole("option");
  await expect(options).toHaveText([/Alpha Large.*200K context\$3\.00 \/ \$15\.00/, /Delta Mini/]);
  await expect(page.getByRole("option")).toHaveCount(2);

  await options.first().click();
  await options.first().click();
  await expect(options.first()).toContainText("Seated ×3");
  await expect(options.last()).toBeDisabled();
  await expect(app.button(/hits/)).toContainText("11 hits");

  for (let seat = 0; seat < 4; seat++)
    await app
      .button(/^Remove/)
      .first()
      .click();
  await expect(page.getByText("A council needs at least 2 seats.")).toBeVisible();
  await expect(app.button("Send")).toBeDisabled();
  await page.keyboard.press("Escape");
  await app.button("Tools").click();
  await app.button("Restore the default council").click();
  await expect(app.button("Send")).toBeEnabled();
});

test("choices, the draft and each mode's note survive a reload, and are sent", async ({
  app,
  page,
}) => {
  const note = page.getByRole("textbox", { name: "Context note" });
  await app.openSignedIn();
  await page.getByRole("tab", { name: "Auditable" }).click();
  await expect(page.getByRole("heading")).toHaveText("Ask once. Inspect every claim.");
  await app.button(/^Change the council/).click();
  await app.button("Remove Gamma 3").click();
  await page.keyboard.press("Escape");
  await app.button("Debate, 1 round").click();
  await page.getByRole("radio", { name: "2", exact: true }).check();
  await page.keyboard.press("Escape");
  await app.button("Add context").click();
  await note.fill("We are five.");
  await app.type();

  await page.reload();
  await expect(app.field).toHaveValue(QUESTION);
  await expect(app.button("Edit context")).toBeVisible();
  await page.getByRole("tab", { name: "Regular" }).click();
  await expect(app.button("Add context")).toBeVisible();
  await page.getByRole("tab", { name: "Auditable" }).click();
  await expect(app.button(/hits/)).toContainText("8 hits");
  await app.ask();
  await app.finished();
  expect(await app.saved()).toMatchObject({
    mode: "auditable",
    context_note: "We are five.",
    runs: [{ rounds: 2, seats: { length: 2 }, usage: { hits: 8 } }],
  });

  await app.button("Edit context").click();
  await note.fill("We are fifty.");
  await page.keyboard.press("Escape");
  await app.ask("And now?");
  expect((await app.saved()).context_note).toBe("We are fifty.");
});

for (const width of [375, 1440]) {
  test(`each protocol offers and sends only what applies to it, at ${width} px`, async ({
    app,
    page,
    backend,
  }) => {
    const [alpha, beta, gamma] = ["north/alpha", "south/beta", "west/gamma"];
    const switches = app.dialog.getByRole("checkbox");
    const lead = page.getByRole("combobox", { name: /^Who (leads|answers)/ });
    async function choose(protocol: string) {
      await app.button(/^(Debate|Consult|Resolve|Direct)(,|$)/).click();
      await page.getByRole("radio", { name: protocol }).check();
    }
    async function send(hits: string) {
      await page.keyboard.press("Escape");
      await expect(app.button(/\d hit/)).toContainText(hits);
      const request = page.waitForRequest("**/runs");
      await app.ask(`Is it worth ${hits}?`);
      await app.button("Stop").click();
      await app.finished();
      return (await request).postDataJSON();
    }
    await page.setViewportSize({ width, height: 800 });
    await backend.cue("hold:questions", "hold:proposal", "hold:direct");
    await app.open({ rounds: "2" });

    await choose("Debate");
    await expect(lead).toBeHidden();
    await expect(page.getByLabel("Let seats ask me first")).not.toBeChecked();
    for (const each of await switches.all()) await each.check();
    const everything = { pause: true, until_settled: true, may_ask: true };
    expect(await send("16 hits")).toMatchObject({ protocol: "debate", rounds: 2, ...everything });

    await choose("Consult");
    await expect(app.dialog.getByRole("radiogroup")).toHaveCount(1);
    await page.getByLabel("Let seats ask me first").uncheck();
    await lead.selectOption("Gamma 3");
    await expect(app.button(/^Change the council: Gamma 3 \(leads\), Alpha/)).toBeVisible();
    const led = { models: [gamma, alpha, beta], until_settled: false, may_ask: false };
    expect(await send("4 hits")).toMatchObject({ protocol: "consult", pause: true, ...led });

    await choose("Direct");
    await expect(switches).toHaveCount(1);
    expect(await send("1 hit")).toMatchObject({
      protocol: "direct",
      models: [gamma],
      pause: false,
    });

    await choose("Resolve");
    expect(await send("9 hits")).toMatchObject({ protocol: "resolve", rounds: 3, ...led });

    await app.button("Tools").click();
    await app.button("Restore the default council").click();
    await page.keyboard.press("Escape");
    await app.button("Ask again").click();
    await expect(app.button("Resolve, 3 reviews, with pauses")).toBeVisible();
    await expect(app.button(/^Change the council: Gamma 3 \(leads\), Alpha/)).toBeVisible();
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
  });
}

test("a seat is asked once, with the draft, and then the council is back", async ({
  app,
  page,
  backend,
}) => {
  const council = app.button("Change the council: Alpha Large, Beta Pro, Gamma 3");
  const asking = page.getByRole("status").filter({ hasText: "Asking B · Beta Pro about T2" });
  await app.debate();
  await app.type("Why that threshold?");
  await app
    .turn("Beta Pro")
    .getByRole("button", { name: /^Ask this seat/ })
    .click();
  await expect(app.field).toBeFocused();
  await page.reload();
  await expect(asking).toBeVisible();
  await expect(app.button(/^1 hit/)).toBeVisible();

  await backend.cue("hold:direct");
  const request = page.waitForRequest("**/runs");
  await app.button("Send").click();
  const direct = { protocol: "direct", about_turn: "T2", question: "Why that threshold?" };
  expect((await request).postDataJSON()).toMatchObject(direct);
  await app.button("Stop").click();
  await expect(council).toBeVisible();
  await expect(app.button(/^7 hits/)).toBeVisible();

  await app.button("Ask again").click();
  await asking.getByRole("button", { name: "Ask the council instead" }).click();
  await expect(council).toBeVisible();
  await expect(app.field).toHaveValue("Why that threshold?");
});

test("a preset keeps the protocol, its lead, its options and the cap", async ({ app, page }) => {
  await page.setViewportSize({ width: 375, height: 800 });
  await app.openSignedIn({
    council: JSON.stringify(["west/gamma", "north/alpha"]),
    protocol: "resolve",
    reviews: "4",
    may_ask: "on",
    cap: "75¢",
  });
  await app.openCouncil("Presets");
  await page.getByLabel("Name of the preset").fill("Until agreed");
  await app.button("Save").click();
  await expect(app.button(/^Until agreed In use.*4 reviews.*capped at \$0\.75/)).toBeVisible();

  await page.evaluate(() => localStorage.clear());
  await app.openSignedIn();
  await app.openCouncil("Presets");
  await app.button(/^Until agreed/).click();
  await expect(app.button(/^Until agreed In use/)).toBeVisible();
  await expect(app.button("Resolve, 4 reviews, may ask you")).toBeVisible();
  await expect(app.button("Change the council: Gamma 3 (leads), Alpha Large")).toBeVisible();
  await expect(app.button(/^Capped 11 hits/)).toBeVisible();

  await page.getByRole("tab", { name: "Roles and templates" }).click();
  await page.getByRole("combobox", { name: "Template" }).selectOption("Architecture decision");
  await expect(app.button("Debate, 2 rounds, may ask you")).toBeVisible();
});

test("a refused send keeps the text and says why", async ({ app, page }) => {
  await alterModels(page, ({ models }) => ({
    models: models.map((model) =>
      model.id === "west/gamma" ? { ...model, id: "retired" } : model,
    ),
    default_seats: ["north/alpha", "retired"],
  }));
  await app.open();
  await app.type();
  await expect(app.button("No estimate")).toBeVisible();
  await app.field.press("Enter");
  await expect(page.getByRole("alert")).toContainText("retired");
  await expect(app.field).toHaveValue(QUESTION);

  await app.type("🎉".repeat(8000));
  await app.field.fill("a".repeat(8001));
  await expect(page.getByText("8,001 characters, and the limit is 8,000")).toBeVisible();
  await expect(app.button("Send")).toBeDisabled();
});

test("sending again after a lost reply starts no second run", async ({ app, page, backend }) => {
  const before = await backend.cue();
  await app.open();
  await page.route("**/runs", (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await app.type();
  await app.field.press("Enter");
  await expect(page.getByRole("alert")).toContainText("The server did not answer");
  await page.reload();
  await app.ask();
  await app.finished();
  expect((await backend.cue()).slice(before.length)).toHaveLength(7);
});

test("the composer shows downloads, problems and the small-model caveat", async ({ app, page }) => {
  await alterModels(page, () => PREPARING);
  await app.open();
  await app.field.fill(QUESTION);
  await expect(page.getByText("290 MB of 720 MB")).toBeVisible();
  await expect(page.getByRole("progressbar", { name: "Second model" })).toBeVisible();
  await expect(app.button("Send")).toBeDisabled();

  await alterModels(page, () => UNAVAILABLE);
  await expect(page.getByText("Set OPENAI_API_KEY.")).toBeVisible();

  await alterModels(page, ({ models }) => ({
    models: models.map((model) => ({ ...model, small: true })),
  }));
  await expect(page.getByText("no basis for decisions")).toBeVisible();
  await expect(app.button("Send")).toBeEnabled();
});
