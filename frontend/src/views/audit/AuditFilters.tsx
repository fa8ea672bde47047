import { useId } from "react";
import { Button } from "../../ui/Button";
import { Field } from "../../ui/Field";
import { Options } from "../../ui/Options";
import { SettlingInput } from "../../ui/SettlingInput";

export type Filters = Record<"who" | "kind" | "since", string>;

type Props = { filters: Filters; names: string[]; onChange: (change: Partial<Filters>) => void };

const kinds = { "": "Everyone", human: "People", agent: "Agents", leg: "Belay itself" };

const periods = {
  "": "Any time",
  "1h": "Last hour",
  "24h": "Last 24 hours",
  "7d": "Last 7 days",
  "30d": "Last 30 days",
};

export function AuditFilters({ filters, names, onChange }: Props) {
  const namesId = useId();
  return (
    <search className="audit-filters">
      <Field label="Who">
        {(control) => (
          <SettlingInput
            {...control}
            placeholder="Any name"
            maxLength={200}
            list={namesId}
            value={filters.who}
            onSettle={(who) => onChange({ who })}
          />
        )}
      </Field>
      <datalist id={namesId}>
        {names.map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
      <Picker label="Kind" options={kinds} value={filters.kind} onPick={(kind) => onChange({ kind })} />
      <Picker label="Since" options={periods} value={filters.since} onPick={(since) => onChange({ since })} />
      {Object.values(filters).some(Boolean) && (
        <Button
          look="quiet"
          onClick={({ currentTarget }) => {
            currentTarget.parentElement?.querySelector("input")?.focus();
            onChange({ who: "", kind: "", since: "" });
          }}
        >
          Clear filters
        </Button>
      )}
    </search>
  );
}

type PickerProps = { label: string; options: Record<string, string>; value: string; onPick: (value: string) => void };

/** The address may hold a value that is not on offer, such as a date. */
function Picker({ label, options, value, onPick }: PickerProps) {
  return (
    <Field label={label}>
      {(control) => (
        <select {...control} value={value} onChange={({ target }) => onPick(target.value)}>
          <Options of={options} />
          {!Object.hasOwn(options, value) && <option value={value}>{value}</option>}
        </select>
      )}
    </Field>
  );
}
