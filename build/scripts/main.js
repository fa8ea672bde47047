// The entry of every script in package.json.
import { build, buildBelay, compile } from "./build.js";
import { format, lint } from "./check.js";
import { testInstallers } from "./check-installers.js";
import { fuzz } from "./fuzz.js";
import { installPackages, installSystem, installTool, needs } from "./install.js";
import { installForUser } from "./install-user.js";
import { makePackages } from "./package.js";
import { executable, Failure, onPath, run } from "./run.js";
import { soak } from "./soak.js";
import { start } from "./start.js";
import { checkCode, compileDependencies, compileRacing, race, test, testParts } from "./test.js";

/** @param {string[]} names of the benches to run; all when empty */
function bench(names) {
  if (!installSystem(needs.bench)) throw new Failure("the benches need those packages");
  installPackages("build/bench/peers", "build/clients");
  buildBelay();
  compile("belay-tray");
  run("go", ["run", "./build/bench", "-belay", executable("build", "bin", "belay"), ...names]);
}

function tools() {
  installTool("golangci-lint");
  installTool("actionlint");
}

/** @type {Record<string, (args: string[]) => unknown>} */
const tasks = {
  start,
  test,
  lint,
  format,
  build,
  bench,
  soak,
  fuzz,
  race,
  tools,
  package: makePackages,
  "install-user": installForUser,
  "compile-dependencies": compileDependencies,
  "compile-racing": compileRacing,
  "check-code": checkCode,
  "test-parts": testParts,
  "test-installers": testInstallers,
};

try {
  const [name = "", ...args] = process.argv.slice(2);
  const task = tasks[name];
  if (!task) throw new Failure(`the tasks are ${Object.keys(tasks).join(", ")}`);
  if (!onPath("go")) throw new Failure("Go is not on PATH; install it from https://go.dev/dl");
  await task(args);
} catch (error) {
  if (!(error instanceof Failure)) throw error;
  console.error(`\n${error.message}`);
  process.exitCode = 1;
}
