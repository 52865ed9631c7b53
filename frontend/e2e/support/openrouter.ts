// OpenRouter as its documentation describes it: the key exchange, a public listing, and calls.
import { createHash, randomUUID } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import { json, text } from "node:stream/consumers";
import { listenOnLoopback } from "./loopback";

/** Models of the catalog, and the scripted model that answers for each. */
const CURATED: Record<string, string> = {
  "openai/gpt-5.5": "north/alpha",
  "anthropic/claude-sonnet-5": "south/beta",
  "google/gemini-3.7-flash": "west/gamma",
  "anthropic/claude-haiku-4.5": "west/organizer",
};

/** The last in the listing. */
export const RARE = { id: "faraway/heron-9b", name: "Faraway: Heron 9B" };

const row = (model: { id: string; name: string }) => ({
  ...model,
  context_length: 64_000,
  pricing: { prompt: "0.0000002", completion: "0.0000008" },
  architecture: { input_modalities: ["text", "image"], output_modalities: ["text"] },
  supported_parameters: ["tools", "structured_outputs"],
});

function listing(length: number) {
  const curated = Object.keys(CURATED).map((id) => ({ id, name: id }));
  const filler = Array.from({ length: length - curated.length - 1 }, (_, index) => ({
    id: `vendor-${index % 70}/model-${index}`,
    name: `Model ${index}`,
  }));
  return { data: [...curated, ...filler, RARE].map(row) };
}

const CONSENT_PAGE = `<!doctype html><html lang="en"><title>OpenRouter</title>
<link rel="icon" href="data:,">
<form method="post"><button name="choice" value="allow">Authorize</button>
<button name="choice" value="deny">Deny</button></form>`;

export async function startOpenRouter(listed: number) {
  const { server, url, close } = await listenOnLoopback();
  /** Each code that is still good, and the challenge that it was issued for. */
  const challenges = new Map<string, string>();
  const keys = new Map<string, { credit: boolean }>();
  const issued: string[] = [];
  const called: string[] = [];
  let gatewayUrl = "";

  function issueKey(account = { credit: true }): string {
    const key = `sk-or-${randomUUID()}`;
    keys.set(key, account);
    return key;
  }

  async function consent(query: URLSearchParams, request: IncomingMessage, reply: ServerResponse) {
    const [callback, challenge] = [query.get("callback_url"), query.get("code_challenge")];
    if (!callback || !challenge || query.get("code_challenge_method") !== "S256") {
      return refuse(reply, 400, "A callback and an S256 challenge are required.");
    }
    if (request.method === "GET") {
      return reply.writeHead(200, { "Content-Type": "text/html" }).end(CONSENT_PAGE);
    }
    const back = new URL(callback);
    if ((await text(request)) === "choice=allow") {
      const code = randomUUID();
      challenges.set(code, challenge);
      issued.push(code);
      back.searchParams.set("code", code);
    }
    return reply.writeHead(303, { Location: back.href }).end();
  }

  async function exchange(request: IncomingMessage, reply: ServerResponse) {
    const body = (await json(request)) as Record<string, string | undefined>;
    const { code = "", code_verifier = "", code_challenge_method } = body;
    const challenge = challenges.get(code);
    challenges.delete(code);
    if (code_challenge_method !== "S256") return refuse(reply, 400, "Invalid method.");
    if (challenge !== createHash("sha256").update(code_verifier).digest("base64url")) {
      return refuse(reply, 403, "Invalid code or code_verifier.");
    }
    return answer(reply, 200, { key: issueKey() });
  }

  async function complete(request: IncomingMessage, reply: ServerResponse) {
    const account = keys.get(request.headers.authorization?.replace("Bearer ", "") ?? "");
    if (!account) return refuse(reply, 401, "User not found.");
    if (!account.credit) return refuse(reply, 402, "Insufficient credits.");
    const body = (await json(request)) as { model: string };
    called.push(body.model);
    const scripted = CURATED[body.model] ?? "north/delta";
    const response = await fetch(`${gatewayUrl}/chat/completions`, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ ...body, model: scripted }),
    });
    const events = (await response.text()).replaceAll(scripted, body.model);
    return reply.writeHead(response.status, { "Content-Type": "text/event-stream" }).end(events);
  }

  server.on("request", (request, reply) => {
    const { pathname, searchParams } = new URL(request.url ?? "", url);
    if (pathname === "/auth") return consent(searchParams, request, reply);
    if (pathname === "/api/v1/auth/keys") return exchange(request, reply);
    if (pathname === "/api/v1/models") return answer(reply, 200, listing(listed));
    if (pathname === "/api/v1/chat/completions") return complete(request, reply);
    return refuse(reply, 404, "Not found.");
  });

  return {
    url,
    close,
    issueKey,
    /** Every code that it has issued. */
    issued,
    /** The model of each call that had a good key. */
    called,

    /** The scripted council starts with the server, which needs this address first. */
    answerFrom(scriptedUrl: string) {
      gatewayUrl = scriptedUrl;
    },
  };
}

function answer(reply: ServerResponse, status: number, body: object) {
  return reply.writeHead(status, { "Content-Type": "application/json" }).end(JSON.stringify(body));
}

function refuse(reply: ServerResponse, code: number, message: string) {
  return answer(reply, code, { error: { code, message } });
}
