import { observable } from "../ui/observable";

const now = observable(Date.now());
setInterval(() => now.set(Date.now()), 1000);

/** The time in milliseconds, moving each second. Use it in small components only. */
export const useNow = now.useValue;
