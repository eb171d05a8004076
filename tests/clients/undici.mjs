// Gets each URL with undici, and prints a line for each: its answer, or its error.

import { EnvHttpProxyAgent, request } from "undici";

const dispatcher = new EnvHttpProxyAgent();
for (const url of process.argv.slice(2)) {
	try {
		const { statusCode, body } = await request(url, { dispatcher });
		console.log(statusCode, await body.text());
	} catch (error) {
		console.log(error.message);
	}
}
await dispatcher.close();
