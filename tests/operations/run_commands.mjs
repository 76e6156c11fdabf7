// Usage: PORT PASSWORD COMMAND...; prints the replies that rcon-client gets, as JSON.
import { createRequire } from "node:module";

const require = createRequire(new URL("../../client-test/web/", import.meta.url));
const { Rcon } = require("rcon-client");

const [port, password, ...commands] = process.argv.slice(2);
const client = await Rcon.connect({ host: "127.0.0.1", port: Number(port), password, timeout: 120_000 });
const replies = await Promise.all(commands.map((command) => client.send(command)));
await client.end();
console.log(JSON.stringify(replies));
