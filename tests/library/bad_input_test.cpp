#include <gmock/gmock.h>

#include "tests/library/kit/game.hpp"

namespace busbar::library {
namespace {

class BadInput : public testing::Test {
 protected:
  BadInput() {
    game.place_row({0, 0, 0}, {"battery", "cable", "furnace"});
    before = game.save();
  }

  void expect_refused(busbar_result result, busbar_result code, const char* words) {
    EXPECT_EQ(result, code) << words;
    EXPECT_THAT(game.message(), testing::HasSubstr(words));
    EXPECT_EQ(game.save(), before) << words;
    EXPECT_EQ(game.message(), "");
  }

  // Calls it with no world, and then with a null in the place of each pointer in turn.
  template <typename... Parameters>
  void expect_needs_pointers(busbar_result (*call)(busbar_world*, Parameters...),
                             std::type_identity_t<Parameters>... arguments) {
    EXPECT_EQ(call(nullptr, arguments...), BUSBAR_INVALID);
    [[maybe_unused]] const auto try_without = [&]<typename T>(T& argument) {
      if constexpr (std::is_pointer_v<T>) {
        T kept = std::exchange(argument, nullptr);
        if (kept != nullptr)
          expect_refused(call(game, arguments...), BUSBAR_INVALID, "not be null");
        argument = kept;
      }
    };
    (try_without(arguments), ...);
  }

