// The same as replay.c, on the npm package.
import { readFileSync, writeFileSync } from "node:fs";
import { createInterface } from "node:readline";

import { loadSimulation } from "busbar/simulation";

const simulation = await loadSimulation();
let world;

for await (const line of createInterface({ input: process.stdin })) {
  const [word, path] = line.split(" ");
  if (word === "@new" || word === "@restore") {
    world?.destroy();
    world = simulation.createWorld();
  }
  if (line === "@new") world.defineDefaultPack();
  else if (word === "@new") world.definePack(readFileSync(path, "utf8"));
  else if (word === "@save") writeFileSync(path, world.saveWorld());
  else if (word === "@restore") world.restoreWorld(readFileSync(path));
  else console.log(world.command(line));
}
