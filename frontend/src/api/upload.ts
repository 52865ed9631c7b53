import { asCaller, baseUrl, bearer } from "./client";
import { readError, unreachable } from "./errors";
import type { Attachment } from "./types";

interface Watcher {
  /** From 0 to 1. */
  onProgress(sent: number): void;
  signal: AbortSignal;
}

/** Either succeeds or throws an `ApiError`. The text is left out, since it can be megabytes. */
export function uploadFile(chatId: string, file: File, watcher: Watcher): Promise<Attachment> {
  const url = `${baseUrl}/api/v1/chats/${chatId}/attachments`;
  return asCaller(async (token) => {
    const response = await post(url, file, token, watcher);
    if (!response.ok) throw await readError(response);
    const { text: _text, ...attachment } = await response.json().catch(() => {
      throw unreachable();
    });
    return attachment;
  });
}

/** `fetch` does not tell how much of a body has been sent. */
function post(url: string, file: File, token: string | null, { onProgress, signal }: Watcher) {
  return new Promise<Response>((resolve, reject) => {
    signal.throwIfAborted();
    const request = new XMLHttpRequest();
    request.open("POST", url);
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
