export const minute = 60_000;
export const hour = 60 * minute;
export const day = 24 * hour;

/** A length of time in its two largest units: 45s, 12m, 1h 5m, 3d 2h. */
export function span(ms: number): string {
  if (ms < minute) return `${Math.max(0, Math.floor(ms / 1000))}s`;
  const days = Math.floor(ms / day);
  const hours = Math.floor((ms % day) / hour);
  const minutes = Math.floor((ms % hour) / minute);
  if (days > 0) return hours > 0 ? `${days}d ${hours}h` : `${days}d`;
  if (hours > 0) return minutes > 0 ? `${hours}h ${minutes}m` : `${hours}h`;
  return `${minutes}m`;
}

export const ago = (then: number, now: number) => (now - then < minute ? "just now" : `${span(now - then)} ago`);

/** A time of day, with as much of the date as it takes to tell which day is meant. */
export function clockTime(at: number, now: number, locale?: string): string {
  const date = new Date(at);
  const options: Intl.DateTimeFormatOptions = { hour: "numeric", minute: "2-digit" };
  if (date.toDateString() !== new Date(now).toDateString()) {
    Object.assign(options, Math.abs(at - now) < 6 * day ? { weekday: "short" } : { month: "short", day: "numeric" });
  }
  return date.toLocaleString(locale, options);
}
