// Giving a chat its project. While that is under way it stands in the chat's tray, where a question
// waits for it as for a file.
import { api, dataOf } from "../api/client";
import { ApiError, hasCode, isRefusal } from "../api/errors";
import { keys, queryClient } from "../api/queries";
import type { Chat, Mode, Project, Snapshot } from "../api/types";
import { uploadProject, type Watcher } from "../api/upload";
import type { Brought } from "../attachments/intake";
import {
  type ChatId,
  change,
  holderOf,
  modeOf,
  type ProjectChange,
  releaseIfEmpty,
  trayOf,
} from "../attachments/tray";
import { formatList } from "../lib/format";
import { randomKey } from "../lib/random-key";
import { announceChange } from "../runs/chat-cache";
import { droppedFolder, type Folder } from "./folders";
import { MAX_ZIP_BYTES, MB } from "./limits";
import type { PackWatcher } from "./packing";

/** Where a project comes from. */
export interface Origin {
  name: string;
  give(chatId: string, watcher: Watcher & PackWatcher): Promise<Snapshot>;
}

export function fromZip(zip: File): Origin {
  return { name: zip.name, give: (chatId, watcher) => uploadZip(chatId, zip, watcher) };
}

export function fromFolder(folder: Folder): Origin {
  return {
    name: folder.name,
    async give(chatId, watcher) {
      const { pack } = await import("./packing");
      return uploadZip(chatId, await pack(folder, watcher), watcher);
    },
  };
}

export function fromServer({ id, name }: Project, revision: string): Origin {
  return {
    name,
    give(chatId, { onProgress }) {
      onProgress(1);
      const body = { project_id: id, diff: revision.trim() || null };
      const params = { path: { chat_id: chatId } };
      return dataOf(api.POST("/api/v1/chats/{chat_id}/project", { params, body }));
    },
  };
}

async function uploadZip(chatId: string, zip: File, watcher: Watcher): Promise<Snapshot> {
  if (zip.size > MAX_ZIP_BYTES) {
    throw new Error(
      `Its ZIP is over ${MAX_ZIP_BYTES / MB} MB. Choose a folder or a ZIP with less in it.`,
    );
  }
  watcher.onProgress(0);
  return uploadProject(chatId, zip, watcher);
}

/** Resolves with the failure, if there is one. The tray shows that too. */
export function giveProject(
  chatId: ChatId,
  mode: Mode,
  origin: Origin,
): Promise<Error | undefined> {
  const earlier = trayOf(chatId).project;
  // One that the server has in full cannot be called back, and must not arrive after this one.
  if (earlier?.sent !== 1) earlier?.cancel?.();
  const key = randomKey();
  const cancelling = new AbortController();
  const ended = Promise.resolve(earlier?.ended).then(() =>
    deliver(chatId, key, origin, cancelling.signal),
  );
  const project: ProjectChange = {
    key,
    name: origin.name,
    ended,
    again: (inMode) => void giveProject(chatId, inMode, origin),
    cancel: () => cancelling.abort(),
  };
  change(chatId, { project, mode: modeOf(trayOf(chatId)) ?? mode });
  return ended;
}

async function deliver(chatId: ChatId, key: string, origin: Origin, signal: AbortSignal) {
  function report(fields: Partial<ProjectChange> | undefined) {
    const { project } = trayOf(chatId);
    if (project?.key === key) change(chatId, { project: fields && { ...project, ...fields } });
  }
  try {
    signal.throwIfAborted();
    const id = await holderOf(chatId);
    signal.throwIfAborted();
    const snapshot = await origin.give(id, {
      signal,
      onPacked: (packed) => report({ packed }),
      onProgress: (sent) => report({ sent }),
    });
    record(id, snapshot);
    // The first page keeps it, to give it again if the mode is changed.
    report(chatId ? undefined : { done: true });
    return undefined;
  } catch (error) {
    const retryable = error instanceof ApiError && !isRefusal(error);
    report({ failure: { message: (error as Error).message, retryable } });
    return error as Error;
  }
}

/** Takes the folders and ZIPs among what was brought to the composer. */
export function giveBrought(chatId: ChatId, mode: Mode, brought: Brought[]): void {
  const [only] = brought;
  if (only && brought.length === 1) {
    void giveProject(
      chatId,
      mode,
      only instanceof File ? fromZip(only) : fromFolder(droppedFolder(only)),
    );
    return;
  }
  const name = formatList(brought.map((each) => each.name));
  const refusal = new Error("A chat has one project. Drop one folder or one ZIP.");
  void giveProject(chatId, mode, { name, give: () => Promise.reject(refusal) });
}

/** Gives up a project that is on its way, or has failed. The chat keeps the one that it had. */
export function dropChange(chatId: ChatId): void {
  trayOf(chatId).project?.cancel?.();
  change(chatId, { project: undefined });
  releaseIfEmpty(chatId);
}

export async function removeProject(chatId: ChatId): Promise<void> {
  const id = await holderOf(chatId);
  await api
    .DELETE("/api/v1/chats/{chat_id}/project", { params: { path: { chat_id: id } } })
    .catch((error: unknown) => {
      // The first page's chat may have expired, and its project with it.
      if (!hasCode(error, "NOT_FOUND")) throw error;
    });
  record(id, null);
  dropChange(chatId);
}

function record(chatId: string, project: Snapshot | null): void {
  const { chat } = trayOf(undefined);
  if (chat?.id === chatId) change(undefined, { chat: { ...chat, project } });
  queryClient.setQueryData<Chat>(keys.chat(chatId), (known) => known && { ...known, project });
  announceChange(chatId);
}
