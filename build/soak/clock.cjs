// Shifts Node's wall clock as backend/clock shifts Belay's.
const { readFileSync } = require("node:fs");

const RealDate = Date;
const now = () => RealDate.now() + Number.parseInt(readFileSync(`${__dirname}/clock-offset`, "utf8"), 10);

globalThis.Date = new Proxy(RealDate, {
  construct: (target, args, derived) => Reflect.construct(target, args.length > 0 ? args : [now()], derived),
  get: (target, key) => (key === "now" ? now : target[key]),
});
