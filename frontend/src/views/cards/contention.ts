import type { FloorSpan } from "../../api/types";

/** A span in milliseconds, cut to the stretch on show. */
export type Stretch = FloorSpan & { start: number; end: number };

type Track = { card: number; title: string; stretches: Stretch[]; held: number; contended: number };

/** One track for each card, the latest first, with how long it held its leases and waited for another's. */
export function tracksOf(spans: FloorSpan[], earliest: number, now: number): Track[] {
  const tracks = new Map<number, Track>();
  for (const span of spans.toReversed()) {
    const start = Math.max(earliest, Date.parse(span.from));
    const end = Math.max(start, span.until ? Date.parse(span.until) : now);
    const track = tracks.get(span.card) ?? { card: span.card, title: span.title, stretches: [], held: 0, contended: 0 };
    tracks.set(span.card, track);
    track.stretches.push({ ...span, start, end });
    if (span.kind === "held") track.held += end - start;
    if (span.kind === "lease") track.contended += end - start;
  }
  return [...tracks.values()];
}
