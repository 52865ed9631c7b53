// The files that wait for a question. They are held outside React, so that an upload goes on
// while the reader looks at another chat.
import { create } from "zustand";
import { api } from "../api/client";
import { isRefusal } from "../api/errors";
import type { Attachment, Chat, Mode } from "../api/types";
import { uploadFile } from "../api/upload";
import { createChat, discardIfUnasked } from "../chats/unasked-chat";
import { MAX_ATTACHMENTS_PER_RUN, MAX_FILE_MB } from "../composer/limits";

/** A browser has six connections to a host, and a run's stream needs one. */
const AT_ONCE = 3;
const FIRST_PAGE = "new";

export interface Upload {
  key: number;
  file: File;
  /** From 0 to 1. Undefined until its turn comes. */
  sent?: number;
  attachment?: Attachment;
  failure?: { message: string; retryable: boolean };
  cancel?(): void;
}

export interface Tray {
  uploads: Upload[];
  /** The names of the files for which there was no room. */
  leftOut: string[];
  /** On the first page: the mode, and the chat that is made in it to hold the files. */
  mode?: Mode;
  opening?: Promise<Chat>;
  chat?: Chat;
}

/** Undefined for the first page. */
type ChatId = string | undefined;

const EMPTY: Tray = { uploads: [], leftOut: [] };
const useTrays = create<Record<string, Tray>>(() => ({}));
let lastKey = 0;

export function useTray(chatId: ChatId): Tray {
  return useTrays((trays) => trays[chatId ?? FIRST_PAGE] ?? EMPTY);
}

export function trayOf(chatId: ChatId): Tray {
  return useTrays.getState()[chatId ?? FIRST_PAGE] ?? EMPTY;
}

export function isUnderWay({ attachment, failure }: Upload): boolean {
  return !attachment && !failure;
}

export function attachmentIdsOf({ uploads }: Tray): string[] {
  return uploads.flatMap(({ attachment }) => attachment?.id ?? []);
}

export function addFiles(chatId: ChatId, mode: Mode, files: File[]): void {
  const uploads = [...trayOf(chatId).uploads];
  const leftOut: string[] = [];
  for (const file of files) {
    const taken = uploads.filter(({ failure }) => !failure || failure.retryable).length;
    if (taken < MAX_ATTACHMENTS_PER_RUN) uploads.push(uploadOf(file));
    else leftOut.push(file.name);
  }
  change(chatId, { uploads, leftOut, mode });
  startNext(chatId);
}

export function retryUpload(chatId: ChatId, key: number): void {
  changeUpload(chatId, key, { failure: undefined, sent: undefined });
  startNext(chatId);
}

export function removeUpload(chatId: ChatId, { key, attachment, cancel }: Upload): void {
  const { uploads, chat } = trayOf(chatId);
  const chat_id = chatId ?? chat?.id;
  cancel?.();
  change(chatId, { uploads: uploads.filter((upload) => upload.key !== key), leftOut: [] });
  if (!chatId && uploads.length === 1) {
    giveUpChat();
  } else if (chat_id && attachment) {
    const params = { path: { chat_id, attachment_id: attachment.id } };
    // If this fails, the server deletes the unused file after a day.
    api.DELETE("/api/v1/chats/{chat_id}/attachments/{attachment_id}", { params }).catch(() => {});
  }
  startNext(chatId);
}

/** A chat's mode is fixed, so the first page's files go up again, to a chat in the new one. */
export function carryOver(mode: Mode): void {
  const tray = trayOf(undefined);
  if (tray.uploads.length === 0 || tray.mode === mode) return;
  for (const { cancel } of tray.uploads) cancel?.();
  giveUpChat();
  const uploads = tray.uploads.map((upload) => (upload.failure ? upload : uploadOf(upload.file)));
  change(undefined, { mode, uploads });
  startNext(undefined);
}

/** Waits for the uploads. Rejects if one failed: a question must not go without its file. */
export async function whenUploaded(chatId: ChatId): Promise<Tray> {
  while (trayOf(chatId).uploads.some(isUnderWay)) await nextChange();
  const failed = trayOf(chatId).uploads.find(({ failure }) => failure);
  if (!failed) return trayOf(chatId);
  throw new Error(
    `Nothing was sent, because “${failed.file.name}” is not attached. Remove it to ask without it.`,
  );
}

export function updateHoldingChat(chat: Chat): void {
  if (trayOf(undefined).chat?.id === chat.id) change(undefined, { chat });
}

/** For files that now belong to a run, or whose chat has gone. */
export function emptyTray(chatId: ChatId): void {
  for (const { cancel } of trayOf(chatId).uploads) cancel?.();
  useTrays.setState({ [chatId ?? FIRST_PAGE]: EMPTY });
}

export function emptyAllTrays(): void {
  for (const chatId of Object.keys(useTrays.getState())) emptyTray(chatId);
}

function uploadOf(file: File): Upload {
  const message = `It is larger than ${MAX_FILE_MB} MB. Attach a smaller part.`;
  const failure = file.size > MAX_FILE_MB * 2 ** 20 ? { message, retryable: false } : undefined;
  return { key: ++lastKey, file, failure };
}

function startNext(chatId: ChatId): void {
  for (const upload of trayOf(chatId).uploads.filter(isUnderWay).slice(0, AT_ONCE)) {
    if (upload.sent === undefined) void start(chatId, upload);
  }
}

async function start(chatId: ChatId, { key, file }: Upload): Promise<void> {
  const cancelling = new AbortController();
  const report = (fields: Partial<Upload>) => changeUpload(chatId, key, fields);
  report({ sent: 0, cancel: () => cancelling.abort() });
  try {
    const attachment = await uploadFile(chatId ?? (await holdingChat()).id, file, {
      signal: cancelling.signal,
      onProgress: (sent) => report({ sent }),
    });
    report({ attachment });
  } catch (error) {
    // The server's refusal begins with the file's name, which the chip has already.
    const message = (error as Error).message.replace(/^.*?“.*?”: /, "");
    report({ failure: { message, retryable: !isRefusal(error) } });
  }
  startNext(chatId);
}

async function holdingChat(): Promise<Chat> {
  const { mode = "regular", opening = createChat(mode) } = trayOf(undefined);
  const stillWanted = () => trayOf(undefined).opening === opening;
  change(undefined, { opening });
  try {
    const chat = await opening;
    if (stillWanted()) change(undefined, { chat: trayOf(undefined).chat ?? chat });
    return chat;
  } catch (error) {
    if (stillWanted()) change(undefined, { opening: undefined });
    throw error;
  }
}

function giveUpChat(): void {
  trayOf(undefined).opening?.then(
    ({ id }) => discardIfUnasked(id),
    () => {},
  );
  change(undefined, { opening: undefined, chat: undefined });
}

function change(chatId: ChatId, fields: Partial<Tray>): void {
  useTrays.setState({ [chatId ?? FIRST_PAGE]: { ...trayOf(chatId), ...fields } });
}

function changeUpload(chatId: ChatId, key: number, fields: Partial<Upload>): void {
  const { uploads } = trayOf(chatId);
  change(chatId, {
    uploads: uploads.map((each) => (each.key === key ? { ...each, ...fields } : each)),
  });
}

function nextChange(): Promise<void> {
  return new Promise((resolve) => {
    const stop = useTrays.subscribe(() => {
      stop();
      resolve();
    });
  });
}
