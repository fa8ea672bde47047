import { useQuery } from "@tanstack/react-query";
import { Link, useLocation } from "wouter";
import { NewAgentButton } from "../agents/NewAgent";
import { attentionQuery } from "../api/queries";
import { views } from "../views";

const tabs = views.filter((view) => view.tab);

export function TopBar() {
  const [location] = useLocation();
  const top = `/${location.split("/")[1]}`;
  const waiting = useQuery(attentionQuery).data?.length ?? 0;
  return (
    <header className="top-bar">
      <Link href="/" className="brand">
        <img src="/icon.svg" alt="" width={24} height={24} />
        Belay
      </Link>
      <nav aria-label="Views">
        {tabs.map(({ path, tab }) => (
          <Link key={path} href={path} aria-current={path === top ? "page" : undefined}>
            {tab}
          </Link>
        ))}
      </nav>
      <div className="top-bar-end">
        {waiting > 0 && location !== "/" && (
          <Link href="/" className="state" data-tone="warning">
            {waiting} {waiting === 1 ? "needs" : "need"} you
          </Link>
        )}
        <NewAgentButton />
      </div>
    </header>
  );
}
