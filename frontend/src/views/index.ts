import type { ComponentType } from "react";
import { AgentPage } from "./agent/AgentPage";
import { Overview } from "./overview/Overview";

type View = {
  path: string;
  Page: ComponentType;
  /** Its name in the top bar, which shows tabs once there are two. */
  tab?: string;
};

export const views: View[] = [
  { path: "/", Page: Overview, tab: "Board" },
  { path: "/agents/:name", Page: AgentPage },
];
