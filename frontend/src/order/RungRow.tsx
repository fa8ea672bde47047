import type { Usage } from "../api/types";
import { Button } from "../ui/Button";
import { verbatim } from "../ui/Field";
import { Options } from "../ui/Options";
import type { Condition, Rung } from "./rung";

const conditions: Record<Condition, string> = {
  always: "Always",
  below: "If usage is below",
  "walled-only": "Only if all above are out",
};

type Props = {
  rung: Rung;
  place: number;
  last: boolean;
  logins: Usage[];
  onChange: (part: Partial<Rung>) => void;
  onMove: (by: number) => void;
  onRemove: () => void;
};

export function RungRow({ rung, place, last, logins, onChange, onMove, onRemove }: Props) {
  return (
    <li className="rung">
      <span className="rung-place" aria-hidden>
        {place}
      </span>
      <div className="rung-fields">
        <select
          aria-label={`Login of rung ${place}`}
          value={rung.login}
          onChange={({ target }) => onChange({ login: target.value })}
        >
          {!logins.some(({ login }) => login === rung.login) && <option>{rung.login}</option>}
          {logins.map(({ login, title }) => (
            <option key={login} value={login}>
              {title}
            </option>
          ))}
        </select>
        <input
          {...verbatim}
          aria-label={`Model of rung ${place}`}
          placeholder="Its usual model"
          pattern="\s*[^@\s]*\s*"
          title="A model's name, with no space and no @"
          value={rung.model}
          onChange={({ target }) => onChange({ model: target.value })}
        />
        <div className="rung-condition">
          <select
            aria-label={`Condition of rung ${place}`}
            value={rung.condition}
            onChange={({ target }) => onChange({ condition: target.value as Condition })}
          >
            <Options of={conditions} />
          </select>
          {rung.condition === "below" && (
            <>
              <input
                type="number"
                aria-label={`Percentage of rung ${place}`}
                min={1}
                max={100}
                required
                value={rung.below}
                onChange={({ target }) => onChange({ below: target.value })}
              />
              %
            </>
          )}
        </div>
      </div>
      {/* At either end a button is not disabled, since that would drop the keyboard's focus. */}
      <div className="rung-buttons">
        <Button
          look="quiet"
          aria-label={`Move rung ${place} up`}
          aria-disabled={place === 1 || undefined}
          onClick={() => onMove(-1)}
        >
          Up
        </Button>
        <Button
          look="quiet"
          aria-label={`Move rung ${place} down`}
          aria-disabled={last || undefined}
          onClick={() => onMove(1)}
        >
          Down
        </Button>
        <Button look="quiet" aria-label={`Remove rung ${place}`} onClick={onRemove}>
          Remove
        </Button>
      </div>
    </li>
  );
}
