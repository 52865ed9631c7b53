import { asCaller, baseUrl, bearer } from "./client";
import { readError, unreachable } from "./errors";
import type { Attachment, Snapshot } from "./types";

export interface Watcher {
  /** From 0 to 1. */
  onProgress(sent: number): void;
  signal: AbortSignal;
}

/** Either succeeds or throws an `ApiError`. The text is left out, since it can be megabytes. */
export async function uploadFile(
  chatId: string,
  file: File,
  watcher: Watcher,
): Promise<Attachment> {
  const { text: _text, ...attachment } = await upload(
    "POST",
    `${chatId}/attachments`,
    file,
    watcher,
  );
  return attachment;
}

export function uploadProject(chatId: string, zip: File, watcher: Watcher): Promise<Snapshot> {
  return upload("PUT", `${chatId}/project`, zip, watcher);
}

function upload(method: string, path: string, file: File, watcher: Watcher) {
  return asCaller(async (token) => {
    const response = await send(method, `${baseUrl}/api/v1/chats/${path}`, file, token, watcher);
    if (!response.ok) throw await readError(response);
    return response.json().catch(() => {
      throw unreachable();
    });
  });
}

/** `fetch` does not tell how much of a body has been sent. */
function send(
  method: string,
  url: string,
  file: File,
  token: string | null,
  { onProgress, signal }: Watcher,
) {
  return new Promise<Response>((resolve, reject) => {
    signal.throwIfAborted();
    const request = new XMLHttpRequest();
    request.open(method, url);
    if (token) request.setRequestHeader("Authorization", bearer(token).Authorization);
    request.upload.onprogress = ({ loaded, total }) => onProgress(loaded / total);
    request.onload = () =>
      resolve(new Response(request.response || null, { status: request.status }));
    request.onerror = () => reject(unreachable());
    request.onabort = () => reject(signal.reason);
    signal.addEventListener("abort", () => request.abort());
    const form = new FormData();
    form.append("file", file);
    request.send(form);
  });
}
