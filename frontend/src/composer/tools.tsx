import { Globe, RotateCcw, SlidersHorizontal } from "lucide-react";
import type { Model, ModelList } from "../api/types";
import { openSignInBecause, useSignedIn } from "../auth/session";
import { useShowUsage } from "../thread/usage";
import { withCode } from "../ui/callout";
import { Panel } from "../ui/panel";
import { resetCouncil, useWebSearch } from "./choices";
import { cannotSearch } from "./seat-limits";
import { ToolSwitch } from "./tool-switch";

interface Props {
  list: ModelList | undefined;
  council: Model[];
}

export function ToolsControl({ list, council }: Props) {
  const [showUsage, setShowUsage] = useShowUsage();
  const [webSearch] = useWebSearch(list);
  return (
    <Panel
      title="Tools"
      trigger={
        <button
          type="button"
          className="button quiet"
          aria-label={webSearch ? "Tools, with internet access on" : undefined}
        >
          {webSearch ? <Globe color="var(--accent)" /> : <SlidersHorizontal />} <span>Tools</span>
        </button>
      }
    >
      <InternetAccess list={list} council={council} />
      <ToolSwitch
        name="Show tokens, time and cost"
        hint="Under every turn and result"
        on={showUsage}
        onChange={setShowUsage}
      />
      <button type="button" className="button" onClick={resetCouncil}>
        <RotateCcw /> Restore the default council
      </button>
    </Panel>
  );
}

function InternetAccess({ list, council }: Props) {
  const [webSearch, setWebSearch] = useWebSearch(list);
  const signedIn = useSignedIn();
  const keyless = list?.search === false;
  const obstacle = keyless
    ? withCode("This server has no key for search. Its operator can set `TAVILY_API_KEY`.")
    : signedIn
      ? cannotSearch(council)
      : "Sign in to turn it on.";

  return (
    <ToolSwitch
      name="Internet access"
      hint="Seats can search the web. Their queries go to Tavily, and may hold details from your chat."
      caution={obstacle}
      on={webSearch}
      disabled={!list?.search}
      onChange={(on) =>
        signedIn ? setWebSearch(on) : openSignInBecause("Internet access needs an account.")
      }
    />
  );
}
