import { formatNumber } from "../lib/format";
import { isClutter, type Reason, reasonInPath } from "./exclusions";
import type { Entry, Folder, FolderFile } from "./folders";
import { entering, isIgnored, type Scope, scopeOf } from "./ignoring";
import { MAX_DEPTH, MAX_ENTRIES, MAX_FILE_BYTES } from "./limits";

/** Each read is a trip to another process of the browser, so many are under way at once. */
const READS_AT_ONCE = 64;

/** A file's bytes if it goes to the server, or else why the file or folder stays here. */
type Content = Uint8Array | Reason;
type Found = [path: string, content: Content | Promise<Content>];

export function tooLarge(what: string): Error {
  return new Error(
    `This project is too large: ${what}. Choose a smaller folder, or name what the council does not need in .gitignore.`,
  );
}

/** All that a folder holds, in batches. */
export async function* walk(root: Folder): AsyncGenerator<(readonly [string, Content])[]> {
  const settle = (batch: Found[]) =>
    Promise.all(batch.map(async ([path, content]) => [path, await content] as const));
  const batch: Found[] = [];
  for await (const found of find(root)) {
    if (batch.push(found) === READS_AT_ONCE) yield settle(batch.splice(0));
  }
  yield settle(batch);
}

/** A folder that is left out is never listed, and a file that is left out by its path never read. */
async function* find(root: Folder): AsyncGenerator<Found> {
  let seen = 0;

  async function* visit(entries: Entry[], prefix: string, outer: Scope[]): AsyncGenerator<Found> {
    seen += entries.length;
    if (seen > MAX_ENTRIES) {
      throw tooLarge(`it has more than ${formatNumber(MAX_ENTRIES)} files and folders`);
    }
    const scopes = [...outer, ...(await ownScope(entries, prefix))];
    for (const entry of entries.filter(({ name }) => !isClutter(name))) {
      const bare = prefix + entry.name.normalize();
      const path = "list" in entry ? `${bare}/` : bare;
      const reason =
        bare.split("/").length > MAX_DEPTH
          ? "too_deep"
          : (reasonInPath(bare, "list" in entry) ?? (isIgnored(scopes, path) && "ignored"));
      if (reason) {
        yield [path, reason];
      } else if ("list" in entry) {
        const inside = await entry.list().catch(() => undefined);
        if (inside) yield* visit(inside, path, entering(scopes, path));
        else yield [path, "unreadable"];
      } else {
        yield [path, read(entry)];
      }
    }
  }
  yield* visit(await root.list(), "", []);
}

async function ownScope(entries: Entry[], prefix: string): Promise<Scope[]> {
  const file = entries.find(({ name }) => name === ".gitignore");
  if (!file || "list" in file) return [];
  const data = await read(file);
  // To go on without it would send what it was meant to hide.
  if (typeof data === "string")
    throw new Error(`“${prefix}.gitignore” cannot be read as text. Mend it.`);
  return [scopeOf(new TextDecoder(utf16Of(data) ?? "utf-8").decode(data), prefix)];
}

async function read(entry: FolderFile): Promise<Content> {
  try {
    const file = await entry.open();
    if (file.size > MAX_FILE_BYTES) return "too_large";
    const data = new Uint8Array(await file.arrayBuffer());
    return data.includes(0) && !utf16Of(data) ? "binary" : data;
  } catch {
    return "unreadable";
  }
}

/** Windows PowerShell writes text this way, with a byte order mark. */
function utf16Of([first, second]: Uint8Array): string | undefined {
  if (first === 0xff && second === 0xfe) return "utf-16le";
  return first === 0xfe && second === 0xff ? "utf-16be" : undefined;
}
