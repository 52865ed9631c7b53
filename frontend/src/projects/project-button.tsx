import { FolderOpen } from "lucide-react";
import { lazy, useState } from "react";
import type { Mode, Snapshot } from "../api/types";
import { openSignInBecause, useSignedIn } from "../auth/session";
import { OnDemand } from "../ui/on-demand";

const ProjectDialog = lazy(() => import("./project-dialog"));

export function askToSignInForProject(): void {
  openSignInBecause("Giving a chat a project needs an account.");
}

interface Props {
  chatId: string | undefined;
  mode: Mode;
  /** The project that a new one would replace. */
  current: Snapshot | null;
  disabled: boolean;
}

export function ProjectButton({ disabled, ...props }: Props) {
  const [open, setOpen] = useState(false);
  const signedIn = useSignedIn();
  const label = props.current ? "Replace the project" : "Add a project";
  return (
    <>
      <button
        type="button"
        className="icon-button"
        aria-label={label}
        aria-haspopup="dialog"
        aria-disabled={disabled}
        title={`${label}: a folder or a ZIP that the seats can read`}
        onClick={() => disabled || (signedIn ? setOpen(true) : askToSignInForProject())}
      >
        <FolderOpen />
      </button>
      <OnDemand>{open && <ProjectDialog {...props} onClose={() => setOpen(false)} />}</OnDemand>
    </>
  );
}
