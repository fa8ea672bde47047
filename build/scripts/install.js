// Installing what is missing. Each function does nothing when its part is already there.
import { createHash } from "node:crypto";
import { existsSync, linkSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { executable, Failure, npm, onPath, output, root, run } from "./run.js";

/** Each tool's version and Go package, and whether conda-forge has it. */
const tools = {
  "golangci-lint": { version: "2.12.2", source: "github.com/golangci/golangci-lint/v2/cmd/golangci-lint", conda: true },
  actionlint: { version: "1.7.12", source: "github.com/rhysd/actionlint/cmd/actionlint", conda: true },
  nfpm: { version: "2.48.0", source: "github.com/goreleaser/nfpm/v2/cmd/nfpm", conda: false },
};

/** @typedef {{ present: () => boolean, apt: string[] }} Need */

/** @type {(program: string, ...apt: string[]) => Need} */
const program = (name, ...apt) => ({ present: () => onPath(name), apt });

/** @type {(library: string, ...apt: string[]) => Need} */
const library = (name, ...apt) => ({ present: () => output("pkg-config", ["--exists", name]) !== undefined, apt });

/** NSIS's compiler, which its Windows installer leaves off PATH. */
export function makensis() {
  const usual = join(process.env["ProgramFiles(x86)"] ?? root, "NSIS", "makensis.exe");
  return onPath("makensis") ? "makensis" : [usual].find(existsSync);
}

const gcc = program("gcc", "gcc", "libc6-dev");

/** What each job needs of the system, and the Debian packages that supply it. */
export const needs = {
  belay: [program("git", "git")],
  cgo: [gcc],
  window: [gcc, library("webkit2gtk-4.1", "pkg-config", "libwebkit2gtk-4.1-dev")],
  bench: [
    program("tmux", "tmux"),
    program("dbus-daemon", "dbus"),
    program("chromium", "chromium", "fonts-dejavu-core"),
  ],
  soak: [program("unshare", "util-linux"), program("mount", "mount"), program("ip", "iproute2")],
  nsis: [{ present: () => makensis() !== undefined, apt: ["nsis"] }],
  packages: [program("dpkg", "dpkg"), program("rpm", "rpm"), program("objdump", "binutils")],
  wine: [program("wine", "wine", "wine64"), program("x86_64-w64-mingw32-gcc", "gcc-mingw-w64-x86-64")],
  test: [
    program("desktop-file-validate", "desktop-file-utils"),
    program("python3", "python3"),
    program("chromium-headless-shell", "chromium-headless-shell", "fonts-dejavu-core"),
    program("Xvfb", "xvfb"),
    program("dbus-daemon", "dbus"),
    program("xdotool", "xdotool"),
    program("gh", "gh"),
    program("ps", "procps"),
    program("nsenter", "util-linux"),
    program("ip", "iproute2"),
    { present: () => onPath("nft") || existsSync("/usr/sbin/nft"), apt: ["nftables"] },
    program("tmux", "tmux"),
  ],
};

/**
 * Installs system packages as root or through passwordless sudo, and otherwise prints the command that would.
 * @param {Need[]} wanted
 * @returns {boolean} whether all are now there
 */
export function installSystem(wanted) {
  const missing = () => wanted.filter((need) => !need.present()).flatMap((need) => need.apt);
  if (missing().length === 0) return true;
  if (!onPath("apt-get")) {
    console.error(`Install this system's equivalents of these Debian packages: ${missing().join(" ")}`);
    return false;
  }
  const install = ["install", "--yes", "--no-install-recommends", ...missing()];
  const asRoot = process.getuid?.() === 0;
  if (asRoot || output("sudo", ["-n", "true"]) !== undefined) {
    // One broken source fails `update`, and need not stop `install`.
    for (const args of [["update"], install]) {
      const command = ["DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq", ...args];
      try {
        run(asRoot ? "env" : "sudo", asRoot ? command : ["-n", "env", ...command]);
      } catch (error) {
        if (!(error instanceof Failure)) throw error;
        console.error(error.message);
      }
    }
  }
  if (missing().length === 0) return true;
  console.error(`Some system packages are missing. To install them:\n\n  sudo apt-get ${install.join(" ")}\n`);
  return false;
}

/**
 * Installs the npm packages of each folder whose lock file has changed since the last time.
 * @param {string[]} folders
 */
export function installPackages(...folders) {
  for (const folder of folders) {
    const stamp = join(root, folder, "node_modules", ".installed");
    const lock = readFileSync(join(root, folder, "package-lock.json"));
    const wanted = createHash("sha256").update(lock).digest("hex");
    if (existsSync(stamp) && readFileSync(stamp, "utf8") === wanted) continue;
    console.log(`Installing the npm packages of ${join(root, folder)}`);
    npm(folder, "ci", "--include=dev", "--no-audit", "--no-fund");
    writeFileSync(stamp, wanted);
  }
}

/**
 * Returns the path of a pinned tool: conda-forge's build where micromamba can fetch it, and else our own.
 * @param {keyof typeof tools} name
 */
export function installTool(name) {
  const { version, source, conda } = tools[name];
  const folder = join(root, "build", "tools", `${name}-${version}`);
  const path = executable("build", "tools", name);
  const built = join(folder, "bin", basename(path));
  if (existsSync(built) && existsSync(path)) return path;
  const from = ["--override-channels", "--channel", "conda-forge", `${name}=${version}`];
  if (conda) output("micromamba", ["create", "--yes", "--prefix", folder, ...from]);
  if (!existsSync(built)) {
    console.log(`Building ${name} ${version}, which can take two minutes`);
    run("go", ["install", `${source}@v${version}`], { env: { GOBIN: dirname(built), GOGC: "400" } });
  }
  rmSync(path, { force: true });
  linkSync(built, path);
  return path;
}
