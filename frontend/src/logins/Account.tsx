import type { Usage } from "../api/types";

export function Account({ of: { account, plan } }: { of: Pick<Usage, "account" | "plan"> }) {
  if (!account && !plan) return null;
  return <small>{[account, plan].filter(Boolean).join(" · ")}</small>;
}
