export function Failure({ error }: { error: Error | null }) {
  if (!error) return null;
  return (
    <p className="notice failure" data-tone="bad" role="alert">
      {error.message}
    </p>
  );
}
