/** The options of a select, from a table of values and their labels. */
export function Options({ of }: { of: Record<string, string | { label: string }> }) {
  return Object.entries(of).map(([value, each]) => (
    <option key={value} value={value}>
      {typeof each === "string" ? each : each.label}
    </option>
  ));
}
