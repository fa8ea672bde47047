import { refresh } from "../../api/cache";
import { answer, api } from "../../api/client";

/** Returns once the page has the new value, so that a control never shows the old one in between. */
export async function saveSetting(key: string, value: string) {
  await answer(api.PUT("/api/v1/settings/{key}", { params: { path: { key } }, body: { value } }));
  await refresh("setting");
}
