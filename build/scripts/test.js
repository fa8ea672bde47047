// The tests: which run under the race detector, and which run side by side.
import { constants, setPriority } from "node:os";
import { build } from "./build.js";
import { linters, packagingChecks } from "./check.js";
import { goPackages } from "./go-packages.js";
import { installPackages, installSystem, needs } from "./install.js";
import { detectRaces, raceBuild } from "./race.js";
import { Failure, inBackground, npm, output, run, runAll } from "./run.js";
import { soak } from "./soak.js";

const endToEnd = "belay/e2e";

/** The end-to-end tests that get a `belay` with the race detector. For all of them, it would double the time. */
const racing = "AtOnce|OwnerRunsATeam|StreamResumes|RuleLinesFollow";

/** The packages whose own tests share state between goroutines. The daemon that races runs the others. */
const concurrent =
  "agent attention backup event history/stores httpd login loop mail notify share store terminal terminal/journal watch"
    .split(" ")
    .map((name) => `belay/backend/${name}`);

function otherPackages() {
  const tested = goPackages().filter(({ tests }) => tests !== "");
  return tested.map(({ path }) => path).filter((path) => path !== endToEnd && !concurrent.includes(path));
}

/**
 * Go's test cache cannot see the programs that tests build and run, and golangci-lint does the vetting.
 * @param {string[]} args
 * @param {Record<string, string>} [env]
 */
function goTest(args, env = {}) {
  run("go", ["test", "-count=1", "-vet=off", "-parallel=2", "-timeout=20m", ...args], { env });
}

/** @param {string[]} args of `go test` */
const goTestForRaces = (args) => detectRaces((env) => goTest(args, env));

/** @param {string[]} args of `go test`; with none, the packages that `npm test` runs under the detector */
export function race(args) {
  if (!installSystem(needs.cgo)) throw new Failure("the race detector needs a C compiler");
  goTestForRaces(args.length > 0 ? args : concurrent);
}

/** Compiles what `belay` needs from outside the module. Its own code embeds the board, which is not built yet. */
export function compileDependencies() {
  const format = "{{if or .Standard (not .Module.Main)}}{{.ImportPath}}{{end}}";
  const listed = output("go", ["list", "-e", "-deps", "-f", format, "./app/belay", "./app/tray"]);
  if (listed === undefined) throw new Failure("`go list` failed");
  run("go", ["build", ...listed.split(/\s+/)], { env: { GOGC: "400" } });
}

/** Lets this process and its children have only the time that the tests leave over. */
const standBack = () => setPriority(constants.priority.PRIORITY_LOW);

export function compileRacing() {
  standBack();
  run("go", ["build", "./app/belay", "./fixtures/rig"], { env: raceBuild });
}

export function checkCode() {
  standBack();
  return runAll({ ...linters, ...packagingChecks });
}

export const testParts = () =>
  runAll({ "board tests": () => npm("frontend", "test"), "other Go tests": () => goTest(otherPackages()) });

export async function test() {
  process.env.GOGC = "400"; // The compiler, the linker and the linter spend less time collecting garbage.
  // Installing mostly waits, and leaves the cores to the compiler.
  const preparing = [inBackground("tools"), inBackground("compile-dependencies")];
  const linux = process.platform === "linux" ? [...needs.window, ...needs.test, ...needs.soak] : [];
  if (!installSystem([...needs.belay, ...linux])) throw new Failure("the tests need those packages");
  installPackages(".", "frontend", "build/clients");
  for (const prepared of preparing) await prepared();
  build();
  // Two suites keep two cores busy. More would finish no sooner, and would starve the real clients.
  const [parts, racingCompiled] = [inBackground("test-parts"), inBackground("compile-racing")];
  /** @type {() => Promise<void>} */
  let codeChecked;
  await runAll({
    "end-to-end tests": () => goTest([`-skip=${racing}`, endToEnd]),
    "the race detector's build, made meanwhile": () =>
      racingCompiled().finally(() => {
        codeChecked = inBackground("check-code"); // The steps that are left use about one core.
      }),
    "end-to-end tests under the race detector": () => goTestForRaces([`-run=${racing}`, endToEnd]),
    "short soak under the race detector": () => soak(["-short", "-race"]),
    "Go tests under the race detector": () => goTestForRaces(concurrent),
    "linters and type checkers, run meanwhile": () => codeChecked(),
    "board tests and other Go tests, run meanwhile": parts,
  });
}