  Game game{small_pack};
  Bytes before;
  busbar_block block{};
  busbar_machine machine{sizeof machine};
  busbar_network network{sizeof network};
  busbar_explanation explanation{sizeof explanation};
  std::vector<uint16_t> indices = std::vector<uint16_t>(section_volume);
  const busbar_position* ends = nullptr;
  const uint8_t* bytes = nullptr;
  const char* text = nullptr;
  int32_t id = 0;
  int64_t number = 0;
  size_t count = 0;
};

TEST_F(BadInput, NullPointers) {
  EXPECT_EQ(busbar_create(nullptr), BUSBAR_INVALID);
  busbar_destroy(nullptr);
  EXPECT_STREQ(busbar_message(nullptr), "world must not be null");

  const busbar_port port{BUSBAR_CONSUMES};
  expect_needs_pointers(busbar_define_resource, "heat", "J", &id);
  expect_needs_pointers(busbar_define_type, "lamp", &port, 1, nullptr, &id);
  expect_needs_pointers(busbar_define_pack, small_pack);
  expect_needs_pointers(busbar_define_default_pack);
  expect_needs_pointers(busbar_set_direct_contacts, 0);
  expect_needs_pointers(busbar_find_resource, "water", &id);
  expect_needs_pointers(busbar_find_type, "cable", &id);
  expect_needs_pointers(busbar_resource_name, 0, &text);
  expect_needs_pointers(busbar_type_name, 0, &text);

  const busbar_placement placement{};
  const busbar_box box{};
  expect_needs_pointers(busbar_place, &placement, 1);
  expect_needs_pointers(busbar_set_section, 0, 0, 0, &block, 1, indices.data());
  expect_needs_pointers(busbar_set, 0, 0, 0, "priority", "1");
  for (const auto call : {busbar_link, busbar_unlink})
    expect_needs_pointers(call, &box.from, &box.to);
  expect_needs_pointers(busbar_move, &box, 0, 1, 0);

  const busbar_input input{};
  const busbar_flow* flows = nullptr;
  expect_needs_pointers(busbar_drive, &input, 1, nullptr);
  expect_needs_pointers(busbar_step, 1);
  for (const auto call : {busbar_changed_flows, busbar_all_flows})
    expect_needs_pointers(call, &flows, &count);
  for (const auto call : {busbar_insert, busbar_extract})
    expect_needs_pointers(call, 0, 0, 0, 0, 1, 0, &number);

  uint64_t hash = 0;
  const busbar_event* events = nullptr;
  expect_needs_pointers(busbar_get_tick, &number);
  expect_needs_pointers(busbar_get_hash, &hash);
  expect_needs_pointers(busbar_get_block, 0, 0, 0, &block);
  expect_needs_pointers(busbar_get_links, 1, 0, 0, &ends, &count);
  expect_needs_pointers(busbar_get_machine, 0, 0, 0, 0, &machine);
  expect_needs_pointers(busbar_get_network, 1, 0, 0, &network);
  expect_needs_pointers(busbar_why, 2, 0, 0, &explanation, nullptr);
  expect_needs_pointers(busbar_want_events, 0);
  expect_needs_pointers(busbar_take_events, &events, &count, nullptr);
  expect_needs_pointers(busbar_event_json, 0, &text);

  const busbar_chunk chunk{};
  for (const auto call : {busbar_load_chunks, busbar_unload_chunks})
    expect_needs_pointers(call, &chunk, 1);
  expect_needs_pointers(busbar_save_chunk, 0, 0, &bytes, &count);
  expect_needs_pointers(busbar_evict_chunk, 0, 0);
  expect_needs_pointers(busbar_restore_chunk, 0, 0, before.data(), before.size());
  expect_needs_pointers(busbar_save_world, &bytes, &count);
  expect_needs_pointers(busbar_restore_world, before.data(), before.size());
  expect_needs_pointers(busbar_command, "tick step", &text);
}

TEST_F(BadInput, AnEmptyArrayMayBeNull) {
  EXPECT_EQ(busbar_place(game, nullptr, 0), BUSBAR_OK);
  EXPECT_EQ(busbar_drive(game, nullptr, 0, nullptr), BUSBAR_OK);
  EXPECT_EQ(busbar_load_chunks(game, nullptr, 0), BUSBAR_OK);
  EXPECT_EQ(busbar_define_type(game, "rock", nullptr, 0, nullptr, &id), BUSBAR_OK);
}

TEST_F(BadInput, UnknownTypesAndResources) {
  expect_refused(busbar_find_type(game, "cabel", &id), BUSBAR_NOT_FOUND, "did you mean 'cable'?");
  expect_refused(busbar_find_resource(game, "\n", &id), BUSBAR_NOT_FOUND, R"('\n')");
  for (const int32_t wrong : {-2, 11, 65'537, INT32_MIN}) {
    const std::array<busbar_placement, 2> placements{{{{0, 0, 0}}, {{5, 0, 0}, {wrong}}}};
    expect_refused(busbar_place(game, placements.data(), 2), BUSBAR_NOT_FOUND,
                   "placements[1]: no type");
    expect_refused(busbar_set_section(game, 0, 0, 0, &placements[1].block, 1, indices.data()),
                   BUSBAR_NOT_FOUND, "palette[0]: no type");
    expect_refused(busbar_insert(game, 0, 0, 0, wrong, 1, 0, &number), BUSBAR_NOT_FOUND,
                   "no resource");
  }
  indices.back() = 1;
  expect_refused(busbar_set_section(game, 0, 0, 0, &block, 1, indices.data()), BUSBAR_INVALID,
                 "an index is 1");
}

TEST_F(BadInput, PlacesOutsideTheWorld) {
  const auto expect_outside = [&](busbar_result result) {
    expect_refused(result, BUSBAR_OUTSIDE_WORLD, "outside the world");
  };
  const busbar_position cable{1, 0, 0};
  for (const busbar_position at : std::vector<busbar_position>{{30'000'001, 0, 0},
                                                               {0, -32'769, 0},
                                                               {0, 32'768, 0},
                                                               {INT32_MAX, INT32_MIN, INT32_MIN}}) {
    const auto [x, y, z] = at;
    const std::array<busbar_placement, 2> placements{{{cable}, {at}}};
    const std::array<busbar_input, 2> inputs{{{{2, 0, 0}, BUSBAR_PACE, 1}, {at}}};
    const busbar_box small{cable, cable};
    const busbar_box large{cable, at};
    expect_outside(busbar_place(game, placements.data(), 2));
    expect_outside(busbar_set_section(game, x, y, z, &block, 1, indices.data()));
    expect_outside(busbar_set(game, x, y, z, "priority", "1"));
    expect_outside(busbar_link(game, &cable, &at));
    expect_outside(busbar_move(game, &small, x, y, z));
    expect_outside(busbar_move(game, &large, 0, 0, 0));
    expect_outside(busbar_drive(game, inputs.data(), 2, nullptr));
    expect_outside(busbar_extract(game, x, y, z, 0, 1, 0, &number));
    expect_outside(busbar_get_block(game, x, y, z, &block));
    expect_outside(busbar_get_links(game, x, y, z, &ends, &count));
    expect_outside(busbar_get_machine(game, x, y, z, 0, &machine));
    expect_outside(busbar_get_network(game, x, y, z, &network));
    expect_outside(busbar_why(game, x, y, z, &explanation, &text));
  }
  const busbar_placement jutting{{29'999'999, 0, 0}, {game.type("plant")}};
  expect_outside(busbar_place(game, &jutting, 1));
  const std::array<busbar_chunk, 2> chunks{{{0, 0}, {0, INT32_MAX}}};
  expect_outside(busbar_load_chunks(game, chunks.data(), 2));
  expect_outside(busbar_unload_chunks(game, chunks.data(), 2));
  expect_outside(busbar_save_chunk(game, 1'875'001, 0, &bytes, &count));
  expect_outside(busbar_evict_chunk(game, INT32_MIN, 0));
}

TEST_F(BadInput, NumbersOutOfBounds) {
  for (const auto& [figure, value] :
       std::vector<std::pair<int32_t, int64_t>>{{BUSBAR_PACE, -2},
                                                {BUSBAR_PACE, max_rate + 1},
                                                {BUSBAR_BUDGET, INT64_MAX},
                                                {BUSBAR_CAPACITY, INT64_MIN},
                                                {BUSBAR_STORED, BUSBAR_NONE},
                                                {6, 0},
                                                {256, 0},
                                                {-1, 0}}) {
    const std::array<busbar_input, 2> inputs{{{{2, 0, 0}, BUSBAR_PACE, 1}, {{}, figure, value}}};
    expect_refused(busbar_drive(game, inputs.data(), 2, nullptr), BUSBAR_INVALID, "must be from 0");
  }
  expect_refused(busbar_step(game, -1), BUSBAR_INVALID, "negative");
  expect_refused(busbar_insert(game, 0, 0, 0, 0, INT64_MIN, 0, &number), BUSBAR_INVALID,
                 "negative");
  expect_refused(busbar_set(game, 0, 0, 0, "stored", "101"), BUSBAR_INVALID, "over the capacity");
  expect_refused(busbar_want_events(game, 0x10000), BUSBAR_INVALID, "kinds");
  const busbar_placement face{{}, {game.type("cable"), {4}}};
  expect_refused(busbar_place(game, &face, 1), BUSBAR_INVALID, "a face must be");
  const busbar_placement facing{{}, {game.type("furnace"), {}, 6}};
  expect_refused(busbar_place(game, &facing, 1), BUSBAR_INVALID, "facing must be");
}

TEST_F(BadInput, TypesThatCannotBe) {
  const auto expect_no_type = [&](const char* name, std::vector<busbar_port> ports,
                                  busbar_type_options options, const char* words) {
    options.struct_size = sizeof options;
    expect_refused(busbar_define_type(game, name, ports.data(), ports.size(), &options, &id),
                   BUSBAR_INVALID, words);
  };
  expect_no_type("two words", {}, {}, "must be 1 to 64");
  expect_no_type("Air", {}, {}, "built in");
  expect_no_type("cable", {{0}}, {}, "ports[0]: use");
  expect_no_type("cable", {{BUSBAR_CONDUCTS, 0, -1}}, {}, "rate");
  expect_no_type("cable", {{BUSBAR_CONDUCTS, 0, 1, max_buffer + 1}}, {}, "capacity");
  expect_no_type("cable", {{BUSBAR_CONDUCTS, 0}, {BUSBAR_CONDUCTS, 1}}, {}, "one port");
  expect_no_type("a", {{BUSBAR_STORES}, {BUSBAR_CONSUMES}}, {}, "one kind");
  expect_no_type("a", {{BUSBAR_CONSUMES}, {BUSBAR_CONSUMES}}, {}, "repeats");
  expect_no_type("a", {{BUSBAR_CONSUMES}}, {.size = {1, 17, 1}}, "size");
  expect_no_type("a", {{BUSBAR_CONSUMES}}, {.priority = 65'536}, "priority");
  expect_no_type("a", {{BUSBAR_CONSUMES}}, {.reach = 1}, "only a conduit");
}

TEST_F(BadInput, StructsOfOtherSizes) {
  machine.struct_size = 0;
  expect_refused(busbar_get_machine(game, 0, 0, 0, 0, &machine), BUSBAR_INVALID, "struct_size");
  network.struct_size += 8;
  expect_refused(busbar_get_network(game, 1, 0, 0, &network), BUSBAR_UNSUPPORTED, "struct_size");
  EXPECT_EQ(machine.type + network.type, 0);
}

}  // namespace
}  // namespace busbar::library
