import { useQuery } from "@tanstack/react-query";
import type { ChainLink } from "../../api/types";
import { Button } from "../../ui/Button";
import { verbatim } from "../../ui/Field";
import { Loaded } from "../../ui/Loaded";
import { headlessQuery } from "./queries";

/** The chain as it was edited, or else one login that can run. */
export function useChain(edited: ChainLink[] | undefined, preferred?: string | null): ChainLink[] {
  const usable = useQuery(headlessQuery).data?.filter(({ problem }) => !problem) ?? [];
  const first = usable.find(({ login }) => login === preferred) ?? usable[0];
  return edited ?? (first ? [{ login: first.login }] : []);
}

type Props = { chain: ChainLink[]; onChange: (chain: ChainLink[]) => void };

export function ChainEditor({ chain, onChange }: Props) {
  return (
    <fieldset>
      <legend>Chain</legend>
      <Loaded query={useQuery(headlessQuery)}>
        {(logins) => {
          const usable = logins.filter(({ problem }) => !problem);
          const next = usable.find((each) => !chain.some(({ login }) => login === each.login)) ?? usable[0];
          return (
            <>
              {chain.map((link, index) => {
                const place = index + 1;
                const change = (to: ChainLink) => onChange(chain.with(index, to));
                const modes = logins.find(({ login }) => login === link.login)?.modes ?? [];
                return (
                  <div key={place} className="chain-link">
                    <select
                      aria-label={`Login ${place}`}
                      value={link.login}
                      onChange={({ target }) => change({ login: target.value })}
                    >
                      {logins.map(({ login, title, problem }) => (
                        <option key={login} value={login} disabled={Boolean(problem)}>
                          {problem ? `${title}: ${problem}` : title}
                        </option>
                      ))}
                    </select>
                    <select
                      aria-label={`Mode ${place}`}
                      value={link.mode ?? ""}
                      onChange={({ target }) => change({ ...link, mode: target.value || undefined })}
                    >
                      <option value="">Default mode</option>
                      {modes.map((mode) => (
                        <option key={mode}>{mode}</option>
                      ))}
                    </select>
                    <input
                      {...verbatim}
                      aria-label={`Model ${place}`}
                      placeholder="Default model"
                      value={link.model ?? ""}
                      onChange={({ target }) => change({ ...link, model: target.value.trim() || undefined })}
                    />
                    <Button
                      look="quiet"
                      aria-label={`Remove login ${place}`}
                      disabled={chain.length === 1}
                      onClick={() => onChange(chain.toSpliced(index, 1))}
                    >
                      Remove
                    </Button>
                  </div>
                );
              })}
              <div className="spread">
                <small>
                  {next
                    ? "When one hits a wall or gets nowhere, the next carries on. Naming a login is consent to its bill."
                    : "No client can run a card. Install one, or add your own with belay client add."}
                </small>
                {next && <Button onClick={() => onChange([...chain, { login: next.login }])}>Add a login</Button>}
              </div>
            </>
          );
        }}
      </Loaded>
    </fieldset>
  );
}
