import type { components } from "./schema.gen";

type Schemas = components["schemas"];

export type ApiToken = Schemas["ApiToken"];
export type Brief = Schemas["Brief"];
export type BriefItem = Schemas["BriefItem"];
export type CallRecord = Schemas["CallRecord"];
export type Chat = Schemas["Chat"];
export type ChatSummary = Schemas["ChatSummary"];
export type Download = Schemas["Download"];
export type Failure = Schemas["Failure"];
export type IdentityProvider = Schemas["IdentityProvider"];
export type Me = Schemas["Me"];
export type Model = Schemas["Model"];
export type ModelList = Schemas["ModelList"];
export type Point = Schemas["Point"];
export type Problem = Schemas["Problem"];
export type Quota = Schemas["Quota"];
export type RejectedItem = Schemas["RejectedItem"];
export type Run = Schemas["Run"];
export type RunEvent = Schemas["Event"];
export type Share = Schemas["Share"];
export type SharedChat = Schemas["SharedChat"];
export type Sharing = Schemas["Sharing"];
export type Turn = Schemas["Turn"];
export type Mode = Run["mode"];
