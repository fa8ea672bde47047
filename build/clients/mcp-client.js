// The official SDK's client, for the tests. Each line of input is a step for a named connection, and gets one line of output.
import { createInterface } from "node:readline";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const clients = new Map();

async function take({ connection, stdio, url, headers, tool, input }) {
  if (tool) return clients.get(connection).callTool({ name: tool, arguments: input ?? undefined });
  const client = new Client({ name: "test", version: "1" });
  clients.set(connection, client);
  await client.connect(
    stdio
      ? new StdioClientTransport(stdio)
      : new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } }),
  );
  return { instructions: client.getInstructions(), ...(await client.listTools()) };
}

for await (const line of createInterface({ input: process.stdin })) {
  console.log(JSON.stringify(await take(JSON.parse(line)).catch((error) => ({ failure: error.message }))));
}
await Promise.all([...clients.values()].map((client) => client.close()));
