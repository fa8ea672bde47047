/** How the board and `belay-window` talk. app/desktop/page.go is the other end. */

type Port = { postMessage: (message: string) => void };

const host = window as { webkit?: { messageHandlers?: { external?: Port } }; chrome?: { webview?: Port } };

// Another app's web view can have such a port too, but shows only a shared address.
const port =
  location.hostname === "127.0.0.1" ? (host.webkit?.messageHandlers?.external ?? host.chrome?.webview) : undefined;

export const inWindow = port !== undefined;

/** Sends what Wails reads as an event. Its own script is only on pages that it serves. */
export function askWindow(name: "browse" | "pick-folder", text: string) {
  port?.postMessage(`EE${JSON.stringify({ name, data: [text] })}`);
}

/** Returns the function that stops listening. */
export function onWindow(name: "go" | "palette" | "folder", hear: (text: string) => void) {
  const listener = (event: Event) => hear((event as CustomEvent<string>).detail);
  addEventListener(`belay:${name}`, listener);
  return () => removeEventListener(`belay:${name}`, listener);
}

/** Gives "" if the person cancels. */
export function pickFolder(start: string) {
  return new Promise<string>((resolve) => {
    const stop = onWindow("folder", (picked) => {
      stop();
      resolve(picked);
    });
    askWindow("pick-folder", start);
  });
}
