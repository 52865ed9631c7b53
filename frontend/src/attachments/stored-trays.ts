// Trays as they are stored beside the drafts, for a reload and for other tabs. A file's content is
// not stored: once it is attached, the server has it.
import { parseList } from "../lib/storage";
import type { Tray, Upload } from "./tray";

/** By chat. */
export type Trays = Record<string, Tray>;

type StoredUpload = Pick<Upload, "key" | "name" | "attachment">;
type StoredTray = Pick<Tray, "mode" | "chat"> & { id: string; uploads: StoredUpload[] };

export function traysAsJson(trays: Trays): string | null {
  const stored = Object.entries(trays)
    .filter(([, { uploads }]) => uploads.length > 0)
    .map(([id, { mode, chat, uploads }]): StoredTray => {
      const listed = uploads.map(({ key, name, attachment }) => ({ key, name, attachment }));
      return { id, mode, chat, uploads: listed };
    });
  return stored.length > 0 ? JSON.stringify(stored) : null;
}

/** The stored trays, with what only this page `holds`: files' content, and uploads under way. */
export function traysFromJson(json: string | null, holds: Trays): Trays {
  const trays = (parseList(json) ?? []).filter(isTray).map(({ id, mode, chat, uploads }) => {
    const held = holds[id];
    const tray: Tray = {
      mode,
      chat,
      opening: held?.chat ? undefined : held?.opening,
      uploads: uploads.map((upload) => restored(upload, held?.uploads ?? [])),
      leftOut: held?.leftOut ?? [],
      repeated: held?.repeated,
    };
    return [id, tray];
  });
  return Object.fromEntries(trays);
}

/** An upload that holds the question back until it is made again or removed. */
export function notAttached({ key, name, file }: Upload, why: string): Upload {
  const remedy = file ? "Upload it again." : "Remove it, and attach it again.";
  return { key, name, file, failure: { message: `${why} ${remedy}`, retryable: Boolean(file) } };
}

function restored(stored: StoredUpload, held: Upload[]): Upload {
  const own = held.find(({ key }) => key === stored.key);
  const upload = { ...stored, file: own?.file };
  if (stored.attachment) {
    // An earlier version of the app stored no pictures.
    const { pictures = [] } = stored.attachment;
    return { ...upload, attachment: { ...stored.attachment, pictures } };
  }
  if (own && !own.attachment) return own;
  return notAttached(upload, "Its upload did not finish, or is under way in another tab.");
}

function isTray(value: unknown): value is StoredTray {
  const { uploads } = Object(value);
  return Array.isArray(uploads) && uploads.every((each) => typeof each?.name === "string");
}
