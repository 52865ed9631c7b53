import { Download, Eye, FileCheck } from "lucide-react";
import { createContext, lazy, type ReactNode, use, useState } from "react";
import type { CallRecord, Run } from "../api/types";
import { useRecord } from "../citations/record";
import { callerOf } from "../runs/callers";
import { OnDemand } from "../ui/on-demand";
import "./owner-tools.css";

const TraceDialog = lazy(() => import("./trace-dialog"));
const BundleDialog = lazy(() => import("./bundle-dialog"));
const MemoDialog = lazy(() => import("../exports/memo-dialog"));
const RawOutputDrawer = lazy(() => import("./raw-output-drawer"));

/** The bundle, the memo, a call by its place in the run, or what an agent wrote in that call. */
type Tool = "bundle" | "memo" | number | { rawOutput: number };

/** Undefined for anyone but the run's owner. */
const OpenTool = createContext<((tool: Tool) => void) | undefined>(undefined);

interface Props {
  run: Run;
  owned: boolean;
  children: ReactNode;
}

/** Holds the dialogs above the turns, whose cards are replaced when a phone is turned. */
export function OwnerTools({ run, owned, children }: Props) {
  const [tool, setTool] = useState<Tool>();
  const close = () => setTool(undefined);
  return (
    <OpenTool value={owned ? setTool : undefined}>
      {children}
      <OnDemand>
        {tool === "bundle" && <BundleDialog run={run} onClose={close} />}
        {tool === "memo" && <MemoDialog run={run} onClose={close} />}
        {typeof tool === "number" && (
          <TraceDialog run={run} index={tool} onChoose={setTool} onClose={close} />
        )}
        {typeof tool === "object" && (
          <RawOutputDrawer run={run} index={tool.rawOutput} onClose={close} />
        )}
      </OnDemand>
    </OpenTool>
  );
}

export function TraceButton({ turnId }: { turnId: string }) {
  return (
    <CallButton label={`What did it see? Turn ${turnId}`} find={(call) => call.turn_id === turnId}>
      What did it see?
    </CallButton>
  );
}

export function RawOutputButton({ turnId }: { turnId: string }) {
  const open = use(OpenTool);
  const index = useLastCall((call) => call.turn_id === turnId);
  if (!open || index < 0) return null;
  return (
    <button
      type="button"
      className="button quiet"
      aria-haspopup="dialog"
      aria-label={`Raw output of turn ${turnId}`}
      onClick={() => open({ rawOutput: index })}
    >
      Raw output
    </button>
  );
}

export function MemoButton() {
  const open = use(OpenTool);
  const { project } = useRecord();
  if (!open) return null;
  return (
    <button
      type="button"
      className="button quiet"
      aria-haspopup="dialog"
      onClick={() => open("memo")}
    >
      <Download /> {project ? "Download" : "Memo"}
    </button>
  );
}

/** The owner's ways into the record of a run that has ended. */
export function AuditBar() {
  const open = use(OpenTool);
  if (!open) return null;
  return (
    <div className="audit-bar">
      <CallButton find={({ purpose }) => purpose === "result"}>What the organizer saw</CallButton>
      <CallButton find={(call) => callerOf(call) === "Checker" && call.task !== "standing"}>
        What the checker saw
      </CallButton>
      <button
        type="button"
        className="button quiet"
        aria-haspopup="dialog"
        onClick={() => open("bundle")}
      >
        <FileCheck /> Audit bundle
      </button>
    </div>
  );
}

/** After a fallback or a retry, the last attempt is the one whose words are on the page. */
function useLastCall(find: (call: CallRecord) => boolean): number {
  return useRecord().calls.findLastIndex((call) => find(call) && call.purpose !== "repair");
}

interface CallProps {
  find(call: CallRecord): boolean;
  label?: string;
  children: string;
}

export function CallButton({ find, label, children }: CallProps) {
  const open = use(OpenTool);
  const index = useLastCall(find);
  if (!open || index < 0) return null;
  return (
    <button
      type="button"
      className="button quiet"
      aria-haspopup="dialog"
      aria-label={label}
      title={label}
      onClick={() => open(index)}
    >
      <Eye /> <span>{children}</span>
    </button>
  );
}
