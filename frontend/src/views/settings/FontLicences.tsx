import symbols from "@fontsource/noto-sans-symbols/LICENSE?raw";
import symbols2 from "@fontsource/noto-sans-symbols-2/LICENSE?raw";
import inter from "@fontsource-variable/inter/LICENSE?raw";
import { TextDialog } from "../../ui/TextDialog";

const text = Object.entries({ Inter: inter, "Noto Sans Symbols": symbols, "Noto Sans Symbols 2": symbols2 })
  .map(([font, licence]) => `# ${font}\n\n${licence}`)
  .join("\n\n");

/** The Open Font License asks that its text go wherever the fonts do. */
export function FontLicences() {
  return (
    <div>
      <TextDialog opener="Font licences" title="Font licences" label="Licences" text={text} />
    </div>
  );
}
