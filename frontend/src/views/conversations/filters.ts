import type { HistoryFilter } from "../../api/types";

const texts = ["search", "client", "repo"] as const;
const switches = ["managed", "external", "live", "hidden"] as const;

/** The address holds the filters under the names that the daemon and `belay history` use. */
export function filtersIn(params: URLSearchParams): HistoryFilter {
  const filters: HistoryFilter = {};
  for (const name of texts) filters[name] = params.get(name) || undefined;
  for (const name of switches) filters[name] = params.get(name) === "true" || undefined;
  return filters;
}

export const toParams = (filters: HistoryFilter) =>
  new URLSearchParams(Object.entries(filters).flatMap(([name, value]) => (value ? [[name, String(value)]] : [])));

/** Whether anything is left out. Subagents only add rows. */
export const narrows = ({ hidden: _, ...rest }: HistoryFilter) => Object.values(rest).some(Boolean);
