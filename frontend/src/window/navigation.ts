import { navigate } from "wouter/use-browser-location";
import { askWindow, inWindow, onWindow } from "./bridge";

/** The window has no address bar, so it follows its menus, and nothing takes it off the board. */
export function steerWindow() {
  if (!inWindow) return;
  onWindow("go", (path) => navigate(path));
  // The context menu's "Open link" would open it here.
  for (const type of ["click", "auxclick", "contextmenu"] as const) addEventListener(type, divertLink, true);
  for (const type of ["dragover", "drop"] as const) addEventListener(type, refuseDrop);
}

function divertLink(event: MouseEvent) {
  const link = event.target instanceof Element && event.target.closest("a[href]");
  if (!(link instanceof HTMLAnchorElement) || link.origin === location.origin) return;
  event.preventDefault();
  if (event.type !== "contextmenu" && event.button < 2) askWindow("browse", link.href);
}

/** A web view goes to a link or a file that is dropped on it. */
function refuseDrop(event: DragEvent) {
  if (event.dataTransfer?.types.some((type) => type === "Files" || type === "text/uri-list")) event.preventDefault();
}
