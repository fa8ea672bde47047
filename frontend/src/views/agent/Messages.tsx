import { useState } from "react";
import type { Agent } from "../../api/types";
import { Composer } from "../../mail/Composer";
import { MessageDialog } from "../../mail/MessageDialog";
import { MessageList } from "../../mail/MessageList";
import { useOpenMessages } from "../../mail/open";
import { Section } from "../../ui/Section";

export function Messages({ agent }: { agent: Agent }) {
  const open = useOpenMessages(agent.name);
  const [shown, setShown] = useState<number>();
  // Belay knows no prompt of a plain program, so a message to one would be held for ever.
  if (!agent.client && open.length === 0) return null;
  return (
    <Section title="Messages" count={open.length}>
      <div className="stack">
        {agent.client && <Composer name={agent.name} />}
        {open.length > 0 && <MessageList messages={open} atFirst={3} onShow={setShown} />}
      </div>
      {shown !== undefined && <MessageDialog id={shown} onClose={() => setShown(undefined)} />}
    </Section>
  );
}
