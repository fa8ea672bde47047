import "../agents/outlook.css";
import { heldSummary } from "./message";
import { useOpenMessages } from "./open";

export function Held({ name }: { name: string }) {
  const held = heldSummary(useOpenMessages(name));
  if (!held) return null;
  return (
    <div className="outlook">
      <p data-tone={held.tone}>{held.text}</p>
    </div>
  );
}
