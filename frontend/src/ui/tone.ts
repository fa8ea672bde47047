/** The only reason for anything to have a colour. Set it as `data-tone`, and styles read `--tone`. */
export type Tone = "neutral" | "good" | "moving" | "warning" | "bad";
