import "./shell.css";
import { useEffect, useRef } from "react";
import { Route, Switch, useLocation } from "wouter";
import { useConnection } from "../api/connection";
import { isIdentified, may } from "../api/me";
import { myViews } from "../views";
import { DeadEnd } from "./DeadEnd";
import { Notices, Unreachable } from "./Notices";
import { SignedOut } from "./SignedOut";
import { TopBar } from "./TopBar";
import { useTitle } from "./useTitle";

export function App() {
  const connection = useConnection();
  const main = useFocusOnNavigation();
  if (connection === "signed-out") return <SignedOut />;
  if (!isIdentified()) return <main>{connection === "unreachable" && <Unreachable />}</main>;
  return (
    <>
      <a className="button skip-link" href="#view">
        Skip to the content
      </a>
      <TopBar />
      <main id="view" ref={main} tabIndex={-1} data-stale={connection === "unreachable" || undefined}>
        <Notices />
        <Switch>
          {myViews().map(({ path, Page }) => (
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

function NotFound() {
  useTitle("No such page");
  return <DeadEnd title="No such page">{!may("machine") && "It does not exist, or is not part of your role."}</DeadEnd>;
}
