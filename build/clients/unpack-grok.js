// Unpacks Grok Build from its package for this platform. The package that wraps those, @xai-official/grok, is left
// out because installing it writes to ~/.grok.
import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { brotliDecompressSync } from "node:zlib";

const name = process.platform === "win32" ? "grok.exe" : "grok";
const packed = `node_modules/@xai-official/grok-${process.platform}-${process.arch}/bin/${name}.br`;
const program = `node_modules/.bin/${name}`;

// A program that is running can be replaced, but not written to.
writeFileSync(`${program}.new`, brotliDecompressSync(readFileSync(packed)), { mode: 0o755 });
renameSync(`${program}.new`, program);
