// Trays as they are stored beside the drafts, for a reload and for other tabs. A file's content is
// not stored: once it is attached, the server has it.
import { parseList } from "../lib/storage";
import type { ProjectChange, Tray, Upload } from "./tray";

const UNFINISHED = "Its upload did not finish, or is under way in another tab.";

/** By chat. */
export type Trays = Record<string, Tray>;

type StoredUpload = Pick<Upload, "key" | "name" | "attachment">;
type StoredTray = Pick<Tray, "mode" | "chat" | "project"> & { id: string; uploads: StoredUpload[] };

export function isEmpty({ uploads, project, chat }: Tray): boolean {
  return uploads.length === 0 && !project && !chat?.project;
}

export function traysAsJson(trays: Trays): string | null {
  const stored = Object.entries(trays)
    .filter(([, tray]) => !isEmpty(tray))
    .map(([id, { mode, chat, uploads, project }]): StoredTray => {
      const listed = uploads.map(({ key, name, attachment }) => ({ key, name, attachment }));
      const change = project && { key: project.key, name: project.name, done: project.done };
      return { id, mode, chat, uploads: listed, project: change };
    });
  return stored.length > 0 ? JSON.stringify(stored) : null;
}

/** The stored trays, with what only this page `holds`: files' content, and uploads under way. */
export function traysFromJson(json: string | null, holds: Trays): Trays {
  const trays = (parseList(json) ?? [])
    .filter(isTray)
    .map(({ id, mode, chat, uploads, project }) => {
      const held = holds[id];
      const tray: Tray = {
        mode,
        chat,
        opening: held?.chat ? undefined : held?.opening,
        uploads: uploads.map((upload) => restored(upload, held?.uploads ?? [])),
        project: project && restoredProject(project, held?.project),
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

/** The same for a project. */
export function notAdded({ key, name, again }: ProjectChange, why: string): ProjectChange {
  const remedy = again ? "Add it again." : "Remove it, and add it again.";
  return { key, name, again, failure: { message: `${why} ${remedy}`, retryable: Boolean(again) } };
}

function restoredProject(stored: ProjectChange, held: ProjectChange | undefined): ProjectChange {
  if (stored.done) return held?.key === stored.key && held.done ? held : stored;
  return held?.key === stored.key ? held : notAdded(stored, UNFINISHED);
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
  return notAttached(upload, UNFINISHED);
}

function isTray(value: unknown): value is StoredTray {
  const { uploads } = Object(value);
  return Array.isArray(uploads) && uploads.every((each) => typeof each?.name === "string");
}
