import type { Turn } from "../api/types";
import { count } from "../lib/format";
import { Disclosure } from "../ui/disclosure";

/** Also the addresses that are not drawn as links, such as those in code. */
export default function UnsourcedLinks({ turn: { unsourced_links: links } }: { turn: Turn }) {
  return (
    <Disclosure
      summary={
        <span className="caution">{count(links.length, "link")} that no search returned</span>
      }
    >
      <ul className="hint">
        {links.map((link) => (
          <li key={link} className="verbatim">
            {link}
          </li>
        ))}
      </ul>
    </Disclosure>
  );
}
