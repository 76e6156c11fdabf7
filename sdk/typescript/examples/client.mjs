// Powers a battery, and waits until it is full. Usage: node client.mjs [tcp://HOST:PORT]
import { connect, levelAt } from "busbar";

const client = await connect({ url: process.argv[2] ?? "tcp://127.0.0.1:7420", name: "example" });
try {
  const battery = { x: 2, y: 9, z: 0 };
  await client.request("view", { centre: { x: 0, z: 0 }, radius: 1 });
  await client.request("subscribe", { filters: [{ names: ["storage_full"] }] });
  const full = new Promise((resolve) => client.on("events", resolve));

  const place = (position, type, properties = []) =>
    client.edit({ position, edit: { case: "place", value: { type, properties, replace: true } } });
  await place(battery, "battery", [{ name: "stored", value: "99000" }]);
  await place({ x: 1, y: 9, z: 0 }, "wire");
  await place({ x: 0, y: 9, z: 0 }, "generator");
  await full;

  // Amounts are counts of thousandths.
  const { mirror } = client;
  const [port] = mirror.cellAt(battery).machine.ports;
  console.log(`The battery holds ${levelAt(port.stored, mirror.tick) / 1000n}.`);
  const why = await client.request("why", { position: { x: 0, y: 9, z: 0 } });
  console.log(`The generator: ${why.message}.`);
} finally {
  client.close();
}
