import { FileArchive, FolderOpen } from "lucide-react";
import { type ComponentProps, type ReactNode, useEffect, useEffectEvent, useRef } from "react";
import type { Mode, Snapshot } from "../api/types";
import { formatNumber } from "../lib/format";
import { Modal } from "../ui/modal";
import { pickedFolder } from "./folders";
import { fromFolder, fromZip, giveProject, type Origin } from "./giving";
import { HowToOffer } from "./how-to-offer";
import { MAX_FILES, MAX_TEXT_BYTES, MB } from "./limits";
import { ServerFolders } from "./server-folders";
import "./project-dialog.css";

interface Props {
  chatId: string | undefined;
  mode: Mode;
  current: Snapshot | null;
  onClose(): void;
}

export default function ProjectDialog({ chatId, mode, current, onClose }: Props) {
  function give(origin: Origin) {
    void giveProject(chatId, mode, origin);
    onClose();
  }

  // The composer takes a drop anywhere on the page, and shows how it goes.
  const close = useEffectEvent(onClose);
  useEffect(() => {
    const onDrop = () => close();
    addEventListener("drop", onDrop);
    return () => removeEventListener("drop", onDrop);
  }, []);

  return (
    <Modal title={current ? "Replace the project" : "Add a project"} onClose={onClose}>
      <div className="modal-form">
        <p>
          The seats read and search one fixed snapshot of it, and cite its lines.
          {mode === "regular" && " For findings with a severity, ask in Auditable."}
        </p>
        <ServerFolders chatId={chatId} mode={mode} current={current} onGiven={onClose} />
        <div className="project-pickers">
          <p>From this device</p>
          <Picker
            input={{ webkitdirectory: "" }}
            onFiles={(files) => give(fromFolder(pickedFolder(files)))}
          >
            <FolderOpen /> Choose a folder
          </Picker>
          <Picker input={{ accept: ".zip" }} onFiles={([zip]) => zip && give(fromZip(zip))}>
            <FileArchive /> Choose a ZIP
          </Picker>
          <p className="hint">
            Or drop one on the page. Up to {formatNumber(MAX_FILES)} files and {MAX_TEXT_BYTES / MB}{" "}
            MB of text.
          </p>
        </div>
        <p className="hint">
          Seats never get <code>.git</code>, ignored files or files that usually hold secrets. From
          a folder, these stay on this device; a ZIP is sent whole, and the server drops them. Keys
          that it finds in other files are masked.
        </p>
        <HowToOffer />
      </div>
    </Modal>
  );
}

interface PickerProps {
  input: ComponentProps<"input"> & { webkitdirectory?: "" };
  onFiles(files: File[]): void;
  children: ReactNode;
}

function Picker({ input, onFiles, children }: PickerProps) {
  const picker = useRef<HTMLInputElement>(null);
  return (
    <>
      <button type="button" className="button" onClick={() => picker.current?.click()}>
        {children}
      </button>
      <input
        ref={picker}
        type="file"
        hidden
        {...input}
        onChange={({ target }) => onFiles([...(target.files ?? [])])}
      />
    </>
  );
}
