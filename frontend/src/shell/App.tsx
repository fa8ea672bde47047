import "./shell.css";
import { useEffect, useRef } from "react";
import { Link, Route, Switch, useLocation } from "wouter";
import { useConnection } from "../api/connection";
import { views } from "../views";
import { Notices } from "./Notices";
import { TopBar } from "./TopBar";
import { useTitle } from "./useTitle";

export function App() {
  const connection = useConnection();
  const main = useFocusOnNavigation();
  if (connection === "signed-out") return <SignedOut />;
  return (
    <>
      <TopBar />
      <main ref={main} tabIndex={-1} data-stale={connection === "unreachable" || undefined}>
        <Notices />
        <Switch>
          {views.map(({ path, Page }) => (
            <Route key={path} path={path} component={Page} />
          ))}
          <Route component={NotFound} />
        </Switch>
      </main>
    </>
  );
}

function useFocusOnNavigation() {
  const main = useRef<HTMLElement>(null);
  const [location] = useLocation();
  const shown = useRef(location);
  useEffect(() => {
    if (shown.current === location) return;
    shown.current = location;
    main.current?.focus({ preventScroll: true });
    window.scrollTo(0, 0);
  }, [location]);
  return main;
}

function SignedOut() {
  return (
    <main>
      <div className="message-page">
        <img src="/icon.svg" alt="" width={40} height={40} />
        <h1>Sign in to Belay</h1>
        <p>
          Run <code>belay open</code> in a terminal. It opens a link that signs this browser in.
        </p>
      </div>
    </main>
  );
}

function NotFound() {
  useTitle("No such page");
  return (
    <div className="message-page">
      <h1>No such page</h1>
      <Link href="/">Back to the board</Link>
    </div>
  );
}
