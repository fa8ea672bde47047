// Running the fuzz targets, which `go test` takes only one at a time.
import { goPackages } from "./go-packages.js";
import { Failure, run, runAll } from "./run.js";

/** Asking `go test -list` would link every package's tests. */
function fuzzTargets() {
  return goPackages().flatMap(({ path, tests }) =>
    (tests.match(/(?<=^func )Fuzz\w*(?=\(\w+ \*testing\.F\))/gm) ?? []).map((name) => ({
      name,
      from: path,
      title: `${path}.${name}`,
    })),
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
  // Left alone, Go spends up to a minute on shrinking each new input, which can be all of the time.
  const flags = ["-vet=off", "-run=^$", "-fuzzminimizetime=20x", `-fuzztime=${time}`];
  return runAll(
    Object.fromEntries(
      chosen.map(({ name, from, title }) => [title, () => run("go", ["test", ...flags, `-fuzz=^${name}$`, from])]),
    ),
  );
}
