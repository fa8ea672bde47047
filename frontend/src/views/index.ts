import type { ComponentType } from "react";
import { AgentPage } from "./agent/AgentPage";
import { ConversationPage } from "./conversations/ConversationPage";
import { ConversationsPage } from "./conversations/ConversationsPage";
import { CronPage } from "./cron/CronPage";
import { Inbox } from "./inbox/Inbox";
import { Overview } from "./overview/Overview";
import { SettingsPage } from "./settings/SettingsPage";
import { UsagePage } from "./usage/UsagePage";
import { WorktreesPage } from "./worktrees/WorktreesPage";

type View = {
  path: string;
  Page: ComponentType;
  /** Its name in the top bar. */
  tab?: string;
};

export const views: View[] = [
  { path: "/", Page: Overview, tab: "Board" },
  { path: "/inbox", Page: Inbox, tab: "Inbox" },
  { path: "/conversations", Page: ConversationsPage, tab: "Conversations" },
  { path: "/worktrees", Page: WorktreesPage, tab: "Worktrees" },
  { path: "/cron", Page: CronPage, tab: "Cron" },
  { path: "/usage", Page: UsagePage, tab: "Usage" },
  { path: "/settings", Page: SettingsPage, tab: "Settings" },
  { path: "/agents/:name", Page: AgentPage },
  { path: "/conversations/:id", Page: ConversationPage },
];
