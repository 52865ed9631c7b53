import { ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";

interface Props {
  summary: ReactNode;
  startsOpen?: boolean;
  /** Each new value opens it, such as a jump to something inside. */
  openedBy?: object | undefined;
  children: ReactNode;
}

/** Its content is not rendered until it is opened. */
export function Disclosure({ summary, startsOpen = false, openedBy, children }: Props) {
  const [open, setOpen] = useState(startsOpen);
  const [lastOpenedBy, setLastOpenedBy] = useState<object>();
  if (openedBy && openedBy !== lastOpenedBy) {
    setLastOpenedBy(openedBy);
    setOpen(true);
  }
  return (
    <div className="disclosure">
      <button type="button" aria-expanded={open} onClick={() => setOpen(!open)}>
        <ChevronRight className="chevron" /> {summary}
      </button>
      {open && children}
    </div>
  );
}
