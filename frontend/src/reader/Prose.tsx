import { lazy, memo } from "react";
import { Chunk, PlainText } from "./PlainText";
import { chunkLength } from "./text";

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
  const rendered = <Markdown text={text} />;
  return text.length > chunkLength ? <Chunk length={text.length}>{rendered}</Chunk> : rendered;
});
