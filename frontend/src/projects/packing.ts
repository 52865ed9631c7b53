// Makes the same kind of ZIP as the server's `projects/packing.py`: the folder, and beside it a
// manifest, by which the snapshot's report also names what never left this machine.
import { strToU8, Zip, ZipDeflate } from "fflate";
import { count, formatNumber } from "../lib/format";
import type { Reason } from "./exclusions";
import type { Folder } from "./folders";
import { MAX_FILES, MAX_TEXT_BYTES, MB } from "./limits";
import { tooLarge, walk } from "./walking";

const MANIFEST = ".roundtable-snapshot.json";

export interface PackWatcher {
  onPacked(files: number): void;
  signal: AbortSignal;
}

export async function pack(folder: Folder, { onPacked, signal }: PackWatcher): Promise<File> {
  const parts: Uint8Array<ArrayBuffer>[] = [];
  const zip = new Zip((error, part) => {
    if (error) throw error;
    parts.push(part);
  });
  function add(path: string, data: Uint8Array) {
    const entry = new ZipDeflate(path, { level: 1 });
    zip.add(entry);
    entry.push(data, true);
  }

  const leftOut = new Map<string, Reason>();
  let [files, bytes] = [0, 0];
  for await (const batch of walk(folder)) {
    signal.throwIfAborted();
    for (const [path, content] of batch) {
      if (typeof content === "string") {
        leftOut.set(path, content);
      } else {
        files += 1;
        bytes += content.length;
        add(`project/${path}`, content);
      }
    }
    if (files > MAX_FILES) throw tooLarge(`it has more than ${formatNumber(MAX_FILES)} files`);
    if (bytes > MAX_TEXT_BYTES) {
      throw tooLarge(`it has more than ${MAX_TEXT_BYTES / MB} MB of text`);
    }
    onPacked(files);
  }
  if (files === 0) throw new Error(describeEmpty(leftOut));

  const manifest = {
    name: folder.name,
    left_out: Object.fromEntries(leftOut),
    masked: {},
    base: null,
    changed: [],
    changed_left_out: 0,
  };
  add(MANIFEST, strToU8(JSON.stringify(manifest)));
  zip.end();
  return new File(parts, "project.zip");
}

function describeEmpty(leftOut: Map<string, Reason>): string {
  if (leftOut.size === 0) return "This folder has no files.";
  const reasons = [...new Set(leftOut.values())].join(", ").replaceAll("_", " ");
  return `This folder has no file that the council can read. It has ${count(leftOut.size, "item")} left out (${reasons}).`;
}
