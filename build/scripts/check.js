// The linters, the type checkers and the tests.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { build, windowTags } from "./build.js";
import { installGolangci, installPackages, installSystem, needs } from "./install.js";
import { Failure, npm, output, root, run, runAll } from "./run.js";

const npmProjects = [".", "frontend", "build/clients"];

/** A download address in a lock file would tie every other machine to this one's registry. */
function checkLockFiles() {
  for (const folder of npmProjects) {
    const path = join(folder, "package-lock.json");
    if (readFileSync(join(root, path), "utf8").includes('"resolved": "http')) {
      throw new Failure(
        `${path} names a registry; in its folder, run \`npm install --omit-lockfile-registry-resolved\``,
      );
    }
  }
}

/** @returns {Record<string, () => void>} */
function linters() {
  installPackages(".", "frontend");
  const golangci = installGolangci();
  return {
    "lock files": checkLockFiles,
    Biome: () => npm(".", "exec", "--", "biome", "ci", "--error-on-warnings", "--colors=off"),
    "types of the scripts": () => npm(".", "exec", "--", "tsc"),
    "types of the board": () => npm("frontend", "run", "--silent", "typecheck"),
    "golangci-lint": () => run(golangci, ["run"]),
  };
}

/**
 * Code for another system is never run, so it is compiled the quickest way.
 * @param {string} GOOS
 * @param {string} GOARCH
 */
function crossEnv(GOOS, GOARCH) {
  const GOFLAGS = `${output("go", ["env", "GOFLAGS"]) ?? ""} "-gcflags=all=-N -l -dwarf=false"`;
  return { GOOS, GOARCH, GOFLAGS, GOGC: "400" };
}

/** Linting for Windows compiles for it, and reaches the files that only it builds. */
function checkWindows() {
  run(installGolangci(), ["run", "--build-tags", windowTags], { env: crossEnv("windows", "amd64") });
}

function checkMac() {
  const env = crossEnv("darwin", "arm64");
  // The tray needs cgo and Apple's SDK there.
  const packages = (output("go", ["list", "-e", "./..."], { env }) ?? "./...").split("\n");
  run("go", ["vet", ...packages.filter((name) => name !== "belay/app/tray")], { env });
}

export function lint() {
  runAll(linters());
}

export function format() {
  installPackages(".");
  run(installGolangci(), ["fmt"]);
  npm(".", "exec", "--", "biome", "check", "--write");
}

export function test() {
  const system = [...needs.belay, ...(process.platform === "linux" ? [...needs.window, ...needs.test] : [])];
  if (!installSystem(system)) throw new Failure("the tests need those packages");
  installPackages(...npmProjects);
  build();
  runAll({
    ...linters(),
    "golangci-lint for Windows": checkWindows,
    "macOS compiles": checkMac,
    // Go's test cache cannot see the programs that tests build and run.
    "Go tests": () => run("go", ["test", "-count=1", "./..."]),
    "board tests": () => npm("frontend", "test"),
  });
}
