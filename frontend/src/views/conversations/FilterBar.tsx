import { useId } from "react";
import { folderName } from "../../agents/agent";
import type { Conversation, HistoryClient, HistoryFilter } from "../../api/types";
import { Button } from "../../ui/Button";
import { Check } from "../../ui/Check";
import { SettlingInput } from "../../ui/SettlingInput";
import { narrows } from "./filters";

type Props = {
  filters: HistoryFilter;
  clients: HistoryClient[];
  rows: Conversation[];
  onChange: (filters: HistoryFilter) => void;
};

export function FilterBar({ filters, clients, rows, onChange }: Props) {
  const reposId = useId();
  const set = (change: HistoryFilter) => onChange({ ...filters, ...change });
  const repos = new Set(rows.flatMap(({ repo }) => (repo ? folderName(repo) : [])));
  return (
    <search className="filter-bar">
      <SettlingInput
        type="search"
        aria-label="Search conversations"
        placeholder="Search titles and what was said"
        maxLength={1000}
        value={filters.search ?? ""}
        onSettle={(search) => set({ search })}
      />
      <select aria-label="Client" value={filters.client ?? ""} onChange={({ target }) => set({ client: target.value })}>
        <option value="">All clients</option>
        {clients
          .filter(({ name, conversations }) => conversations > 0 || name === filters.client)
          .map(({ name, title }) => (
            <option key={name} value={name}>
              {title}
            </option>
          ))}
      </select>
      <SettlingInput
        aria-label="Repository"
        placeholder="Any repository"
        list={reposId}
        value={filters.repo ?? ""}
        onSettle={(repo) => set({ repo })}
      />
      <datalist id={reposId}>
        {[...repos].map((repo) => (
          <option key={repo} value={repo} />
        ))}
      </datalist>
      <select
        aria-label="Run by"
        value={filters.managed ? "managed" : filters.external ? "external" : ""}
        onChange={({ target: { value } }) => set({ managed: value === "managed", external: value === "external" })}
      >
        <option value="">In and outside Belay</option>
        <option value="managed">In Belay</option>
        <option value="external">Outside Belay</option>
      </select>
      <Check checked={!!filters.live} onChange={(checked) => set({ live: checked })}>
        Live only
      </Check>
      <Check checked={!!filters.hidden} onChange={(checked) => set({ hidden: checked })}>
        Subagents
      </Check>
      {narrows(filters) && (
        <Button
          look="quiet"
          onClick={({ currentTarget }) => {
            currentTarget.parentElement?.querySelector("input")?.focus();
            onChange({});
          }}
        >
          Clear filters
        </Button>
      )}
    </search>
  );
}
