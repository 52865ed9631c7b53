import { generateKeyPairSync, randomUUID } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import type Provider from "oidc-provider";
import { listenOnLoopback } from "./loopback";

const CLIENT = { client_id: "roundtable", client_secret: "a secret of the tests" };
const LIFETIME = 600;

// The library's own login page fetches a font from the internet.
const LOGIN_PAGE = `<!doctype html><html lang="en"><title>Example ID</title>
<link rel="icon" href="data:,">
<form><label>Email <input name="email"></label>
<button name="choice" value="allow">Allow</button>
<button name="choice" value="deny">Deny</button></form>`;

/** A real OpenID Connect provider, which believes any email address that it is given. */
export async function startIdentityProvider() {
  const { server, url, close } = await listenOnLoopback();
  return {
    url,
    close,
    settings: {
      ROUNDTABLE_OIDC_ISSUER: url,
      ROUNDTABLE_OIDC_CLIENT_ID: CLIENT.client_id,
      ROUNDTABLE_OIDC_CLIENT_SECRET: CLIENT.client_secret,
      ROUNDTABLE_OIDC_NAME: "Example ID",
    },

    /** The app's address is known only once it runs, and it needs ours to start. */
    async register(appUrl: string) {
      const provider = await createProvider(url, `${appUrl}/signin/callback`);
      const handle = provider.callback();
      server.on("request", (request, response) =>
        request.url?.startsWith("/interaction/")
          ? interact(provider, request, response)
          : handle(request, response),
      );
    },
  };
}

async function createProvider(issuer: string, redirectUri: string): Promise<Provider> {
  const { default: Provider } = await import("oidc-provider");
  const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  return new Provider(issuer, {
    clients: [{ ...CLIENT, redirect_uris: [redirectUri] }],
    jwks: { keys: [privateKey.export({ format: "jwk" })] },
    cookies: { keys: [randomUUID()] },
    pkce: { required: () => true },
    claims: { email: ["email", "email_verified"] },
    features: { devInteractions: { enabled: false } },
    ttl: {
      AccessToken: LIFETIME,
      Grant: LIFETIME,
      IdToken: LIFETIME,
      Interaction: LIFETIME,
      Session: LIFETIME,
    },
    findAccount: (_, email) => ({
      accountId: email,
      claims: () => ({ sub: email, email, email_verified: true }),
    }),
  });
}

async function interact(provider: Provider, request: IncomingMessage, response: ServerResponse) {
  const form = new URL(request.url ?? "", provider.issuer).searchParams;
  if (!form.has("choice")) {
    return void response.writeHead(200, { "Content-Type": "text/html" }).end(LOGIN_PAGE);
  }
  if (form.get("choice") === "deny") {
    return provider.interactionFinished(request, response, { error: "access_denied" });
  }
  const accountId = form.get("email") ?? "";
  const grant = new provider.Grant({ accountId, clientId: CLIENT.client_id });
  grant.addOIDCScope("openid email");
  const consent = { grantId: await grant.save() };
  return provider.interactionFinished(request, response, { login: { accountId }, consent });
}
