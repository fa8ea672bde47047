// Running the fuzz targets, which `go test` takes only one at a time.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Failure, output, run, runAll } from "./run.js";

/** @typedef {{ ImportPath: string, Dir: string, TestGoFiles?: string[], XTestGoFiles?: string[] }} GoPackage */

/** Those that this system compiles. Asking `go test -list` would link every package's tests. */
function fuzzTargets() {
  const listed = output("go", ["list", "-json=ImportPath,Dir,TestGoFiles,XTestGoFiles", "./..."]);
  if (listed === undefined) throw new Failure("`go list ./...` failed");
  /** @type {GoPackage[]} */
  const packages = JSON.parse(`[${listed.replaceAll("}\n{", "},{")}]`);
  return packages.flatMap(({ ImportPath, Dir, TestGoFiles = [], XTestGoFiles = [] }) =>
    [...TestGoFiles, ...XTestGoFiles]
      .flatMap(
        (file) => readFileSync(join(Dir, file), "utf8").match(/(?<=^func )Fuzz\w*(?=\(\w+ \*testing\.F\))/gm) ?? [],
      )
      .map((name) => ({ name, from: ImportPath, title: `${ImportPath}.${name}` })),
  );
}

/** @param {string[]} args how long to run each target, and a part of the package or name of those wanted */
export function fuzz([time = "10s", wanted = "", ...extra]) {
  if (!/^[1-9]\d*[smhx]$/.test(time) || extra.length > 0) {
    throw new Failure("the form is `npm run fuzz -- [TIME [NAME]]`, with a time such as 30s or 5m");
  }
  const all = fuzzTargets();
  const chosen = all.filter(({ title }) => title.includes(wanted));
  if (chosen.length === 0) {
    throw new Failure(
      `no fuzz target has "${wanted}" in its name; there are:\n${all.map(({ title }) => title).join("\n")}`,
    );
  }
  const flags = ["-vet=off", "-run=^$", `-fuzztime=${time}`];
  return runAll(
    Object.fromEntries(
      chosen.map(({ name, from, title }) => [title, () => run("go", ["test", ...flags, `-fuzz=^${name}$`, from])]),
    ),
  );
}
