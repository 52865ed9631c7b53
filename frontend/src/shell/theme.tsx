import { Contrast, Monitor, Moon, Sun } from "lucide-react";
import { readStored, useStored, watchStored, writeStored } from "../lib/storage";
import { Panel } from "../ui/panel";
import { Segmented } from "../ui/segmented";

const THEME = "theme";
const OPTIONS = [
  { value: "system", Icon: Monitor, name: "System" },
  { value: "light", Icon: Sun, name: "Light" },
  { value: "dark", Icon: Moon, name: "Dark" },
].map(({ value, Icon, name }) => ({
  value,
  content: (
    <>
      <Icon /> {name}
    </>
  ),
}));

/** Keeps the page in the chosen theme. With no choice, the style sheet follows the system. */
export function applyTheme(): void {
  const { dataset } = document.documentElement;
  const apply = () => {
    const theme = readStored(THEME) ?? "system";
    if (dataset.theme !== theme) dataset.theme = theme;
  };
  apply();
  watchStored(apply);
}

export function ThemePicker() {
  const theme = useStored(THEME) ?? "system";
  return (
    <Panel
      title="Theme"
      align="end"
      trigger={
        <button type="button" className="icon-button" aria-label="Theme">
          <Contrast />
        </button>
      }
    >
      <Segmented
        label="Theme"
        options={OPTIONS}
        value={theme}
        onChange={(chosen) => writeStored(THEME, chosen)}
      />
    </Panel>
  );
}
