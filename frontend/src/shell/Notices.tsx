import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useConnection } from "../api/connection";
import { signedInAs } from "../api/me";
import { statusQuery } from "../api/queries";
import { Button } from "../ui/Button";
import { Removal } from "../worktrees/Removal";

/** What is true of the whole board, whichever view is open. */
export function Notices() {
  const connection = useConnection();
  const status = useQuery(statusQuery).data;
  return (
    <>
      {status?.demo && (
        <p className="demo-note">
          <span className="tag">Demo</span> The clients are real. The model is a mock and the repository is a throwaway,
          so nothing here costs anything.
        </p>
      )}
      {connection === "unreachable" && <Unreachable />}
      {status && <Upgraded version={status.version} />}
      <Removal />
    </>
  );
}

export function Unreachable() {
  return (
    <p className="notice unreachable" data-tone="bad" role="alert">
      <strong>The daemon is not answering.</strong> Agents keep running, but this page may be out of date. It reconnects
      by itself once{" "}
      {signedInAs() ? (
        "the network is back and the board is shared."
      ) : (
        <>
          <code>belay up</code> has started the daemon.
        </>
      )}
    </p>
  );
}

function Upgraded({ version }: { version: string }) {
  const [loadedWith] = useState(version);
  if (version === loadedWith) return null;
  return (
    <p className="notice spread" role="status">
      <span>Belay is now at version {version}. This page is from the one before.</span>
      <Button onClick={() => location.reload()}>Reload</Button>
    </p>
  );
}
