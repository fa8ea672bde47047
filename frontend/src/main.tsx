import "./shell/language";
import "./ui/tokens.css";
import "./ui/base.css";
import "./ui/controls.css";
import "./ui/touch.css";
import { QueryClientProvider } from "@tanstack/react-query";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { cache } from "./api/cache";
import { stayConnected } from "./api/connection";
import { App } from "./shell/App";
import { holdStillWhilePressed } from "./ui/press";
import { followVisibleArea } from "./ui/visibleArea";
import { steerWindow } from "./window/navigation";

stayConnected();
holdStillWhilePressed();
followVisibleArea();
steerWindow();

createRoot(document.getElementById("root") as HTMLElement).render(
  <StrictMode>
    <QueryClientProvider client={cache}>
      <App />
    </QueryClientProvider>
  </StrictMode>,
);
