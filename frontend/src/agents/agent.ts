import type { Agent } from "../api/types";

export const isLive = ({ state }: Agent) => state !== "ended" && state !== "lost";

export const agentHref = (name: string) => `/agents/${encodeURIComponent(name)}`;

export const folderName = (dir: string) => dir.split(/[\\/]/).findLast(Boolean) ?? dir;
