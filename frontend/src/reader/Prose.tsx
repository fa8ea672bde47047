import { lazy, memo, Suspense } from "react";
import { PlainText, shortText } from "./PlainText";
import { useNear } from "./useNear";

// A page left open may ask a stopped or upgraded daemon for the script, and then shows the source.
const Markdown = lazy(async () => ({
  default: await import("./Markdown").then(
    (module) => module.Markdown,
    () => (props: { text: string }) => <PlainText {...props} />,
  ),
}));

/** A text is parsed in one go, and the page waits for that. */
const longestMarkdown = 100_000;

/** What a model wrote. */
export const Prose = memo(function Prose({ text }: { text: string }) {
  if (text.length > longestMarkdown) return <PlainText text={text} />;
  return text.length > shortText ? <LongProse text={text} /> : <Markdown text={text} />;
});

/** It stands as its source until the person nears it. */
function LongProse({ text }: { text: string }) {
  const [ref, near] = useNear(text);
  const source = <PlainText text={text} />;
  return (
    <div ref={ref}>
      {near ? (
        <Suspense fallback={source}>
          <Markdown text={text} />
        </Suspense>
      ) : (
        source
      )}
    </div>
  );
}
