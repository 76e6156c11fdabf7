#include "tests/simulation/kit/sandbox.hpp"

#include <absl/strings/str_split.h>

#include <stdexcept>

#include "server/simulation/chunks/loading.hpp"
#include "server/simulation/content.hpp"
#include "server/simulation/grid/properties.hpp"

namespace busbar {
namespace {

constexpr std::string_view small_toml = R"(
resources = { energy = {}, water = {} }
[blocks]
wire.conduit = { resource = "energy", buffer = 10, rate = 7 }
cable.conduit = { resource = "energy", buffer = 333.333, rate = 40, reach = 4 }
tube.conduit = { resource = "energy", buffer = 0, rate = 2.5 }
pipe.conduit = { resource = "water", buffer = 0, rate = 9 }
tank.conduit = { resource = "water", buffer = 200, rate = 20 }
pylon.conduit = { resource = "energy", buffer = 25, rate = 5, reach = 40 }
pole.conduit = { resource = "energy", buffer = 3, rate = 6, reach = 5, covers = 1 }
mast.conduit = { resource = "energy", buffer = 0, rate = 30, reach = 9, covers = 3 }
hydrant.conduit = { resource = "water", buffer = 7, rate = 3.5, reach = 5, covers = 2 }
source.produces = { energy = 11 }
spring.produces = { water = 6 }
sink.consumes = { energy = 7 }
drain.consumes = { water = 4 }
cell.stores = { energy = { capacity = 300, rate = 6 } }
coil.stores = { energy = { capacity = 70, charge_rate = 2.5, discharge_rate = 13 } }
depot.stores = { energy = { capacity = 15, rate = 10 }, water = { capacity = 90, rate = 3 } }
pump = { consumes = { energy = 3 }, produces = { water = 10 }, priority = 1 }
turbine = { consumes = { water = 4 }, produces = { energy = 5 } }
transformer = { consumes = { energy = 10 }, produces = { energy = 9.5 } }
washer.consumes = { energy = 2, water = 0.007 }
flare = { consumes = { energy = 9 }, surplus = true }
vent = { consumes = { water = 5 }, surplus = true }
booster = { consumes = { energy = 4 }, produces = { energy = 6 }, tank = 2 }
cooler = { consumes = { energy = 5, water = 1 }, produces = { energy = 5 }, tank = 3 }
mill = { consumes = { water = 3 }, produces = { energy = 4.5 }, tank = 7 }
stone = {}
)";

constexpr std::string_view extreme_toml = R"(
resources = { energy = {}, water = {} }
[blocks]
wire.conduit = { resource = "energy", buffer = 1e7, rate = 1e9 }
cable.conduit = { resource = "energy", buffer = 9999999.999, rate = 999999999.999, reach = 4 }
tube.conduit = { resource = "energy", buffer = 0.001, rate = 0.001 }
pipe.conduit = { resource = "water", buffer = 0, rate = 1e9 }
tank.conduit = { resource = "water", buffer = 1e7, rate = 333333333.333 }
pylon.conduit = { resource = "energy", buffer = 1e7, rate = 1e9, reach = 1024 }
pole.conduit = { resource = "energy", buffer = 0.001, rate = 444444444.444, reach = 5, covers = 1 }
mast.conduit = { resource = "energy", buffer = 0, rate = 1e9, reach = 1024, covers = 32 }
hydrant.conduit = { resource = "water", buffer = 1e7, rate = 1e9, reach = 5, covers = 2 }
source.produces = { energy = 1e9 }
spring.produces = { water = 1e9 }
sink.consumes = { energy = 1e9 }
drain.consumes = { water = 777777777.777 }
cell.stores = { energy = { capacity = 1e15, rate = 1e9 } }
coil.stores = { energy = { capacity = 1e11, charge_rate = 1e9, discharge_rate = 0.001 } }
depot.stores = { energy = { capacity = 1e10, rate = 1e9 }, water = { capacity = 1e15, rate = 1 } }
pump = { consumes = { energy = 0.001 }, produces = { water = 1e9 }, priority = 1000 }
turbine = { consumes = { water = 1e9 }, produces = { energy = 999999999.999 } }
transformer = { consumes = { energy = 1e9 }, produces = { energy = 1e9 }, priority = -1000 }
washer.consumes = { energy = 1e9, water = 0.007 }
flare = { consumes = { energy = 1e9 }, surplus = true }
vent = { consumes = { water = 1e9 }, surplus = true, priority = 1000 }
booster = { consumes = { energy = 999999999.999 }, produces = { energy = 1e9 }, tank = 2 }
cooler = { consumes = { energy = 1e9, water = 0.001 }, produces = { energy = 1e9 }, tank = 3 }
mill = { consumes = { water = 1e9 }, produces = { energy = 1e9 }, tank = 1000 }
stone = {}
)";

template <typename T>
T must(Result<T> result) {
  if (!result) throw std::runtime_error(result.error().message);
  return *std::move(result);
}

}  // namespace

std::shared_ptr<const Content> small_pack() {
  static const auto pack = std::make_shared<Content>(must(parse_content(small_toml, "small")));
  return pack;
}

std::shared_ptr<const Content> pack_without_direct_contacts() {
  static const auto pack = std::make_shared<Content>(must(
      parse_content(std::string(small_toml) + "[rules]\ndirect_contacts = false", "no direct")));
  return pack;
}

std::shared_ptr<const Content> extreme_pack() {
  static const auto pack = std::make_shared<Content>(must(parse_content(extreme_toml, "extreme")));
  return pack;
}

std::shared_ptr<const Content> large_pack() {
  static const auto pack =
      std::make_shared<Content>(must(parse_content(std::string(small_toml) + R"(
station = { produces.energy = 23, size = [3, 1, 2] }
press = { consumes.energy = 13, size = [1, 2, 2] }
bank = { stores.energy = { capacity = 900, rate = 8 }, size = [2, 1, 2] }
well = { consumes.energy = 3, produces.water = 10, size = [2, 1, 1] }
)",
                                                   "large")));
  return pack;
}

void put(Inspected& world, Box box, std::string_view what) {
  const std::vector<std::string> words = absl::StrSplit(std::string(what), ' ');
  Place place{.from = box.low, .to = box.high, .type = words[0], .replace = true};
  for (const std::string& setting : std::span(words).subspan(1))
    place.properties.push_back(absl::StrSplit(setting, '='));
  must(apply_as_host(world, place));
}

void put(Inspected& world, Position position, std::string_view what) {
  put(world, {position, position}, what);
}

void set(Inspected& world, Position position, std::string_view property, std::string_view value) {
  must(apply_as_host(world, SetProperty{position, std::string(property), std::string(value)}));
}

std::string get(const Inspected& world, Position position, std::string_view property) {
  return to_string(must(world.property(position, property)));
}

void put_row(Inspected& world, const std::vector<std::string_view>& blocks) {
  for (int32_t x = 0; const std::string_view what : blocks) put(world, Position{x++, 0, 0}, what);
}

std::vector<Position> positions_in(Box box) {
  std::vector<Position> positions;
  for (const Selection& selection : selections_of(box)) {
    for_each_position(selection, [&](Position position) { positions.push_back(position); });
  }
  return positions;
}

}  // namespace busbar
