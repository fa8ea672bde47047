// The seeded fault run of build/soak.
import { join } from "node:path";
import { installPackages, installSystem, needs } from "./install.js";
import { raceBuild } from "./race.js";
import { Failure, inScratch, run } from "./run.js";

/** @param {string[]} args of build/soak, which builds a `belay` of its own, and with -race looks for its reports */
export function soak(args) {
  if (process.platform !== "linux") throw new Failure("the soak runs in Linux's namespaces, and on no other system");
  const racing = args.some((arg) => /^--?race$/.test(arg));
  const system = [...needs.belay, ...needs.soak, ...(racing ? needs.cgo : [])];
  if (!installSystem(system)) throw new Failure("the soak needs those packages");
  installPackages("build/clients");
  inScratch((folder) => {
    const program = join(folder, "soak");
    run("go", ["build", "-o", program, "./build/soak"]);
    run(program, args, { env: racing ? raceBuild : {} });
  });
}
