#include "tests/library/kit/game.hpp"

#include <stdexcept>

namespace busbar::library {
namespace {

Flows flows_by(const Game& game, decltype(&busbar_all_flows) list) {
  const busbar_flow* flows = nullptr;
  size_t count = 0;
  game.check(list(game, &flows, &count));
  Flows found;
  for (const auto& [position, resource, amount] : std::span(flows, count))
    found[{from_c(position), resource}] = amount;
  return found;
}

}  // namespace

const char* const small_pack = R"(
resources = { energy = { unit = "FE" }, water = {} }
[blocks]
cable.conduit = { resource = "energy", buffer = 10, rate = 100, reach = 40 }
wire.conduit = { resource = "energy", buffer = 0, rate = 50 }
pole.conduit = { resource = "energy", buffer = 3, rate = 60, reach = 9, covers = 2 }
pipe.conduit = { resource = "water", buffer = 5, rate = 9 }
generator.produces = { energy = 30 }
furnace.consumes = { energy = 20 }
battery.stores = { energy = { capacity = 100, rate = 10 } }
pump = { consumes = { energy = 3 }, produces = { water = 6 } }
plant = { produces = { energy = 45 }, size = [3, 1, 2] }
stone = {}
)";

void require(bool holds, const std::string& what) {
  if (!holds) throw std::runtime_error(what);
}

Game::Game() {
  busbar_world* world = nullptr;
  check(busbar_create(&world));
  world_.reset(world);
}

Game::Game(const char* pack) : Game() { check(busbar_define_pack(*this, pack)); }

int32_t Game::type(const char* name) const {
  int32_t id = 0;
  check(busbar_find_type(*this, name, &id));
  return id;
}

int32_t Game::resource(const char* name) const {
  int32_t id = 0;
  check(busbar_find_resource(*this, name, &id));
  return id;
}

uint64_t Game::hash() const {
  uint64_t hash = 0;
  check(busbar_get_hash(*this, &hash));
  return hash;
}

busbar_block Game::block(busbar_position at) const {
  busbar_block block{};
  check(busbar_get_block(*this, at.x, at.y, at.z, &block));
  return block;
}

busbar_machine Game::machine(busbar_position at, int32_t resource) const {
  busbar_machine machine{sizeof machine};
  check(busbar_get_machine(*this, at.x, at.y, at.z, resource, &machine));
  return machine;
}

busbar_network Game::network(busbar_position at) const {
  busbar_network network{sizeof network};
  check(busbar_get_network(*this, at.x, at.y, at.z, &network));
  return network;
}

Bytes Game::save() const {
  const uint8_t* bytes = nullptr;
  size_t size = 0;
  check(busbar_save_world(*this, &bytes, &size));
  return {bytes, bytes + size};
}

Bytes Game::save(busbar_chunk chunk) const {
  const uint8_t* bytes = nullptr;
  size_t size = 0;
  check(busbar_save_chunk(*this, chunk.x, chunk.z, &bytes, &size));
  return {bytes, bytes + size};
}

void Game::place(busbar_position at, const char* type_name) const {
  const busbar_placement placement{at, {type(type_name)}};
  check(busbar_place(*this, &placement, 1));
}

void Game::place_row(busbar_position from, std::initializer_list<const char*> type_names) const {
  for (const char* name : type_names) place({from.x++, from.y, from.z}, name);
}

void Game::drive(busbar_position at, int32_t figure, int64_t value) const {
  const busbar_input input{at, figure, value};
  check(busbar_drive(*this, &input, 1, nullptr));
}

void Game::restore(const Bytes& world) const {
  check(busbar_restore_world(*this, world.data(), world.size()));
}

void Game::restore(busbar_chunk chunk, const Bytes& bytes) const {
  check(busbar_restore_chunk(*this, chunk.x, chunk.z, bytes.data(), bytes.size()));
}

Bytes Game::evict(busbar_chunk chunk) const {
  check(busbar_unload_chunks(*this, &chunk, 1));
  Bytes bytes = save(chunk);
  check(busbar_evict_chunk(*this, chunk.x, chunk.z));
  return bytes;
}

Flows Game::changed_flows() const { return flows_by(*this, busbar_changed_flows); }
Flows Game::all_flows() const { return flows_by(*this, busbar_all_flows); }

std::span<const busbar_event> Game::take_events() const {
  const busbar_event* events = nullptr;
  size_t count = 0;
  check(busbar_take_events(*this, &events, &count, nullptr));
  return {events, count};
}

std::string Game::command(const std::string& line) const {
  const char* json = nullptr;
  busbar_command(*this, line.c_str(), &json);
  require(json != nullptr, message());
  return json;
}

void Game::audit() const {
  const std::string json = command("audit");
  require(json.contains(R"({"ok":true)"), json);
}

}  // namespace busbar::library
