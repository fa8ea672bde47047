import type { components } from "./schema";

type Schemas = components["schemas"];

export type Agent = Schemas["Agent"];
export type Attention = Schemas["Attention"];
export type Candidate = Schemas["Candidate"];
export type Handoff = Schemas["Handoff"];
export type Launchable = Schemas["Launchable"];
export type LogEvent = Schemas["Event"];
export type NewAgent = Schemas["NewAgent"];
export type Problem = Schemas["Problem"];
export type Usage = Schemas["Usage"];
export type UsageWindow = Schemas["Window"];
