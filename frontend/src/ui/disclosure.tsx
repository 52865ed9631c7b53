import { ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";

/** Its content is not rendered until it is opened. */
export function Disclosure({ summary, children }: { summary: ReactNode; children: ReactNode }) {
  const [open, setOpen] = useState(false);
  return (
    <div className="disclosure">
      <button type="button" aria-expanded={open} onClick={() => setOpen(!open)}>
        <ChevronRight className="chevron" /> {summary}
      </button>
      {open && children}
    </div>
  );
}
