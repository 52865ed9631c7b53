import { useMe, useProjects } from "../api/queries";
import { Command } from "../ui/command";

/** For an operator whose server offers no folder. An upload has no history to compare or add to. */
export function HowToOffer() {
  const isOperator = useMe().data?.is_operator;
  const offered = useProjects().data;
  if (!isOperator || offered?.length !== 0) return null;
  return (
    <div className="server-folders">
      <p>To review a diff or make a change, start the server with your git repository:</p>
      <Command command="roundtable serve --project FOLDER" />
    </div>
  );
}
