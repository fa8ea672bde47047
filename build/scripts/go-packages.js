// What the module's Go packages hold.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Failure, output } from "./run.js";

/** @typedef {{ ImportPath: string, Dir: string } & Partial<Record<"TestGoFiles" | "XTestGoFiles", string[]>>} Listed */

/** Each package, with the text of the tests that this system compiles. */
export function goPackages() {
  const text = output("go", ["list", "-e", "-json=ImportPath,Dir,TestGoFiles,XTestGoFiles", "./..."]);
  if (text === undefined) throw new Failure("`go list ./...` failed");
  /** @type {Listed[]} */
  const listed = JSON.parse(`[${text.replaceAll("}\n{", "},{")}]`);
  return listed.map(({ ImportPath, Dir, TestGoFiles = [], XTestGoFiles = [] }) => {
    const read = (/** @type {string[]} */ files) => files.map((file) => readFileSync(join(Dir, file), "utf8")).join("");
    return { path: ImportPath, tests: read([...TestGoFiles, ...XTestGoFiles]) };
  });
}
