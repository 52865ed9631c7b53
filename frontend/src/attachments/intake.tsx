// The three ways in for a file: picked, pasted and dropped.
import { Paperclip } from "lucide-react";
import { type ClipboardEvent, useEffect, useEffectEvent, useRef, useState } from "react";
import { openSignInBecause, useSignedIn } from "../auth/session";
import { MAX_ATTACHMENTS_PER_RUN, MAX_FILE_MB } from "../composer/limits";
import "./intake.css";

/** Only a drop can bring a folder. */
export type Brought = File | FileSystemDirectoryEntry;

type OnFiles = (files: Brought[]) => void;

export function isAttachment(brought: Brought): brought is File {
  return brought instanceof File && !/\.zip$/i.test(brought.name);
}

export function askToSignInForFiles(): void {
  openSignInBecause("Attaching files needs an account.");
}

export function AttachButton({ onFiles, disabled }: { onFiles: OnFiles; disabled: boolean }) {
  const picker = useRef<HTMLInputElement>(null);
  const signedIn = useSignedIn();
  return (
    <>
      <button
        type="button"
        className="icon-button"
        aria-label="Attach files"
        aria-disabled={disabled}
        title="Attach documents, spreadsheets, slides, emails, notebooks, text, code or images"
        onClick={() => disabled || (signedIn ? picker.current?.click() : askToSignInForFiles())}
      >
        <Paperclip />
      </button>
      {/* It has no `accept`, because the content decides a file's type, not the name. */}
      <input
        ref={picker}
        type="file"
        multiple
        hidden
        onChange={({ target }) => {
          onFiles([...(target.files ?? [])]);
          // Or else the same file could not be picked twice in a row.
          target.value = "";
        }}
      />
    </>
  );
}

export function pasteFiles(event: ClipboardEvent, onFiles: OnFiles): void {
  const { files, types } = event.clipboardData;
  // Word and Excel add a picture of the copied text, and the text is what is meant.
  if (files.length === 0 || (types.includes("text/plain") && types.includes("text/html"))) return;
  event.preventDefault();
  onFiles([...files]);
}

/** It must be called during the event, after which the items are gone. */
function droppedIn({ items }: DataTransfer): Brought[] {
  return [...items].flatMap((item): Brought | [] => {
    const entry = item.webkitGetAsEntry();
    return entry?.isDirectory ? (entry as FileSystemDirectoryEntry) : (item.getAsFile() ?? []);
  });
}

/** The whole window takes a drop: one that missed would make the browser open the file. */
export function DropZone({ onFiles }: { onFiles: OnFiles }) {
  const [depth, setDepth] = useState(0);
  const take = useEffectEvent(onFiles);

  useEffect(() => {
    const leaving = new AbortController();
    function on(
      type: "dragenter" | "dragover" | "dragleave" | "drop",
      act?: (data: DataTransfer) => void,
    ) {
      function listener(event: DragEvent) {
        if (!event.dataTransfer?.types.includes("Files")) return;
        event.preventDefault();
        act?.(event.dataTransfer);
      }
      addEventListener(type, listener, { signal: leaving.signal });
    }
    // Each element that the pointer crosses is entered before the last one is left.
    on("dragenter", () => setDepth((entered) => entered + 1));
    on("dragleave", () => setDepth((entered) => Math.max(0, entered - 1)));
    on("dragover");
    on("drop", (data) => {
      setDepth(0);
      take(droppedIn(data));
    });
    return () => leaving.abort();
  }, []);

  if (depth === 0) return null;
  return (
    <p className="drop-zone">
      <span>Drop files to attach them</span>
      <span className="hint">
        Up to {MAX_ATTACHMENTS_PER_RUN}, of {MAX_FILE_MB} MB each. A folder or a ZIP becomes the
        project.
      </span>
    </p>
  );
}
