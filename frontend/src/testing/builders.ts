import type {
  Brief,
  BriefItem,
  CitedSource,
  Model,
  Run,
  Search,
  Stage,
  Steering,
  ToolResult,
  Turn,
} from "../api/types";

export function aTurn(fields: Partial<Turn> = {}): Turn {
  return {
    id: "T1",
    step: "round-0-A",
    round: 0,
    seat: "A",
    model: "one",
    provider: "test",
    answered_by: null,
    status: "streaming",
    text: "",
    reasoning: "",
    cut_off: false,
    adjustments: [],
    critique: null,
    objects: null,
    error: null,
    passages: [],
    peer_order: [],
    searches: [],
    unsourced_links: [],
    sources: [],
    unknown_sources: [],
    ...fields,
  };
}

export function aRun(fields: Partial<Run> = {}): Run {
  return {
    id: "run",
    chat_id: "chat",
    mode: "regular",
    protocol: "debate",
    leads: [],
    about_turn: null,
    question: "Why?",
    rounds: 1,
    web_search: false,
    attachments: [],
    oversized: [],
    project: null,
    change: null,
    template: null,
    pause: false,
    until_settled: false,
    may_ask: false,
    max_cost_usd: null,
    prior_art: [],
    origin: "web",
    status: "running",
    queue_position: null,
    stages: [],
    gate: null,
    retries: 0,
    created_at: "2026-01-01T00:00:00Z",
    finished_at: null,
    seats: [
      { label: "A", model: "one", role: null },
      { label: "B", model: "two", role: null },
    ],
    turns: [],
    sources: [],
    source_numbers: { files: {}, code: {}, last: 0, after_answers: false, after_reading: false },
    steering: [],
    inquiries: [],
    judgements: [],
    skipped: [],
    organizer: null,
    checker: null,
    conclusion_draft: "",
    conclusion: null,
    result_turn: null,
    open_objections: [],
    brief: null,
    result_sha256: null,
    error: null,
    retryable: false,
    notices: [],
    calls: [],
    usage: { hits: 0, prompt_tokens: 0, completion_tokens: 0, cost_usd: null },
    ...fields,
  };
}

export function aStage(round: number | null, fields: Partial<Stage> = {}): Stage {
  const name = `Stage ${round}`;
  return {
    key: name,
    name,
    title: name,
    caption: name,
    label: name,
    round,
    state: "done",
    ...fields,
  };
}

export function aSteering(fields: Partial<Steering> = {}): Steering {
  return {
    gate: "after-round-0",
    outcome: null,
    sha256: null,
    after_round: 0,
    to_result: false,
    note: "",
    answers: [],
    author: "a guest",
    created_at: "2026-01-01T00:00:30Z",
    ...fields,
  };
}

export function aModel(id: string, fields: Partial<Model> = {}): Model {
  return {
    id,
    name: id,
    vendor: "Test",
    provider: "test",
    context_length: null,
    prompt_usd_per_1m: null,
    completion_usd_per_1m: null,
    cache_read_usd_per_1m: null,
    cache_write_usd_per_1m: null,
    small: false,
    tools: true,
    images: false,
    reasoning: false,
    agent: false,
    reads_files: false,
    curated: true,
    ...fields,
  };
}

export function aClaim(cites: string[], fields: Partial<BriefItem> = {}): BriefItem {
  return {
    section: "answer",
    text: "So it is.",
    support: "unchecked",
    support_reason: "",
    low_overlap: false,
    voices: null,
    evidence: [],
    standing: [],
    severity: null,
    locations: [],
    citations: cites.map((id) => ({
      turn_id: id.replace(/\..*/, ""),
      passage_id: id,
      cited_as: id,
      quote: `Quote of ${id}.`,
      reanchored: false,
      header: "",
      sources: [],
    })),
    ...fields,
  };
}

export function aBrief(fields: Partial<Brief> = {}): Brief {
  return {
    items: [],
    rejected: [],
    omitted: [],
    rules: 2,
    tally: null,
    corrections: [],
    misreports: [],
    standing_by: "checker",
    ...fields,
  };
}

/** A file, of which the passages with these numbers are cited. */
export function aSource(
  id: string,
  cited: number[],
  fields: Partial<CitedSource> = {},
): CitedSource {
  return {
    id,
    kind: "file",
    title: "report.pdf",
    url: null,
    published: null,
    path: null,
    removed: false,
    sha256: "ab".repeat(32),
    withheld: false,
    passages: cited.map((number) => ({
      id: `${id}.${number}`,
      locator: `page ${number}`,
      text: `Words of ${id}.${number}.`,
      cells: [],
      warning: "",
    })),
    ...fields,
  };
}

export function aPassage(id: string, fields: Partial<Turn["passages"][number]> = {}) {
  return { id, start: 0, end: 0, sources: [], heading: null, header: null, ...fields };
}

export function aSearch(fields: Partial<Search> = {}): Search {
  return {
    tool: "internet_search",
    query: "q",
    status: "completed",
    sources: [],
    local_sources: [],
    withheld: false,
    error: null,
    ...fields,
  };
}

export function aResult(fields: Partial<ToolResult> = {}): ToolResult {
  return {
    id: "",
    kind: "web",
    title: "A page",
    url: "",
    published: null,
    path: null,
    content: "",
    lines: [],
    cut_off: false,
    ...fields,
  };
}
