import { useQuery } from "@tanstack/react-query";
import { usageQuery } from "../api/queries";
import type { Usage } from "../api/types";

const onlySeen = (logins: Usage[]) => logins.filter(({ seen }) => seen);

/** Every client has a default login, even one that is not installed. These are the logins that a person really has. */
export const useSeenLogins = () => useQuery({ ...usageQuery, select: onlySeen });
