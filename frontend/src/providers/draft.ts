// What is typed about a provider, and the request that it makes.
import type { NewProvider, Provider, ProviderKind } from "../api/types";
import { FieldFault } from "./use-save";

/** The kind of any server that speaks OpenAI's protocol. */
export const COMPATIBLE = "compatible";

/** Where each listens unless it is told otherwise. */
export const LOCAL_SERVERS = [
  { id: "ollama", name: "Ollama", url: "http://localhost:11434/v1" },
  { id: "lm-studio", name: "LM Studio", url: "http://localhost:1234/v1" },
  { id: "vllm", name: "vLLM", url: "http://localhost:8000/v1" },
];

export interface Draft {
  kind: string;
  /** Left empty, it is `suggestedName`. */
  name: string;
  base_url: string;
  key: string;
  /** Whether a stored key is to be removed. */
  keyless: boolean;
  models: string;
  /** The ID of the local server whose address was filled in. */
  server?: string;
}

export const BLANK: Draft = {
  kind: "",
  name: "",
  base_url: "",
  key: "",
  keyless: false,
  models: "",
};

export function draftOf({ kind, name, base_url, models }: Provider): Draft {
  return { ...BLANK, kind, name, base_url, models: models.join(", ") };
}

export function suggestedName({ kind, server }: Draft, taken: string[]): string {
  // Errors begin with the name, where "server" would read as RoundTable's own.
  const stem = server ?? (kind === COMPATIBLE ? "my-provider" : kind);
  let name = stem;
  for (let number = 2; taken.includes(name); number++) name = `${stem}-${number}`;
  return name;
}

/** Saving under a name that is taken would replace that provider. */
export function newNameOf(draft: Draft, taken: string[]): string {
  const name = draft.name.trim() || suggestedName(draft, taken);
  if (taken.includes(name)) {
    throw new FieldFault("name", `There is a provider named ${name} already. Choose another name.`);
  }
  // It becomes part of a path, where dots alone would lead elsewhere.
  if (!/^(?!\.+$)[\w.-]{1,40}$/.test(name)) {
    throw new FieldFault("name", "A name has up to 40 letters, digits, dots, - and _.");
  }
  return name;
}

/** Whether the stored key no longer counts, since it was given for another address. */
export function leavesKeyBehind(draft: Draft, kind: ProviderKind, stored?: Provider): boolean {
  const address = draft.base_url.trim() || kind.base_url;
  return stored?.has_key === true && address?.replace(/\/+$/, "") !== stored.base_url;
}

export function requestOf(draft: Draft, kind: ProviderKind, stored?: Provider): NewProvider {
  const base_url = draft.base_url.trim() || null;
  const key = draft.keyless ? "" : draft.key.trim() || null;
  const models = draft.models.split(/[\s,]+/).filter(Boolean);
  if (!base_url && !kind.base_url) throw new FieldFault("base_url", "Give the provider's address.");
  if (key === null && leavesKeyBehind(draft, kind, stored)) {
    throw new FieldFault("key", "Give the key again. The stored one never goes to a new address.");
  }
  if (key === null && kind.needs_key && !stored?.has_key) {
    throw new FieldFault("key", `Paste your key for ${kind.name}.`);
  }
  if (kind.needs_models && models.length === 0) {
    throw new FieldFault("models", "Name at least one deployment.");
  }
  return { kind: kind.id, base_url, key, models };
}
