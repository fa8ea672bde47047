import "./diff.css";
import { counted } from "../ui/counted";

type Props = { files?: number; added: number; removed: number };

/** "3 files +12 −4". */
export function Sum({ files, added, removed }: Props) {
  return (
    <span className="sum">
      {files !== undefined && `${counted(files, "file")} `}
      <span data-tone="good">+{added.toLocaleString("en")}</span>{" "}
      <span data-tone="bad">−{removed.toLocaleString("en")}</span>
    </span>
  );
}
