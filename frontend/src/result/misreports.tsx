import { ChevronRight, TriangleAlert } from "lucide-react";
import { lazy, useState } from "react";
import type { Misreport } from "../api/types";
import { OnDemand } from "../ui/on-demand";
import { describeMisreports } from "./standing";
import "./misreports.css";

const MisreportList = lazy(() => import("./misreport-list"));

/** It stands above the answer, since a reader who goes no further must still learn of it. */
export function Misreports({ misreports }: { misreports: Misreport[] }) {
  const [open, setOpen] = useState(false);
  return (
    <div className="misreports" data-place="misreports">
      <button type="button" aria-expanded={open} onClick={() => setOpen(!open)}>
        <TriangleAlert />
        <span>
          <strong>{describeMisreports(misreports)}</strong>, as the checker reads it.{" "}
          <span className="misreports-action">Compare the words</span>
        </span>
        <ChevronRight className="chevron" />
      </button>
      {open && (
        <OnDemand>
          <MisreportList misreports={misreports} />
        </OnDemand>
      )}
    </div>
  );
}
