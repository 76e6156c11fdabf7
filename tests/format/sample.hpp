#pragma once

#include "server/simulation/chunks/loading.hpp"
#include "server/simulation/edit_grammar.hpp"
#include "tests/simulation/kit/inspected.hpp"

namespace busbar::format {

inline constexpr std::string_view sample_pack = R"(
  resources = { energy = { unit = "J" }, water = {} }
  [blocks]
  generator.produces.energy = 100
  lamp = { consumes.energy = 7, priority = -3, aliases = ["bulb"] }
  wire.conduit = { resource = "energy", buffer = 100, rate = 500 }
  pole.conduit = { resource = "energy", buffer = 5, rate = 50, reach = 60, covers = 2 }
  battery.stores.energy = { capacity = 1000, charge_rate = 20, discharge_rate = 30 }
  pump = { consumes.energy = 20, produces.water = 100, tank = 2 }
  vent = { consumes.water = 30, surplus = true }
  station = { produces.energy = 9, size = [2, 1, 2] }
  stone = {})";

inline void edit(Simulation& world, const Edit& what) {
  Editor ada{"ada", Trust::host};
  const Result<Outcome> outcome = world.apply(ada, what);
  if (!outcome) throw std::runtime_error(outcome.error().message);
}

inline void run(Simulation& world, const std::vector<std::string>& lines) {
  for (const std::string& line : lines) edit(world, parse_edit(line).value());
}

// Something of all that a snapshot can hold. Chunk 2 0 is unloaded, and chunk 3 0 is evicted.
inline Inspected sample_world() {
  Inspected world(std::make_shared<const Content>(parse_content(sample_pack, "sample").value()));
  world.begin_batch(1'800'000'000);
  edit(world, SetOption{&WorldOptions::restore_contents, true});
  run(world, {"place 0 0 0 generator",
              "place line 1 0 0 3 0 0 wire",
              "place 2 0 1 battery",
              "place 4 0 0 pump",
              "place 5 0 0 vent",
              "place 1 0 1 lamp facing=up",
              "place 3 1 0 wire west=in east=out",
              "place 15 0 0 station",
              "place 14 0 0 pole",
              "place 1 0 -2 pole",
              "place 40 0 0 pole",
              "place 41 0 0 battery",
              "place 50 0 0 battery",
              "place 7 -32768 7 lamp",
              "place 7 32767 7 battery",
              "link 1 0 -2 14 0 0",
              "link 14 0 0 40 0 0",
              "link 1 0 -2 40 0 0",
              "set 50 0 0 stored 12.5",
              "set 1 0 1 budget 900",
              "set 0 0 0 load 2",
              "copy 0 0 -2 15 1 -1 pylon",
              "place 9 0 9 battery stored=3",
              "setblock 9 0 9 air",
              "place 9 0 12 stone",
              "move 9 0 12 9 0 12 9 1 12"});
  edit(world, AddTrigger{"low", "when 2 0 1 fill < 0.9 for 50 do set 0 0 0 load 3"});
  edit(world, AddTrigger{"on", "when 2 0 1 fill < 1 for 3 do set 1 0 1 load 2"});
  edit(world, Scale{"station", 500});
  edit(world, Drive{{{{0, 0, 0}, Figure::pace, 77'000},
                     {{7, -32768, 7}, Figure::pace, 0},
                     {{7, 32767, 7}, Figure::capacity, 5'000},
                     {{7, 32767, 7}, Figure::charge_rate, 1},
                     {{7, 32767, 7}, Figure::discharge_rate, 2}}});
  step(world, 3);
  unpin(world, {{2, 0}, {3, 0}});
  unload_chunks(world, {{2, 0}, {3, 0}});
  world.drop_chunk_image({3, 0});
  run(world, {"setblock 1 0 -2 air", "insert 7 32767 7 0.001"});
  return world;
}

}  // namespace busbar::format
