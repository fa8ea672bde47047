import { useState } from "react";
import { unquoted } from "../agents/draft";
import { answer, api } from "../api/client";
import type { Sharing } from "../api/types";
import { Ask } from "../ui/Ask";
import { Button } from "../ui/Button";
import { Confirm } from "../ui/Confirm";
import { Field, verbatim } from "../ui/Field";

/** Whether the board is shared, where, and how privately. */
export function Address({ sharing }: { sharing: Sharing }) {
  const { on, url, address, tls, problem, warning } = sharing;
  const [asking, setAsking] = useState<"on" | "off">();
  const close = () => setAsking(undefined);
  const turnOff = () => answer(api.POST("/api/v1/share/off"));
  return (
    <li className="spread">
      <div className="share-address">
        <h3>
          <span className="state" data-tone={address ? "good" : on ? "bad" : "neutral"} data-hollow={!on || undefined}>
            {address ? "On" : on ? "Down" : "Off"}
          </span>{" "}
          {on && url}
        </h3>
        <small>{on ? privacy(tls) : "Only this machine can reach the board."}</small>
      </div>
      <div className="actions">
        <Button onClick={() => setAsking("on")}>{on ? "Change…" : "Turn on…"}</Button>
        {on && <Button onClick={() => setAsking("off")}>Turn off</Button>}
      </div>
      {(problem ?? warning) && (
        <p className="notice" data-tone={problem ? "bad" : "warning"}>
          {problem ?? warning}
        </p>
      )}
      {asking === "on" && <TurnOn sharing={sharing} onClose={close} />}
      {asking === "off" && (
        <Confirm title="Stop sharing?" verb="Turn off" run={turnOff} onClose={close}>
          Every browser and agent on the shared address is cut off at once. Their links work again when you turn it back
          on, which you can do only from this machine.
        </Confirm>
      )}
    </li>
  );
}

function privacy(tls: Sharing["tls"]): string {
  if (!tls) return "Plain HTTP, with no TLS.";
  const until = tls.expires_at && new Date(tls.expires_at).toLocaleDateString(undefined, { dateStyle: "medium" });
  return `TLS from ${tls.cert}${until ? `, valid until ${until}` : ""}.`;
}

function TurnOn({ sharing: { bind, tls }, onClose }: { sharing: Sharing; onClose: () => void }) {
  const [draft, setDraft] = useState({ bind: bind ?? "tailscale", tls_cert: tls?.cert ?? "", tls_key: tls?.key ?? "" });
  const hasTLS = Boolean(draft.tls_cert.trim() || draft.tls_key.trim());
  const field = (key: keyof typeof draft, label: string, hint?: string) => (
    <Field label={label} hint={hint}>
      {(control) => (
        <input
          {...control}
          {...verbatim}
          required={key === "bind" || hasTLS}
          value={draft[key]}
          onChange={({ target }) => setDraft({ ...draft, [key]: target.value })}
        />
      )}
    </Field>
  );
  const turnOn = () => {
    const [tls_cert, tls_key] = [unquoted(draft.tls_cert), unquoted(draft.tls_key)];
    // Giving the address again would drop the host name that goes with it.
    const moved = draft.bind.trim() === bind ? undefined : draft.bind.trim();
    const body = { bind: moved, tls_cert, tls_key, no_tls: !hasTLS };
    return answer(api.POST("/api/v1/share/on", { body }));
  };
  return (
    <Ask title="Share the board" verb="Share" run={turnOn} onClose={onClose}>
      {field("bind", "Address", "tailscale, lan, or an address of this machine. Add :PORT to choose the port.")}
      {field("tls_cert", "TLS certificate", "The full path of a PEM file. Belay issues none; tailscale cert does.")}
      {field("tls_key", "TLS key", "Leave both empty for plain HTTP, which only a private network protects.")}
    </Ask>
  );
}
