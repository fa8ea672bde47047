// The linters and the type checkers.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { windowTags } from "./build.js";
import { installPackages, installTool } from "./install.js";
import { Failure, npm, output, root, run, runAll } from "./run.js";

/** A download address in a lock file would tie every other machine to this one's registry. */
function checkLockFiles() {
  for (const folder of [".", "frontend", "build/clients", "build/bench/peers"]) {
    const path = join(folder, "package-lock.json");
    if (readFileSync(join(root, path), "utf8").includes('"resolved": "http')) {
      throw new Failure(
        `${path} names a registry; in its folder, run \`npm install --omit-lockfile-registry-resolved\``,
      );
    }
  }
}

/** @type {Record<string, () => void>} */
export const linters = {
  "lock files": checkLockFiles,
  Biome: () => npm(".", "exec", "--", "biome", "ci", "--error-on-warnings", "--colors=off"),
  "types of the scripts": () => npm(".", "exec", "--", "tsc"),
  "types of the board": () => npm("frontend", "run", "--silent", "typecheck"),
  "golangci-lint": () => lintGo([]),
  "types for Windows and macOS": checkOtherSystems,
};

/**
 * The cache is this checkout's own. A shared one replays another's findings, without the comments that excuse them.
 * @param {string[]} args
 * @param {Record<string, string>} [env]
 */
function lintGo(args, env = {}) {
  const cache = join(root, "build", "tools", "lint-cache");
  run(installTool("golangci-lint"), ["run", ...args], { env: { ...env, GOLANGCI_LINT_CACHE: cache } });
}

/** Code for other systems is never run here, so its types are all that can be checked. */
function checkOtherSystems() {
  /** @type {(system: string, tags: string, packages: string[]) => void} */
  const check = (system, tags, packages) => run("go", ["run", "./build/crosscheck", system, tags, ...packages]);
  check("windows/amd64", windowTags, ["./..."]);
  check("darwin/arm64", "", packagesForMacOS());
}

/** The tray needs cgo and Apple's SDK there. */
export function packagesForMacOS() {
  const packages = (output("go", ["list", "-e", "./..."], { env: { GOOS: "darwin" } }) ?? "./...").split("\n");
  return packages.filter((name) => name !== "belay/app/tray");
}

/** Those that are quick enough for `npm test`. */
export const packagingChecks = {
  actionlint: () => run(installTool("actionlint"), [join(".github", "workflows", "installers.yml")]),
  "packaging tests": () => run(process.execPath, ["--test", join("build", "scripts", "packaging.test.js")]),
};

/** It compiles everything once more, so `npm test` leaves it out. */
function lintForWindows() {
  lintGo(["--build-tags", windowTags], { GOOS: "windows", GOARCH: "amd64" });
}

export function lint() {
  installPackages(".", "frontend");
  return runAll({ ...linters, "golangci-lint for Windows": lintForWindows });
}

export function format() {
  installPackages(".");
  run(installTool("golangci-lint"), ["fmt"]);
  npm(".", "exec", "--", "biome", "check", "--write");
}
