import { execFile } from "node:child_process";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { promisify } from "node:util";
import { ROOT } from "./backend";
import { listenOnLoopback } from "./loopback";

const FRONTEND = join(ROOT, "frontend");
const MEDIA_TYPES: Record<string, string> = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
  ".woff2": "font/woff2",
};

/** A host of plain files that does what setup.md asks of one, and nothing more. */
export async function startStaticHost() {
  const { server, url, close } = await listenOnLoopback();
  const folder = await mkdtemp(join(tmpdir(), "roundtable-host-"));
  return {
    url,

    async deploy(apiUrl: string) {
      const vite = join(FRONTEND, "node_modules/vite/bin/vite.js");
      await promisify(execFile)(process.execPath, [vite, "build", "--outDir", folder], {
        cwd: FRONTEND,
        env: { ...process.env, VITE_API_BASE_URL: apiUrl },
      });
      const headers = await documentedHeaders(apiUrl);
      server.on("request", async (request, response) => {
        const { pathname } = new URL(request.url ?? "", url);
        const file = await readFile(join(folder, pathname)).catch(() => undefined);
        const type = MEDIA_TYPES[file ? extname(pathname) : ".html"] ?? "application/octet-stream";
        response.writeHead(200, { ...headers, "Content-Type": type });
        response.end(file ?? (await readFile(join(folder, "index.html"))));
      });
    },

    async close() {
      close();
      await rm(folder, { recursive: true });
    },
  };
}

async function documentedHeaders(apiUrl: string): Promise<Record<string, string>> {
  const manual = await readFile(join(ROOT, "setup.md"), "utf8");
  const block = /^Content-Security-Policy: [^`]+/m.exec(manual)?.[0];
  if (!block) throw new Error("setup.md no longer lists the headers of a separate host.");
  const lines = block.replaceAll("https://api.example.com", apiUrl).trim().split(/\r?\n/);
  return Object.fromEntries(lines.map((line) => line.split(/: (.*)/, 2)));
}
