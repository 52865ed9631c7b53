import type { Run } from "../api/types";
import { citesFiles, hasAnswers } from "./kinds";
import "./include-files.css";

const FILES = {
  label: "Include the cited passages of attached files",
  on: "Readers can compare each citation with the file's own words.",
  off: "Readers see only the files' names, and whatever the models repeated from them.",
};

const WITH_ANSWERS = {
  label: "Include your answers, and the cited passages of any attached files",
  on: "Readers can compare each citation with its source's own words.",
  off: "Readers see only the seats' questions, files' names, and whatever the models repeated.",
};

const CODE = {
  label: "Include the cited lines of code, and the cited passages of any attached files",
  on: "Readers can compare each citation with the code. The rest of the project stays private.",
  off: "Readers see only paths, line numbers, and whatever the models repeated from the files.",
};

const CODE_WITH_ANSWERS = {
  label:
    "Include your answers, the cited lines of code, and the cited passages of any attached files",
  on: CODE.on,
  off: "Readers see only the seats' questions, paths, line numbers, and whatever the models repeated.",
};

const CHANGE = {
  label: "Include the diffs, the checks' logs, cited code and files, and any answers of yours",
  on: "Readers can read each revision and its logs. Keys in a diff are not masked.",
  off: "Readers see only plans, paths, verdicts, findings, and whatever the models repeated.",
};

interface Props {
  runs: Run[];
  /** Whether the choice is also about a change's diffs and logs. A bundle always has those. */
  coversDiffs?: boolean;
  checked: boolean;
  disabled?: boolean;
  onChange(checked: boolean): void;
}

/** The owner's choice, for a share or a bundle. There is none to make if nothing is private. */
export function IncludeFiles({ runs, coversDiffs, checked, disabled, onChange }: Props) {
  const answers = runs.some(hasAnswers);
  const revised = coversDiffs && runs.some(({ change }) => change?.revisions.length);
  if (!answers && !revised && !runs.some(citesFiles)) return null;
  const code = runs.some(({ sources }) => sources.some(({ kind }) => kind === "code"));
  const cited = code ? (answers ? CODE_WITH_ANSWERS : CODE) : answers ? WITH_ANSWERS : FILES;
  const words = revised ? CHANGE : cited;
  return (
    <div className="include-files">
      <label>
        {words.label}
        <input
          type="checkbox"
          className="switch"
          checked={checked}
          disabled={disabled}
          onChange={(event) => onChange(event.target.checked)}
        />
      </label>
      <p className="hint">{checked ? words.on : words.off}</p>
    </div>
  );
}
