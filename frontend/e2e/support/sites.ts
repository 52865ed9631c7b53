import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { App } from "./app";
import { type Backend, type Settings, startBackend } from "./backend";
import { startPostgres } from "./database";
import { startIdentityProvider } from "./identity-provider";
import { freePort, listenOnLoopback } from "./loopback";
import { startOpenRouter } from "./openrouter";
import { writeAgents, writeGuardedProject, writeProject } from "./project";
import type { Repository } from "./repository";
import { startStaticHost } from "./static-host";

const OPERATOR = "operator@example.com";

export interface Site {
  app: App;
  backend: Backend;
}

/** Servers of one test's own, for what the shared one is not set up to show. */
export class Sites {
  /** The origins that the test's pages may call. */
  readonly origins: string[] = [];
  readonly #page: Page;
  readonly #started: { close(): unknown }[] = [];

  constructor(page: Page) {
    this.#page = page;
  }

  async with(settings: Settings, port?: number, flags?: string[]): Promise<Site> {
    const backend = this.#own(await startBackend(settings, port, flags));
    this.origins.push(backend.url);
    return { app: new App(this.#page, "", backend.url), backend };
  }

  async withProvider(settings: Settings = {}): Promise<Site> {
    const provider = this.#own(await startIdentityProvider());
    this.origins.push(provider.url);
    const site = await this.with({ ...provider.settings, ...settings });
    await provider.register(site.backend.url);
    return site;
  }

  /** As after a fresh install. OpenRouter and the model hub, which has no model, are on loopback. */
  async withoutModels({ listed = 20 } = {}) {
    const openRouter = this.#own(await startOpenRouter(listed));
    const hub = this.#own(await listenOnLoopback());
    const askedOfHub: string[] = [];
    hub.server.on("request", (request, response) => {
      askedOfHub.push(request.url ?? "");
      response.writeHead(404).end();
    });
    this.origins.push(openRouter.url);
    const site = await this.with({
      ROUNDTABLE_GATEWAY_URL: undefined,
      ROUNDTABLE_ORGANIZER: undefined,
      TAVILY_API_KEY: undefined,
      ROUNDTABLE_OPENROUTER_URL: openRouter.url,
      HF_ENDPOINT: hub.url,
    });
    openRouter.answerFrom(site.backend.gatewayUrl);
    return { ...site, openRouter, askedOfHub };
  }

  /** Its operator is signed in, in Auditable, with a model and the two agents in the seats. */
  async withProject(): Promise<Site> {
    const folder = await this.#folder();
    const settings = { ROUNDTABLE_CONFIG: writeAgents(folder), ROUNDTABLE_OPERATORS: OPERATOR };
    const site = await this.with(settings, 0, ["--project", writeProject(folder)]);
    await site.backend.cue("project");
    await site.app.open({
      token: await site.backend.issueToken(OPERATOR),
      mode: "auditable",
      council: JSON.stringify(["north/alpha", "agent/reviewer", "agent/broken"]),
    });
    return site;
  }

  /** Its operator is signed in, and the scripted council is ready to change the repository. */
  async withRepository(): Promise<Site & { repository: Repository }> {
    const repository = writeGuardedProject(await this.#folder());
    const site = await this.with({ ROUNDTABLE_OPERATORS: OPERATOR }, 0, [
      "--project",
      repository.folder,
    ]);
    await site.backend.cue("change");
    await site.app.open({ token: await site.backend.issueToken(OPERATOR) });
    return { ...site, repository };
  }

  /** The web app on one origin, the API on another, and the identity provider on a third. */
  async hostedSeparately(): Promise<Site> {
    const host = this.#own(await startStaticHost());
    const provider = this.#own(await startIdentityProvider());
    this.origins.push(host.url, provider.url);
    // This server prints its public address and not its own, so it has to be told its port.
    const { backend } = await this.with(
      {
        ...provider.settings,
        ROUNDTABLE_PUBLIC_URL: host.url,
        ROUNDTABLE_CORS_ORIGINS: host.url,
      },
      await freePort(),
    );
    await Promise.all([host.deploy(backend.url), provider.register(host.url)]);
    return { app: new App(this.#page, "", host.url), backend };
  }

  async postgresUrl(): Promise<string> {
    return this.#own(await startPostgres()).url;
  }

  async close() {
    for (const each of this.#started.toReversed()) await each.close();
  }

  async #folder(): Promise<string> {
    const folder = await mkdtemp(join(tmpdir(), "roundtable-project-"));
    this.#own({ close: () => rm(folder, { recursive: true }) });
    return folder;
  }

  #own<T extends { close(): unknown }>(started: T): T {
    this.#started.push(started);
    return started;
  }
}
