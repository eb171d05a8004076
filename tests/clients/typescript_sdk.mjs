// typescript_sdk.mjs MODE PAGE (URL | COMMAND...)
// Reads PAGE through an MCP server with the official TypeScript SDK, and prints what it saw.

import {
	Client,
	StreamableHTTPClientTransport,
} from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const [mode, url, command, ...args] = process.argv.slice(2);
const client = new Client(
	{ name: "lab", version: "1" },
	{ versionNegotiation: { mode } },
);
await client.connect(
	command.includes("://")
		? new StreamableHTTPClientTransport(new URL(command))
		: new StdioClientTransport({ command, args }),
);
const call = { name: "fetch", arguments: { url } };
const seen = {
	revision: client.getNegotiatedProtocolVersion(),
	tools: (await client.listTools()).tools,
	result: await client.callTool(call),
	prompt: await client.getPrompt(call),
};
console.log(JSON.stringify(seen));
await client.close();
