// The files and the project that wait for a question. They are held outside React, so that an upload
// goes on while the reader looks at another chat, and stored, so that a draft keeps them.
import { create } from "zustand";
import { api } from "../api/client";
import { hasCode, isRefusal } from "../api/errors";
import type { Attachment, Chat, Mode } from "../api/types";
import { uploadFile } from "../api/upload";
import { PRIVATE } from "../auth/session";
import { createChat, discardIfUnasked } from "../chats/unasked-chat";
import { MAX_ATTACHMENTS_PER_RUN, MAX_FILE_MB } from "../composer/limits";
import { randomKey } from "../lib/random-key";
import { readStored, watchStored, writeStored } from "../lib/storage";
import { MODE_NAMES } from "../runs/progress";
import {
  isEmpty,
  notAdded,
  notAttached,
  type Trays,
  traysAsJson,
  traysFromJson,
} from "./stored-trays";

/** A browser has six connections to a host, and a run's stream needs one. */
const AT_ONCE = 3;
const FIRST_PAGE = "new";
const STORED = `${PRIVATE}files`;

export interface Upload {
  key: string;
  name: string;
  /** Only the page on which the file was chosen has its content. */
  file?: File;
  /** From 0 to 1. Undefined until its turn comes. */
  sent?: number;
  attachment?: Attachment;
  failure?: { message: string; retryable: boolean };
  cancel?(): void;
}

/** A project on its way to the chat. Once it is there, the chat's own `project` tells of it. */
export interface ProjectChange
  extends Pick<Upload, "key" | "name" | "sent" | "failure" | "cancel"> {
  /** How many of a folder's files are in its ZIP so far. */
  packed?: number;
  done?: boolean;
  /** Resolves once it has arrived, failed or been given up. */
  ended?: Promise<unknown>;
  /** Gives it once more. Only the page on which it was chosen can. */
  again?(mode: Mode): void;
}

export interface Tray {
  uploads: Upload[];
  project?: ProjectChange;
  /** The names of the files for which there was no room. */
  leftOut: string[];
  /** The names of the files that were dropped because the tray had their content already. */
  repeated?: string[];
  /** On the first page: the mode, and the chat that is made in it to hold the files. */
  mode?: Mode;
  opening?: Promise<Chat>;
  chat?: Chat;
}

/** Undefined for the first page. */
export type ChatId = string | undefined;

const EMPTY: Tray = { uploads: [], leftOut: [] };
const useTrays = create<Trays>(() => ({}));

/** Keeps the trays and their stored copy the same. Call it once, as the page loads. */
export function watchTrays(): void {
  let known: string | null = null;
  function load() {
    if (readStored(STORED) === known) return;
    const held = useTrays.getState();
    const trays = traysFromJson(readStored(STORED), held);
    known = traysAsJson(trays);
    useTrays.setState(trays, true);
    for (const [id, { uploads, project }] of Object.entries(held)) {
      if (trays[id]?.project?.key !== project?.key) project?.cancel?.();
      const kept = trays[id]?.uploads.map(({ key }) => key);
      for (const { key, cancel } of uploads) if (!kept?.includes(key)) cancel?.();
    }
  }
  load();
  watchStored(load);
  useTrays.subscribe((trays) => {
    const json = traysAsJson(trays);
    if (json === known) return;
    known = json;
    writeStored(STORED, json);
  });
}

export function useTray(chatId: ChatId): Tray {
  return useTrays((trays) => trays[chatId ?? FIRST_PAGE] ?? EMPTY);
}

export function trayOf(chatId: ChatId): Tray {
  return useTrays.getState()[chatId ?? FIRST_PAGE] ?? EMPTY;
}

export function isUnderWay({ attachment, failure }: Upload): boolean {
  return !attachment && !failure;
}

export function isBusy({ uploads, project }: Tray): boolean {
  return uploads.some(isUnderWay) || (project !== undefined && !project.done && !project.failure);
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
  change(chatId, { uploads, leftOut, repeated: [], mode: modeOf(trayOf(chatId)) ?? mode });
  startNext(chatId);
}

