// A generator that fades feeds two furnaces. The game sets their paces, and reads what they get.
// It runs as it is in Node and in browsers, and needs no server.
import { loadSimulation } from "busbar/simulation";

const simulation = await loadSimulation();
const world = simulation.createWorld();

// Amounts are in thousandths.
const resource = world.defineResource("energy", "FE");
const wire = world.defineType("wire", [{ use: "conducts", resource, rate: 500_000 }]);
const generator = world.defineType("generator", [{ use: "produces", resource, rate: 0 }]);
const furnace = world.defineType("furnace", [{ use: "consumes", resource, rate: 0 }]);

const machines = [generator, furnace, furnace].map((type, index) => ({
  type,
  position: { x: 2 * index, y: 1, z: 0 },
}));
world.place(machines);
world.place([0, 1, 2, 3, 4].map((x) => ({ type: wire, position: { x, y: 0, z: 0 } })));

const positions = Int32Array.from(machines.flatMap(({ position: { x, y, z } }) => [x, y, z]));
const paces = Float64Array.of(0, 20_000, 60_000);
for (let tick = 1; tick <= 2; tick++) {
  paces[0] = 80_000 / tick;
  world.drive("pace", positions, paces);
  world.step();
  const flows = world.changedFlows();
  for (let index = 0; index < flows.count; index++) {
    if (flows.positions[3 * index] !== 4) continue;
    console.log(`Tick ${tick}: the furnace got ${-flows.amounts[index] / 1000} FE.`);
  }
}

const copy = simulation.createWorld();
copy.restoreWorld(world.saveWorld());
console.log(`After a restore: ${copy.why({ x: 4, y: 1, z: 0 }).cause}.`);
copy.destroy();
world.destroy();
