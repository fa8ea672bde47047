import { memo } from "react";
import { chunks, inert } from "./text";

/** A text as it is. All of it is on the page, but of a long one only what is near the screen is laid out. */
export const PlainText = memo(function PlainText({ text }: { text: string }) {
  const shown = inert(text);
  return (
    <div className="plain-text">
      {shown.length <= shortText
        ? shown
        : chunks(shown).map((run, index) => (
            <div key={index} className="chunk" style={{ containIntrinsicBlockSize: `auto ${linesIn(run)}lh` }}>
              {run}
            </div>
          ))}
    </div>
  );
});

const linesIn = (run: string) => Math.ceil(run.length / 60);

/** A whole page of texts this long is laid out with no wait. */
export const shortText = 3000;