/** For the files of an earlier question in the chat, which the server still has. */
export function addAttachments(chatId: string, attachments: Attachment[]): void {
  const tray = trayOf(chatId);
  const added = attachments
    .filter((attachment) => !holds(tray, attachment))
    .map((attachment) => ({ key: randomKey(), name: attachment.name, attachment }));
  const all = [...added, ...tray.uploads];
  const excess = Math.max(0, all.length - MAX_ATTACHMENTS_PER_RUN);
  const leftOut = added.slice(0, excess).map(({ name }) => name);
  change(chatId, { uploads: all.slice(leftOut.length), leftOut });
}

export function retryUpload(chatId: ChatId, key: string): void {
  changeUpload(chatId, key, { failure: undefined, sent: undefined });
  startNext(chatId);
}

export function removeUpload(chatId: ChatId, { key, attachment, cancel }: Upload): void {
  const { uploads } = trayOf(chatId);
  cancel?.();
  change(chatId, { uploads: without(key, uploads), leftOut: [], repeated: [] });
  releaseIfEmpty(chatId);
  if (attachment) deleteOnServer(chatId, attachment);
  startNext(chatId);
}

/** The first page needs a chat only while that holds something. */
export function releaseIfEmpty(chatId: ChatId): void {
  if (!chatId && isEmpty(trayOf(chatId))) giveUpChat();
}

/**
 * A chat's mode is fixed, so what the first page holds goes up again, to a chat in the new one. If this
 * page lacks the content of one, they all stay where they are.
 */
export function carryOver(mode: Mode): void {
  const tray = trayOf(undefined);
  if ((modeOf(tray) ?? mode) === mode || !canGoUpAgain(tray)) return;
  for (const { cancel } of tray.uploads) cancel?.();
  giveUpChat();
  const uploads = tray.uploads.map((upload) =>
    upload.failure || !upload.file ? upload : uploadOf(upload.file),
  );
  change(undefined, { mode, uploads });
  startNext(undefined);
  if (!tray.project?.failure) tray.project?.again?.(mode);
}

/** Why the files cannot go with a question in `mode`, if that is so. */
export function modeObstacle(tray: Tray, mode: Mode): string | undefined {
  const held = modeOf(tray) ?? mode;
  if (held === mode || canGoUpAgain(tray)) return undefined;
  const name = MODE_NAMES[held];
  if (tray.chat?.project) {
    return `The project was added in ${name} mode. Go back to it, or remove what was added and add it again.`;
  }
  return `These files were attached in ${name} mode. Go back to it, or remove them and attach them again.`;
}

/** Waits for the uploads. Rejects if one failed: a question must not go without its file. */
export async function whenUploaded(chatId: ChatId): Promise<Tray> {
  while (isBusy(trayOf(chatId))) await nextChange();
  const { uploads, project } = trayOf(chatId);
  const failed = [...uploads, project].find((each) => each?.failure);
  if (!failed) return trayOf(chatId);
  throw new Error(
    `Nothing was sent, because “${failed.name}” is not attached. Remove it to ask without it.`,
  );
}

/** Marks the files that the server no longer has. It deletes one that waits for over a day. */
export async function markExpired(chatId: ChatId): Promise<void> {
  const tray = trayOf(chatId);
  const chat_id = chatId ?? tray.chat?.id;
  if (!chat_id) return;
  const expired: string[] = [];
  for (const attachment_id of attachmentIdsOf(tray)) {
    const params = { path: { chat_id, attachment_id } };
    await api
      .GET("/api/v1/chats/{chat_id}/attachments/{attachment_id}", { params })
      .catch((error: unknown) => hasCode(error, "NOT_FOUND") && expired.push(attachment_id));
  }
  const uploads = trayOf(chatId).uploads.map((upload) =>
    expired.includes(upload.attachment?.id ?? "") ? notAttached(upload, "It has expired.") : upload,
  );
  change(chatId, { uploads });
  if (chatId) return;
  if (tray.chat?.project) {
    if (!(await isGone(chat_id))) return;
    const { name } = tray.chat.project;
    change(chatId, {
      project: notAdded(tray.project ?? { key: chat_id, name }, "It has expired."),
    });
    giveUpChat();
  } else if (uploads.every(({ failure }) => failure)) giveUpChat();
}

