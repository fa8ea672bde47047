import { answer, api } from "../../api/client";
import type { Schedule } from "../../api/types";
import { gist } from "../../reader/text";
import { ClockTime } from "../../time/Time";
import { Action } from "../../ui/Action";

export function ScheduleRow({ schedule }: { schedule: Schedule }) {
  const { id, from, to, room, repeat, next_at, last_error } = schedule;
  const cancel = () => answer(api.POST("/api/v1/team/schedules/{id}/cancel", { params: { path: { id } } }));
  return (
    <li className="spread">
      <div>
        <h3>
          {from} to {room ? `room ${room}` : to?.join(", ")}
        </h3>
        <p>{gist(schedule.excerpt)}</p>
        <small>
          {repeat
            ? `${repeat.weekdays?.join(", ") || "Daily"} at ${repeat.times?.join(", ")} (${repeat.time_zone})`
            : "Once"}
          {next_at && (
            <>
              {" "}
              · next at <ClockTime at={next_at} />
            </>
          )}
        </small>
        {last_error && (
          <p className="notice" data-tone="warning">
            Skipped last time: {last_error}
          </p>
        )}
      </div>
      <Action aria-label={`Cancel schedule ${id}`} vanishes run={cancel}>
        Cancel
      </Action>
    </li>
  );
}
