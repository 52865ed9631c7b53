import { formatNumber } from "../lib/format";
import { MAX_PATCH_BYTES } from "./limits";

/** The text of a patch. Whether it applies is for the server to say. */
export async function readPatch(file: File): Promise<{ name: string; text: string }> {
  const { name, size } = file;
  if (size > MAX_PATCH_BYTES) {
    const sizes = `${formatNumber(size)} bytes, and the limit is ${formatNumber(MAX_PATCH_BYTES)}`;
    throw new Error(`“${name}” has ${sizes}.`);
  }
  const text = decode(name, await file.arrayBuffer());
  if (text.trim() === "") throw new Error(`“${name}” is empty.`);
  return { name, text };
}

/** A patch with replaced bytes would be another patch, so none is replaced. */
function decode(name: string, bytes: ArrayBuffer): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new Error(`“${name}” is not UTF-8 text. Write it with git diff --binary --output=FILE.`);
  }
}
