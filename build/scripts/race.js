// Running Go code under the race detector.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Failure, inScratch } from "./run.js";

// SQLite, translated from C, is many times slower when instrumented. Name no package here that uses generics: the linker
// may take its copy of one, such as sync.Map's, for the whole program, and the detector then reports races that are none.
const uninstrumented = ["modernc.org/sqlite/lib", "modernc.org/libc"];

/** As variables, the flags also reach the builds that tests start. */
export const raceBuild = {
  CGO_ENABLED: "1",
  GOGC: "400", // The compiler spends less time collecting garbage.
  GOFLAGS: [
    "-race",
    "-gcflags=all=-dwarf=false",
    ...uninstrumented.map((name) => `'-gcflags=${name}=-race=false -dwarf=false -d=checkptr=0'`),
  ].join(" "),
};

/**
 * Lends the variables under which `go` builds with the detector, and fails if any process that got them saw a race.
 * A daemon or a holder has no test to fail, so each process writes its reports to a file.
 * @param {(env: Record<string, string>) => void} use
 */
export function detectRaces(use) {
  inScratch((folder) => {
    try {
      use({ ...raceBuild, GORACE: `atexit_sleep_ms=0 log_path='${join(folder, "race")}'` });
    } finally {
      for (const report of readdirSync(folder)) console.error(readFileSync(join(folder, report), "utf8"));
    }
    if (readdirSync(folder).length > 0) throw new Failure("the race detector reported the races above");
  });
}
