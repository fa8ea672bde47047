import { useState } from "react";
import { Link } from "wouter";
import { refresh } from "../../api/cache";
import { answer, api, forAgent } from "../../api/client";
import type { Agent } from "../../api/types";
import { type OrderDraft, OrderEditor } from "../../order/OrderEditor";
import { Button } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { Section } from "../../ui/Section";

export function OwnOrder({ agent: { name, order } }: { agent: Agent }) {
  const [open, setOpen] = useState(false);
  const [draft, setDraft] = useState<OrderDraft>();
  const close = () => setOpen(false);
  const save = async (order: string[]) => {
    await answer(api.PUT("/api/v1/agents/{name}/order", { ...forAgent(name), body: { order } }));
    await refresh("agent");
    close();
  };
  return (
    <Section
      title="Order"
      action={
        <Button look="quiet" onClick={() => setOpen(true)}>
          Edit order
        </Button>
      }
    >
      {order.length > 0 ? (
        <p>{order.join(", then ")}</p>
      ) : (
        <p className="muted">
          It follows the order in <Link href="/settings">Settings</Link>.
        </p>
      )}
      {open && (
        <Dialog title={`The order of ${name}`} wide onClose={close}>
          <OrderEditor
            saved={order}
            draft={draft}
            onDraft={setDraft}
            save={save}
            empty="With no rungs of its own, this agent follows the order in Settings."
          >
            <Button onClick={close}>Close</Button>
          </OrderEditor>
        </Dialog>
      )}
    </Section>
  );
}