function isGone(chat_id: string): Promise<boolean> {
  return api.GET("/api/v1/chats/{chat_id}", { params: { path: { chat_id } } }).then(
    () => false,
    (error: unknown) => hasCode(error, "NOT_FOUND"),
  );
}

export function updateHoldingChat(chat: Chat): void {
  if (trayOf(undefined).chat?.id === chat.id) change(undefined, { chat });
}

/** For files that now belong to a run, or whose chat has gone. */
export function emptyTray(chatId: ChatId): void {
  const { uploads, project } = trayOf(chatId);
  for (const each of [...uploads, project]) each?.cancel?.();
  useTrays.setState({ [chatId ?? FIRST_PAGE]: EMPTY });
}

function holds({ uploads }: Tray, { sha256 }: Attachment): boolean {
  return uploads.some(({ attachment }) => attachment?.sha256 === sha256);
}

function without(key: string, uploads: Upload[]): Upload[] {
  return uploads.filter((upload) => upload.key !== key);
}

function dropRepeat(chatId: ChatId, key: string, attachment: Attachment): void {
  const { uploads, repeated = [] } = trayOf(chatId);
  change(chatId, { uploads: without(key, uploads), repeated: [...repeated, attachment.name] });
  deleteOnServer(chatId, attachment);
}

function deleteOnServer(chatId: ChatId, { id }: Attachment): void {
  const chat_id = chatId ?? trayOf(chatId).chat?.id;
  if (!chat_id) return;
  const params = { path: { chat_id, attachment_id: id } };
  // If this fails, the server deletes the unused file after a day.
  api.DELETE("/api/v1/chats/{chat_id}/attachments/{attachment_id}", { params }).catch(() => {});
}

export function modeOf(tray: Tray): Mode | undefined {
  return isEmpty(tray) ? undefined : tray.mode;
}

function canGoUpAgain({ uploads, project, chat }: Tray): boolean {
  const projectCan = !chat?.project || (project?.again !== undefined && !project.failure);
  return projectCan && uploads.every(({ file }) => file);
}

function uploadOf(file: File): Upload {
  const message = `It is larger than ${MAX_FILE_MB} MB. Attach a smaller part.`;
  const failure = file.size > MAX_FILE_MB * 2 ** 20 ? { message, retryable: false } : undefined;
  return { key: randomKey(), name: file.name, file, failure };
}

function startNext(chatId: ChatId): void {
  for (const { key, file, sent } of trayOf(chatId).uploads.filter(isUnderWay).slice(0, AT_ONCE)) {
    if (file && sent === undefined) void start(chatId, key, file);
  }
}

async function start(chatId: ChatId, key: string, file: File): Promise<void> {
  const cancelling = new AbortController();
  const report = (fields: Partial<Upload>) => changeUpload(chatId, key, fields);
  report({ sent: 0, cancel: () => cancelling.abort() });
  try {
    const attachment = await uploadFile(await holderOf(chatId), file, {
      signal: cancelling.signal,
      onProgress: (sent) => report({ sent }),
    });
    if (holds(trayOf(chatId), attachment)) dropRepeat(chatId, key, attachment);
    else report({ attachment });
  } catch (error) {
    // The server's refusal begins with the file's name, which the chip has already.
    const message = (error as Error).message.replace(/^.*?“.*?”: /, "");
    report({ failure: { message, retryable: !isRefusal(error) } });
  }
  startNext(chatId);
}

/** The ID of the chat that takes the tray's uploads. On the first page, one is made for them. */
export async function holderOf(chatId: ChatId): Promise<string> {
  return chatId ?? (trayOf(undefined).chat ?? (await holdingChat())).id;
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
  const { chat, opening } = trayOf(undefined);
  Promise.resolve(chat ?? opening).then(
    (held) => held && discardIfUnasked(held.id),
    () => {},
  );
  change(undefined, { opening: undefined, chat: undefined });
}

export function change(chatId: ChatId, fields: Partial<Tray>): void {
  useTrays.setState({ [chatId ?? FIRST_PAGE]: { ...trayOf(chatId), ...fields } });
}

function changeUpload(chatId: ChatId, key: string, fields: Partial<Upload>): void {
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
