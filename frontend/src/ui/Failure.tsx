import { Sentence } from "./Sentence";

export function Failure({ error }: { error: Error | null }) {
  if (!error) return null;
  return (
    <p className="notice failure" data-tone="bad" role="alert">
      <Sentence text={error.message} />
    </p>
  );
}
