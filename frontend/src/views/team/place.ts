export const owner = "owner";

/** A room, or two who write to each other. The first of a pair may be the owner. */
export type Place = { room: string } | { a: string; b: string };

export const roomHref = (room: string) => `/team/rooms/${encodeURIComponent(room)}`;

export const directHref = (a: string, b: string) =>
  `/team/direct/${ownerFirst(a, b).map(encodeURIComponent).join("/")}`;

export const person = (name: string) => (name === owner ? "You" : name);

export const pairTitle = (a: string, b: string) => ownerFirst(a, b).map(person).join(" and ");

const ownerFirst = (a: string, b: string) => (b === owner ? [b, a] : [a, b]);
