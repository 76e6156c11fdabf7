#include "tests/library/kit/random_game.hpp"

#include "sdk/c/src/world.hpp"
#include "tests/validator/validate.hpp"

namespace busbar::library {

RandomGame::RandomGame(Choose choose) : choose_(std::move(choose)) {
  game_.check(busbar_want_events(game_, BUSBAR_ALL_EVENTS));
}

void RandomGame::act() {
  using Self = RandomGame;
  const uint64_t hash = game_.hash();
  const auto call =
      one_of({&Self::place, &Self::place, &Self::place, &Self::place, &Self::step, &Self::step,
              &Self::step, &Self::drive, &Self::drive, &Self::adjust, &Self::transfer, &Self::ask,
              &Self::change_chunk, &Self::change_chunk, &Self::command,
              one_of({&Self::define, &Self::set_section, &Self::restore})});
  const busbar_result result = (this->*call)();
  const std::string message = game_.message();
  require(result < BUSBAR_OUT_OF_MEMORY && message.empty() == (result == BUSBAR_OK), message);
  require(result == BUSBAR_OK || game_.hash() == hash, "it changed the world: " + message);
  successes_ += result == BUSBAR_OK ? 1 : 0;

  follow_events();
  if (choose_(3) == 0) check_flows();
  game_.audit();
  const busbar_world* world = game_;
  for (const std::string& fault : broken_invariants(world->simulation.state()))
    require(false, fault);
}

int32_t RandomGame::number(int32_t low, int32_t high) {
  if (choose_(256) == 255) return one_of({INT32_MIN, INT32_MAX, -2, 30'000'001, -30'000'001});
  return low + static_cast<int32_t>(choose_(high - low + 1));
}

int64_t RandomGame::amount() {
  if (choose_(16) == 15) return one_of<int64_t>({BUSBAR_NONE, 0, max_rate, INT64_MAX, INT64_MIN});
  return int64_t{number(0, 200)} * 333;
}

busbar_position RandomGame::position() { return {number(-3, 2), number(0, 1), number(-2, 1)}; }
busbar_chunk RandomGame::chunk() { return {number(-1, 0), number(-1, 0)}; }

busbar_block RandomGame::block() {
  const busbar_world* world = game_;
  const auto last = static_cast<int32_t>(world->content->types.size()) - 1;
  busbar_block chosen{one_of({game_.type("cable"), game_.type("furnace"), number(0, last)})};
  if (choose_(4) != 3) return chosen;
  chosen.faces[choose_(6)] = static_cast<uint8_t>(number(0, 3));
  chosen.facing = static_cast<uint8_t>(number(0, 5));
  chosen.disabled = choose_(4) == 3 ? 1 : 0;
  return chosen;
}

busbar_result RandomGame::define() {
  if (choose_(4) == 0) return busbar_set_direct_contacts(game_, number(0, 1));
  if (choose_(4) == 0) return busbar_define_pack(game_, small_pack);
  std::vector<busbar_port> ports(one_of({1, 1, 1, 0, 2}));
  for (busbar_port& port : ports) {
    port = {number(1, 4), number(0, 1), amount()};
    if (port.use == BUSBAR_CONDUCTS || port.use == BUSBAR_STORES) port.capacity = amount();
  }
  const busbar_type_options options{sizeof options, number(0, 1), {one_of({0, 0, 2}), 0, 0}};
  int32_t type = 0;
  return busbar_define_type(game_, one_of({"late", "later", "battery", "wire", "plant"}),
                            ports.data(), ports.size(), &options, &type);
}

busbar_result RandomGame::place() {
  std::vector<busbar_placement> placements(1 + choose_(3));
  for (busbar_placement& placement : placements) placement = {position(), block()};
  return busbar_place(game_, placements.data(), placements.size());
}

busbar_result RandomGame::set_section() {
  const std::array palette{busbar_block(), block(), block(), block()};
  std::vector<uint16_t> indices(section_volume);
  for (int i = 0; i < 24; ++i)
    indices[index_in_section(from_c(position()))] = static_cast<uint16_t>(number(0, 3));
  const auto [x, y, z] = position();
  return busbar_set_section(game_, x, y, z, palette.data(), palette.size(), indices.data());
}

busbar_result RandomGame::adjust() {
  const busbar_box box{position(), position()};
  const auto [x, y, z] = position();
  switch (choose_(5)) {
    case 0: return busbar_move(game_, &box, x, y, z);
    case 1: return busbar_unlink(game_, &box.from, &box.to);
    case 2:
      return busbar_set(game_, x, y, z, one_of({"priority", "stored", "load", "pace", "enabled"}),
                        one_of({"2", "0", "0.5", "none", "false"}));
    default: return busbar_link(game_, &box.from, &box.to);
  }
}

busbar_result RandomGame::drive() {
  std::vector<busbar_input> inputs(1 + choose_(12));
  for (busbar_input& input : inputs)
    input = {position(), choose_(4) == 3 ? number(0, 5) : int32_t{BUSBAR_PACE}, amount()};
  busbar_skipped skipped{};
  return busbar_drive(game_, inputs.data(), inputs.size(), &skipped);
}

busbar_result RandomGame::step() { return busbar_step(game_, one_of({1, 1, 1, 0, 3, 40, -1})); }

busbar_result RandomGame::transfer() {
  const auto call = one_of({busbar_insert, busbar_extract});
  const auto [x, y, z] = position();
  const int32_t resource = number(BUSBAR_NONE, 1);
  const int64_t most = amount();
  int64_t moved = 0;
  return call(game_, x, y, z, resource, most, number(0, 1), &moved);
}

busbar_result RandomGame::ask() {
  const auto [x, y, z] = position();
  busbar_block found{};
  busbar_machine machine{sizeof machine};
  busbar_network network{sizeof network};
  busbar_explanation explanation{sizeof explanation};
  const busbar_position* ends = nullptr;
  size_t count = 0;
  switch (choose_(5)) {
    case 0: return busbar_get_block(game_, x, y, z, &found);
    case 1: return busbar_get_machine(game_, x, y, z, number(BUSBAR_NONE, 1), &machine);
    case 2: return busbar_get_network(game_, x, y, z, &network);
    case 3: return busbar_get_links(game_, x, y, z, &ends, &count);
    default: return busbar_why(game_, x, y, z, &explanation, nullptr);
  }
}

// A snapshot may be long out of date when it is restored, as after a crash.
busbar_result RandomGame::change_chunk() {
  const busbar_chunk at = chunk();
  Bytes& saved = saved_chunks_[{at.x, at.z}];
  const uint32_t choice = choose_(10);
  if (choice < 2) return busbar_unload_chunks(game_, &at, 1);
  if (choice < 4) return busbar_load_chunks(game_, &at, 1);
  if (choice < 8) return busbar_restore_chunk(game_, at.x, at.z, saved.data(), saved.size());
  const uint8_t* bytes = nullptr;
  size_t size = 0;
  if (const busbar_result failure = busbar_save_chunk(game_, at.x, at.z, &bytes, &size))
    return failure;
  saved.assign(bytes, bytes + size);
  return choice == 8 ? busbar_evict_chunk(game_, at.x, at.z) : busbar_result{BUSBAR_OK};
}

busbar_result RandomGame::restore() {
  const bool is_new = saved_world_.empty() || choose_(4) != 0;
  const uint64_t hash = game_.hash();
  if (is_new) saved_world_ = game_.save();
  game_.restore(saved_world_);
  require(!is_new || game_.hash() == hash, "a world differs from its snapshot");
  heard_.clear();
  return BUSBAR_OK;
}

busbar_result RandomGame::command() {
  const std::string here = to_string(from_c(position()));
  const std::string there = to_string(from_c(position()));
  const auto line = one_of<std::string>(
      {"setblock " + here + " cable", "fill " + here + " " + there + " furnace", "undo", "redo",
       "copy " + here + " " + there + " plan", "paste plan " + here, "scale generator 0.7",
       "trigger add low when " + here + " stored < 5 do setblock " + there + " generator",
       "trigger remove low", "watch network " + here, "unwatch", "rollback * 5s"});
  const char* json = nullptr;
  return busbar_command(game_, line.c_str(), &json);
}

// A game knows which of its machines are gone, and here the events tell that.
void RandomGame::follow_events() {
  for (const busbar_event& event : game_.take_events()) {
    std::erase_if(heard_, [&](const auto& flow) {
      const Position machine = flow.first.first;
      if (event.kind == BUSBAR_EVENT_CHUNK_UNLOADED)
        return chunk_of(machine) == chunk_of(from_c(event.position));
      return event.kind == BUSBAR_EVENT_BLOCK_BROKEN && machine == from_c(event.position);
    });
  }
}

void RandomGame::check_flows() {
  const Flows changed = game_.changed_flows();
  const Flows all = game_.all_flows();
  for (const auto& [key, flow] : changed) {
    require(all.contains(key), "no machine has the flow at " + to_string(key.first));
    heard_[key] = flow;
  }
  for (const auto& [key, flow] : all)
    require(heard_[key] == flow, "the flow at " + to_string(key.first) + " changed unheard");
}

}  // namespace busbar::library
