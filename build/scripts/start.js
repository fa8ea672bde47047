// `npm start`: Belay itself, or its demo on a machine with no client.
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { delimiter, join } from "node:path";
import { build } from "./build.js";
import { installPackages } from "./install.js";
import { executable, onPath, root } from "./run.js";

/** A client's package is named after its program. */
function hasOwnClient() {
  return readdirSync(join(root, "backend", "client"), { withFileTypes: true })
    .filter((entry) => entry.isDirectory() && entry.name !== "clients")
    .some(({ name }) => onPath(name) || process.env[`BELAY_${name.toUpperCase()}_BIN`]);
}

/** @param {string[]} args for `belay` */
export function start(args) {
  build();
  const demo = args.length === 0 ? !hasOwnClient() : args[0] === "demo";
  if (demo) {
    if (args.length === 0) console.log("No agent CLI is on PATH, so this is the demo.");
    installPackages("build/clients");
    process.env.PATH = [join(root, "build", "clients", "node_modules", ".bin"), process.env.PATH].join(delimiter);
  }
  // Ctrl+C is Belay's to handle: the demo cleans up before it exits.
  process.on("SIGINT", () => {});
  const { status } = spawnSync(executable("build", "bin", "belay"), demo && args.length === 0 ? ["demo"] : args, {
    cwd: process.env.INIT_CWD,
    stdio: "inherit",
  });
  process.exitCode = status ?? 1;
}
