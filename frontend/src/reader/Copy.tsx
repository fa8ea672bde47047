import { useState } from "react";
import { Button } from "../ui/Button";
import { inert } from "./text";

export function Copy({ text, what }: { text: string; what: string }) {
  const [outcome, setOutcome] = useState<string>();
  async function copy() {
    try {
      await navigator.clipboard.writeText(inert(text));
      setOutcome("Copied");
    } catch {
      setOutcome("Could not copy");
    }
    setTimeout(() => setOutcome(undefined), 2000);
  }
  return (
    <Button look="quiet" aria-live="polite" onClick={copy}>
      {outcome ?? "Copy"}
      <span className="visually-hidden"> {what}</span>
    </Button>
  );
}
