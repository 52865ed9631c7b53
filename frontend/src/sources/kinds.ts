import { Calculator, Code, FileText, Globe, type LucideIcon } from "lucide-react";
import type { CitedSource, Run } from "../api/types";

export const KINDS: Record<CitedSource["kind"], { Icon: LucideIcon; noun: string }> = {
  file: { Icon: FileText, noun: "file" },
  web: { Icon: Globe, noun: "web page" },
  code: { Icon: Code, noun: "project file" },
  calculation: { Icon: Calculator, noun: "calculation" },
};

/** Whether the run cites text that a share or a bundle leaves out unless the owner includes it. */
export function citesFiles({ sources }: Run): boolean {
  return sources.some(({ kind }) => kind === "file" || kind === "code");
}

/** The person's answers are cited as a file with this title: `ANSWERS_TITLE` in the contracts. */
export const ANSWERS_TITLE = "Answers from the person";

/** Whether the person answered a seat's question. Their answers are as private as a file. */
export function hasAnswers({ steering }: Run): boolean {
  return steering.some(({ answers }) => answers.some(({ text }) => text !== ""));
}
