import { memo, type ReactNode } from "react";
import { chunks, inert } from "./text";

/** A text as it is. All of it is on the page, but only what is near the screen is laid out. */
export const PlainText = memo(function PlainText({ text }: { text: string }) {
  const runs = chunks(inert(text));
  return (
    <div className="plain-text">
      {runs.length < 2
        ? runs[0]
        : runs.map((run, index) => (
            <Chunk key={index} length={run.length}>
              {run}
            </Chunk>
          ))}
    </div>
  );
});

export function Chunk({ length, children }: { length: number; children: ReactNode }) {
  return (
    <div className="chunk" style={{ containIntrinsicBlockSize: `auto ${Math.ceil(length / 60)}lh` }}>
      {children}
    </div>
  );
}
