import { expect, type Page } from "@playwright/test";
import { type App, PNG, QUESTION } from "./app";
import type { Backend } from "./backend";
import { partlyScanned, workbook } from "./documents";
import { alterModels, FIVE_SEATS, PREPARING, UNAVAILABLE } from "./models";
import { GOAL, POLICY, REVIEW } from "./project";
import type { Sites } from "./sites";
import type { Wire } from "./wire";

interface Scene {
  app: App;
  page: Page;
  backend: Backend;
  wire: Wire;
  sites: Sites;
  expectedErrors: RegExp[];
  /**
   * Inspects the page as it is now. `focus` is a selector to scroll to. `only` is for a state of
   * the sidebar or of the drawer, which a change of width would end.
   */
  look(name: string, focus?: string, only?: "wide" | "narrow"): Promise<void>;
}

/** Walks through every state of the app, for the accessibility test and for the screenshots. */
export const TOURS: Record<string, (scene: Scene) => Promise<void>> = {
  async "the first page"({ app, page, look }) {
    await app.open();
    await expect(app.button(/hits/)).toBeVisible();
    await look("home");
    for (const [name, trigger, content] of [
      ["picker", /^Change the council/, "Omega"],
      ["protocol", "Debate, 1 round", "All answer alone"],
      ["price", /hits/, "Cost cap"],
      ["tools", "Tools", "Restore the default"],
      ["note", "Add context", "Every model reads"],
    ] as const) {
      await app.button(trigger).click();
      await expect(page.getByRole("dialog")).toContainText(content);
      await look(name);
      await page.keyboard.press("Escape");
      await expect(page.getByRole("dialog")).toBeHidden();
    }
    await page.getByRole("tab", { name: "Auditable" }).click();
    await look("locked");
    await app.button("Sign in to unlock").click();
    await expect(page.getByRole("dialog")).toBeVisible();
    await look("sign-in");
  },

  async "models that are not ready"({ app, page, look }) {
    await alterModels(page, () => PREPARING);
    await app.open();
    await expect(page.getByRole("progressbar")).toHaveCount(3);
    await look("preparing");
    await alterModels(page, () => UNAVAILABLE);
    await expect(page.getByText("No model is on offer.")).toBeVisible();
    await look("unavailable");
  },

  async "setting up providers"({ page, sites, look }) {
    const { app, backend, openRouter } = await sites.withoutModels();
    await app.open();
    await expect(app.offer).toBeVisible();
    await look("offer-guest");
    await page.goto(backend.url + backend.signInLink);
    await app.pasteKey("OpenRouter", "sk-or-wrong");
    await expect(page.getByRole("alert")).toBeVisible();
    await look("offer-operator", ".first-offer");
    await page.getByRole("radio", { name: "OpenRouter" }).check();
    await app.button("Connect OpenRouter").click();
    await app.button("Deny").click();
    await expect(app.button("Try again")).toBeVisible();
    await look("exchange-refused");
    await page.getByRole("link", { name: "AI RoundTable" }).click();
    await app.pasteKey("OpenRouter", openRouter.issueKey({ credit: false }));
    await expect(app.provider("openrouter")).toContainText("no credit");
    await app.button("Edit openrouter").click();
    await app.provider("openrouter").getByLabel("Address").fill(`${openRouter.url}/moved`);
    await look("providers", ".providers h1");
    await page.getByRole("radio", { name: "A model" }).check();
    await app.button("Add a seat").click();
    await app.dialog.getByRole("option").first().click();
    await look("providers-picker");
    await page.keyboard.press("Escape");
    await app.button("Save the defaults").click();
    await expect(page.getByRole("alert")).toBeVisible();
    await look("providers-defaults", ".defaults-form");
  },

  async "a run that is stopped"({ app, page, backend, wire, look }) {
    await backend.cue("hesitant", "hold:answer");
    await app.open();
    await app.ask();
    await expect(app.button("Thinking…")).toBeVisible();
    await expect(app.turn("Gamma 3").locator(".katex")).toBeVisible();
    await look("streaming");
    wire.cut();
    await expect(page.getByText("Reconnecting")).toBeVisible();
    await look("reconnecting");
    wire.mend();
    await app.button("Stop").click();
    await app.finished();
    await look("stopped");
    await page.getByRole("link", { name: "New chat" }).click();
    await expect(app.guestChats).toBeVisible();
    await look("guest-chats");
    await app.guestChats.getByRole("link").click();
    await app.field.fill("And with fifty people?");
    await page.request.delete(page.url().replace("/chat/", "/api/v1/chats/"));
    await app.field.press("Enter");
    await expect(page.getByText("no longer has this chat")).toBeVisible();
    await look("lost-chat");
  },

  async "a ragged debate"({ app, page, backend, look }) {
    await backend.cue("ragged", "fail:gamma", "fail:organizer");
    await app.open({ usage: "shown" });
    await app.ask();
    await app.finished();
    await look("ragged-turns", '[data-round="0"]');
    await look("failed-result", ".run-result");
    await backend.cue();
    await app.button("Retry").click();
    await expect(page.getByText("Whole run")).toBeVisible();
    await expect(app.button("Copy the conclusion")).toBeVisible();
    await app.button("Debate map").click();
    await expect(app.map).toBeVisible();
    await look("conclusion", ".map-section");
  },

  async "five seats"({ app, backend, look }) {
    await backend.cue("traps");
    await app.open({ council: JSON.stringify(FIVE_SEATS) });
    await app.ask();
    await app.finished();
    await look("five-seats", ".run");
    await app
      .button(/^Expand Beta/)
      .first()
      .click();
    await look("expanded", ".run");
  },

  async "an audit"({ app, page, backend, look }) {
    await backend.cue("careless", "hold:check");
    await app.openSignedIn({ mode: "auditable" });
    await app.ask();
    await expect(app.brief).toContainText("Checking the claims");
    await app.button("1 point dropped").click();
    await look("critiques", '[data-round="1"]');
    await backend.cue();
    await app.finished();
    await page.reload();
    await expect(app.brief).toBeVisible();
    await app.button(/rejected/).click();
    await app.citation("Move the queue", "Who stands where").click();
    await look("brief", ".result");
    await app.button("Copy the brief").press("Tab");
    await expect(page.getByRole("tooltip")).toBeVisible();
    await look("citation-preview");
    await app.showOnMap("Move the queue");
    await app.node("Gamma 3", "Critique").click();
    await look("map-claim", ".debate-map");
    await app.map.getByRole("radio", { name: "Text" }).check();
    await app.map.getByRole("button", { name: "Alpha Large, Independent" }).first().click();
    await look("citation-jump", "[data-cited]");
    await app.button("What the checker saw").click();
    await expect(app.dialog).toContainText("Raw reply");
    await look("trace");
    await app.button("Close").click();
    await app.button("Audit bundle").click();
    await app.dialog.getByRole("checkbox").check();
    await expect(app.dialog).toContainText(/--key \w{64}/);
    await look("bundle");
  },

  async "a brief with sources"({ app, page, backend, look }) {
    await backend.cue("sourced");
    await app.askWithSources();
    await look("sourced-turns", '[data-round="0"]');
    await page.reload();
    await expect(app.brief).toBeVisible();
    await look("sourced-brief", ".result");
    await app.button(/misreported a source/).click();
    await look("misreport", ".result");
    await app.citation("two days", "Who stands where").click();
    await look("marks", '[data-section="risk"]');
    await app.button(/rejected/).click();
    await look("rejected", ".rejected");
    await app.citation("The load peaks", "Alpha Large").click();
    await expect(app.cited.first()).toBeFocused();
    await page.keyboard.press("Tab");
    await expect(page.getByRole("tooltip")).toContainText("Tuesday");
    await look("source-preview", "[data-cited]");
    await app.turn("Alpha Large").getByRole("button", { name: "load-report.csv" }).click();
    await expect(app.source("load-report")).toBeVisible();
    await look("sources", ".sources-section");
    await app.showOnMap("two days");
    await look("map-correction", ".debate-map");
    await app.button("Memo").click();
    await expect(app.button(/^PDF/)).toBeVisible();
    await look("memo");
    await app.button("Close").click();
    await app.button("Audit bundle").click();
    await expect(app.dialog).toContainText(/--key \w{64}/);
    await look("bundle-files");
    await app.button("Close").click();
    await app.button("Share").click();
    await expect(app.dialog).toContainText("The owner left this text out.");
    await look("share-files");
  },

  async "files, search and compaction"({ app, page, backend, look }) {
    await app.openSignedIn({ "private:search": "on" });
    await app.attach({
      "load-report.csv": Buffer.from(
        "Tag;Aufträge;Größe der Warteschlange für München\n".repeat(40),
        "latin1",
      ),
      "dashboard.png": PNG,
      "empty.txt": "",
    });
    await expect(app.button(/^Preview/)).toHaveCount(2);
    await expect(page.getByRole("alert")).toBeVisible();
    await app.button(/^Tools/).click();
    await expect(app.dialog).toContainText("Tavily");
    await look("attachments");
    await page.keyboard.press("Escape");
    await app.button(/^Preview load-report/).click();
    await expect(app.dialog).toContainText("München");
    await look("file-preview");
    await app.button("Close").click();
    await app.button("Remove empty.txt").click();
    await app.ask();
    await app.finished();
    await app.button(/^Searched for.*throughput/).click();
    await look("searches", ".run");
    await app.ask("And with fifty people?");
    await app.finished();
    await backend.cue("hold:summary");
    await app.ring.click();
    await app.button("Compact now").click();
    await expect(page.getByText("Compacting the chat")).toBeVisible();
    await look("context");
    await backend.cue();
    await page.keyboard.press("Escape");
    await app.button("Summary, by Omega").click();
    await look("boundary", ".boundary");
  },

  async "documents, and a citation opened in its file"({ app, backend, look }) {
    await backend.cue("sourced");
    await app.openSignedIn();
    const offer = partlyScanned();
    await app.attach({ "offer.pdf": offer });
    await expect(app.button(/^Preview/)).toHaveCount(1);
    await app.attach({ "load.xlsx": workbook(), "terms.txt": "Net 30", "copy.pdf": offer });
    await expect(app.button(/^Preview/)).toHaveCount(3);
    await expect(app.files).toHaveCount(3);
    await look("documents");
    await app.button(/^Preview load/).click();
    await expect(app.dialog).toContainText("Haifa");
    await look("workbook-preview");
    await app.button("Close").click();
    await app.button("Remove load.xlsx").click();
    await app.ask();
    await app.finished();
    await app
      .button(/offer.pdf, page 2, with a warning$/)
      .first()
      .click();
    await expect(app.cited).toContainText("Open in the file");
    await look("passage-warning", ".sources-section");
    await app.cited.getByRole("button", { name: "Open in the file" }).click();
    await expect(app.dialog.getByRole("img", { name: "page 2" })).toBeVisible();
    await look("passage-in-file");
  },

  async project({ page, sites, look }) {
    const { app } = await sites.withProject();
    await app.button("Add a project").click();
    await page.getByLabel("Compare with").fill("main");
    await look("project-dialog");
    await app.button("Use this folder").click();
    await app.button(/^Project shop/).click();
    await expect(app.dialog).toContainText("Masked keys");
    await look("project-report");
    await app.button("Close").click();
    await look("project-chip");
    await app.ask(REVIEW);
    await app.finished();
    await app.button(/more uses/).click();
    await app.button(/^Searched for find_session/).click();
    await expect(page.locator(".searches .listing").first()).toBeVisible();
    await look("project-turns", ".run");
    await app.turn("broken").getByRole("button", { name: "Raw output" }).click();
    await expect(app.dialog.getByRole("region", { name: "Output" })).toBeVisible();
    await look("project-raw-output");
    await page.reload();
    await expect(app.brief).toBeVisible();
    await look("project-findings", ".result");
    await app.claim("still accepted").getByRole("button", { name: "sessions.py" }).click();
    await expect(app.button("More context")).toBeVisible();
    await look("project-code");
  },

  async "a change"({ page, sites, look }) {
    const { app, backend, repository } = await sites.withRepository();
    await app.giveServerFolder();
    await app.field.fill(GOAL);
    await app.chooseChange();
    await look("change-composer");
    await page.keyboard.press("Escape");
    await app.ask(GOAL);
    await expect(app.gate("plan")).toBeVisible();
    await look("change-plan", ".run");
    const first = page.url();
    await backend.cue("change", "hold:work");
    await app.button("Accept the plan").click();
    await expect(app.task("Keep tokens")).toContainText("Holds");

    repository.commit({ [POLICY]: "" });
    await page.getByRole("link", { name: "New chat" }).click();
    await app.startChange("Make the shop safer");
    await app.button("Accept the plan").click();
    await expect(app.task("Keep tokens")).toContainText("of another change");
    await expect(page.getByRole("region", { name: "Other changes' locks" })).toBeVisible();
    await look("change-waiting", ".run");
    await app.button("Stop").click();
    await app.finished();

    await page.goto(first);
    await app
      .task("Pass the order")
      .getByRole("button", { name: /^Work by/ })
      .click();
    await look("change-working", ".run");
    await backend.cue("change");
    await expect(app.gate("patch")).toContainText("The base has moved");
    await look("change-patch", ".run");
    await app.button("Ask for changes").click();
    await look("change-answer", ".diff-files");
    await app.button("Accept R4").click();
    await app.finished();
    const sentBack = app.button(/^Revision R\d Sent back/);
    await sentBack.click();
    await app.task("Pass the order").getByRole("button", { name: /^Log/ }).click();
    await look("change-applied", ".run");
    await look("change-sent-back", ".task .revision");
  },

  async "a patch that is brought in"({ page, sites, look }) {
    const { app, backend, repository } = await sites.withRepository();
    repository.commit({ [POLICY]: "[approvals]\nhigh = 1\n" });
    const patch = repository.patchFor({
      "logo.png": "\0\0\0\0",
      "package.json": '{ "dependencies": { "left-pad": "*" } }',
      "src/admin.py": 'if role != "user\u202e \u2066# Only admins\u2069 \u2066":\n    grant()\n',
    });
    await backend.cue("change", "fail:gamma");
    await app.startChange("Let admins in", patch);
    await expect(app.gate("patch")).toContainText("No approval: the review failed");
    await look("change-untested", ".run");
    await look("change-diff", ".diff-files");
    await app.button("Reject").click();
    await app.dialog.getByRole("button", { name: "Reject" }).click();
    await app.finished();
    await page.goto(await app.share());
    await expect(page.getByRole("region", { name: "Not applied" })).toBeVisible();
    await look("change-shared", ".run");
  },

  async "from a template to a decision"({ app, page, look }) {
    // Unlike any other test's, since they share the account and would be offered the decision.
    const question = "Can one database carry the nightly invoices?";
    await app.openSignedIn({ mode: "auditable", pause: "on" });
    await app.openCouncil("Roles and templates");
    await page.getByRole("combobox", { name: "Template" }).selectOption("Risk review");
    await look("roles");
    await page.getByRole("tab", { name: "Presets" }).click();
    await page.getByLabel("Name of the preset").fill("Before a launch");
    await app.button("Save").click();
    await expect(app.dialog).toContainText("In use");
    await look("presets");
    await page.keyboard.press("Escape");
    await app.ask(question);
    await app.pause.getByRole("textbox").fill("Assume that nobody is on call at night.");
    await app.button("Continue").click();
    await expect(app.pause).toContainText("critique round 1");
    await look("paused", ".pause");
    await app.button("Go to the brief").click();
    await app.draftDecision("Accept", "We move in March.");
    await app.button("Record decision").click();
    await app.draftDecision("Modify", "We move, but only after a replay of the busiest day.");
    await app.field.fill("Do the nightly invoices need a second database?");
    await app.button(/similar earlier decision/).click();
    await app.priorArt.getByRole("checkbox", { name: question }).check();
    await look("decision", ".decision-section");
    await app.button("Export").click();
    await expect(app.button(/^PDF/)).toBeVisible();
    await look("export");
  },

  async "councils with a lead"({ app, page, backend, look }) {
    await app.askWith({ protocol: "consult" });
    await look("consult-turns", ".run");
    await look("consult", '[data-round="2"]');
    await backend.cue("stubborn");
    await app.askWith({ protocol: "resolve", reviews: "2", mode: "auditable" });
    await look("revision", '[data-round="2"]');
    await app.showOnMap("Move the queue");
    await look("resolve-map", ".debate-map");
    await page.reload();
    await expect(app.brief).toContainText("Still open");
    await look("open-objections", ".run-result");
  },

  async "questions, a judge and a direct answer"({ app, page, backend, look }) {
    await backend.cue("curious", "settling");
    await app.openSignedIn({ may_ask: "on", until_settled: "on", rounds: "3" });
    await app.ask();
    await app.questions.getByRole("textbox").first().fill("About 85, on Tuesdays.");
    await look("questions", ".run");
    await app.button("Answer").click();
    await app.finished();
    await page.reload();
    await expect(page.getByText("so the debate stopped here")).toBeVisible();
    await look("answers", ".run");
    await look("judgements", ".judgement");
    await app.button(/^Independent answers/).click();
    await app.button("Ask this seat about turn T1").click();
    await app.ask("Why does the transaction matter?");
    await app.finished();
    await look("direct", ".run:last-child");
  },

  async "a public site"({ page, sites, look }) {
    const { app } = await sites.withProvider({ ROUNDTABLE_GUEST_HITS: "6" });
    await app.open();
    await expect(app.button("Use 2 seats and 1 round")).toBeVisible();
    await look("quota-suggestion");
    await app.button("Use 2 seats and 1 round").click();
    await app.ask();
    await app.button("Ask one seat directly").click();
    await app.ask("And now?");
    await expect(page.getByText("No council fits")).toBeVisible();
    await look("quota-spent");
    await app.button("Share").click();
    await expect(app.button("Continue with Example ID")).toBeVisible();
    await look("sign-in-provider");
    await app.answerProvider("Deny");
    await expect(app.button("Try again")).toBeVisible();
    await look("sign-in-refused");
  },

  async "a site without guests"({ app, page, look }) {
    await page.route("**/api/v1/me", async (route) => {
      const me = await (await route.fetch()).json();
      await route.fulfill({ json: { ...me, guests_allowed: false } });
    });
    await app.open();
    await expect(page.getByText("no questions from guests")).toBeVisible();
    await look("no-guests");
  },

  async "saved chats"({ app, page, look }) {
    const title = "Which queue suits a team of five?";
    await app.open();
    await app.ask(title);
    await app.finished();
    const chat = page.url();
    await app.openSignedIn();
    await page.goto(chat);
    await expect(app.button("Save to my chats")).toBeVisible();
    await look("save-offer");
    await app.button("Save to my chats").click();
    await app.chooseForChat(title, "Rename");
    await expect(page.getByLabel("Title")).toBeFocused();
    await look("rename", undefined, "wide");
    await app.button("Cancel").click();
    await app.button(`Options for ${title}`).click();
    await expect(app.button("Rename")).toBeVisible();
    await look("chat-menu", undefined, "wide");
    await app.button("Delete").click();
    await expect(app.button("Cancel")).toBeFocused();
    await look("delete-chat", undefined, "wide");
    await app.button("Cancel").click();
    await page.setViewportSize({ width: 1024, height: 768 });
    await app.button("Your chats").click();
    await expect(app.chats.getByRole("link", { name: title })).toBeVisible();
    await look("drawer", undefined, "narrow");
    await page.getByLabel("Search your chats").fill("vacuum");
    await expect(app.chats).toContainText("vacuum");
    await app.button("Filter your chats").click();
    await expect(page.getByRole("combobox", { name: "Mode" })).toBeVisible();
    await look("filters", undefined, "narrow");
    await page.goto("/usage");
    await expect(page.getByRole("table", { name: "Legend" })).toBeVisible();
    await look("usage");
  },

  async sharing({ app, page, look }) {
    await app.audit();
    await app.button("Share").click();
    await expect(app.button("Create link")).toBeVisible();
    await look("share-preview");
    await app.button("Create link").click();
    const link = await page.getByRole("textbox", { name: "share link" }).inputValue();
    await app.button("Close").click();
    await app.ask("And with fifty people?");
    await app.finished();
    await app.button("Shared").click();
    await expect(app.button("Update link")).toBeVisible();
    await look("share-outdated");
    await page.goto(link);
    await expect(page.getByRole("heading", { level: 1 })).toHaveText(QUESTION);
    await look("share-page");
    await page.goto("/share/gone");
    await expect(page.getByRole("heading")).toContainText("unavailable");
    await look("share-unavailable");
  },

  async "the account"({ app, page, look }) {
    await app.openSignedIn();
    await app.button("Account").click();
    await expect(app.button("Sign out")).toBeVisible();
    await look("account-panel");
    await page.getByRole("link", { name: "Manage account" }).click();
    await page.getByLabel("Name of the new token").fill("Nightly report");
    await app.button("Create token").click();
    await expect(app.button("Revoke Nightly report")).toBeVisible();
    await look("account");
    await app.button("Delete account").click();
    await expect(app.dialog).toBeVisible();
    await look("delete-account");
  },

  async "dead ends"({ app, page, expectedErrors, look }) {
    await page.goto("/chat/gone");
    await expect(page.getByRole("heading", { name: "This chat is not here" })).toBeVisible();
    await look("missing-chat");
    expectedErrors.push(/TypeError/);
    await page.route("**/api/v1/chats/*", (route) => route.fulfill({ json: { runs: [{}] } }));
    await page.reload();
    await expect(app.button("Reload")).toBeVisible();
    await look("crash");
    await page.route("**/api/**", (route) => route.abort());
    await page.goto("/");
    await expect(app.button("Try again")).toBeVisible();
    await look("offline");
  },
};
