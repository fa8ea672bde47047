import type { components } from "./schema";

type Schemas = components["schemas"];

export type Agent = Schemas["Agent"];
export type Attention = Schemas["Attention"];
export type Candidate = Schemas["Candidate"];
export type CronRun = Schemas["CronRun"];
export type CronTask = Schemas["CronTask"];
export type Handoff = Schemas["Handoff"];
export type Interruption = Schemas["Interruption"];
export type Launchable = Schemas["Launchable"];
export type LogEvent = Schemas["Event"];
export type Login = Schemas["Login"];
export type Message = Schemas["Message"];
export type NewAgent = Schemas["NewAgent"];
export type Problem = Schemas["Problem"];
export type Reset = Schemas["Reset"];
export type Sample = Schemas["Sample"];
export type Series = Schemas["Series"];
export type Setting = Schemas["Setting"];
export type Usage = Schemas["Usage"];
export type UsageWindow = Schemas["Window"];
