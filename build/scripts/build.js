// Building the board and the three programs.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { installPackages, installSystem, needs } from "./install.js";
import { executable, npm, output, root, run, windows } from "./run.js";

const mac = process.platform === "darwin";

export const windowTags = "desktop,production,webkit2_41";

/** The package's version, and the commit where there is one. */
function version() {
  /** @type {{ version: string }} */
  const manifest = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  const commit = output("git", ["describe", "--always", "--dirty", "--exclude=*"]);
  return commit ? `${manifest.version}+${commit}` : manifest.version;
}

/**
 * @param {string} name
 * @param {string} source
 * @param {{ gui?: boolean, tags?: string, env?: Record<string, string> }} [options]
 */
function compile(name, source, { gui = false, tags = "", env = {} } = {}) {
  console.log(`Building ${name}`);
  const link = ["-s", `-X belay/backend/version.Version=${version()}`, ...(gui && windows ? ["-H windowsgui"] : [])];
  run("go", ["build", "-tags", tags, "-ldflags", link.join(" "), "-o", executable("build", "bin", name), source], {
    env: { GOGC: "400", ...env }, // The compiler spends less time collecting garbage.
  });
}

/** Builds `belay`, with the board in it. */
export function buildBelay() {
  installPackages("frontend");
  npm("frontend", "run", "--silent", "build");
  compile("belay", "./app/belay");
}

/** Builds everything into build/bin; the window only where its libraries can be had. */
export function build() {
  installSystem(needs.belay);
  buildBelay();
  compile("belay-tray", "./app/tray", { gui: true, env: mac ? { CGO_ENABLED: "1" } : {} });
  if (process.platform === "linux" && !installSystem(needs.window)) {
    console.error("The window is not built, so the board opens in a browser.");
    return;
  }
  const env = {
    CGO_ENABLED: windows ? "0" : "1",
    ...(mac && { CGO_LDFLAGS: "-framework UniformTypeIdentifiers" }),
  };
  compile("belay-window", ".", { gui: true, tags: windowTags, env });
}
