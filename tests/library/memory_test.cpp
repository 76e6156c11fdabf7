// This file replaces the program's allocator with one that counts, and that fails on demand.

#include <gmock/gmock.h>
#include <malloc.h>

#include <new>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

#include "tests/library/kit/game.hpp"

namespace {

struct Heap {
  size_t bytes_in_use = 0;
  size_t allocations = 0;
  size_t first_failure = SIZE_MAX;  // Those from the first to the last fail.
  size_t last_failure = SIZE_MAX;
} heap;

[[gnu::noinline]] void* try_allocate(size_t size, size_t alignment = alignof(max_align_t)) {
  const size_t number = heap.allocations++;
  if (number >= heap.first_failure && number <= heap.last_failure) return nullptr;
  void* memory = memalign(alignment, size);
  heap.bytes_in_use += malloc_usable_size(memory);
  return memory;
}

[[gnu::noinline]] void release(void* memory) {
  heap.bytes_in_use -= malloc_usable_size(memory);
  std::free(memory);
}

void* or_throw(void* memory) { return memory != nullptr ? memory : throw std::bad_alloc(); }

}  // namespace

void* operator new(size_t size) { return or_throw(try_allocate(size)); }
void* operator new(size_t size, const std::nothrow_t& /*tag*/) noexcept {
  return try_allocate(size);
}
void* operator new(size_t size, std::align_val_t alignment) {
  return or_throw(try_allocate(size, static_cast<size_t>(alignment)));
}
void operator delete(void* memory) noexcept { release(memory); }
void operator delete(void* memory, size_t /*size*/) noexcept { release(memory); }
void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept { release(memory); }
void operator delete(void* memory, size_t /*size*/, std::align_val_t /*alignment*/) noexcept {
  release(memory);
}

namespace busbar::library {
namespace {

// The JSON library leaks the one value that it is building when an allocation fails.
bool may_leak = false;

void use_json(busbar_world* world) {
#ifdef __SANITIZE_ADDRESS__
  const __lsan::ScopedDisabler leaks_are_known;
#endif
  const bool is_whole = heap.allocations <= heap.first_failure;
  const char* json = nullptr;
  for (const char* line : {"watch", "trigger add t when 21 0 0 total > 9 do setblock 15 1 0 air",
                           "tick step 3", "unwatch", "copy 15 0 0 21 0 0 a", "paste a 15 4 0",
                           "undo", "network 15 0 0 second", "audit"})
    busbar_command(world, line, &json);
  const busbar_event* events = nullptr;
  size_t count = 0;
  busbar_take_events(world, &events, &count, nullptr);
  busbar_event_json(world, 0, &json);
  may_leak = is_whole && heap.allocations > heap.first_failure;
}

// A game's whole life, which allocates nothing itself. It ignores failures, since the first one
// loses the world. It gives the last call's result.
busbar_result play(busbar_world* world, uint64_t& hash) {
  int32_t id = 0;
  const char* text = nullptr;
  busbar_want_events(world, BUSBAR_ALL_EVENTS);
  busbar_define_pack(world, R"(resources.energy.unit = "FE"
      blocks.cable.conduit = { resource = "energy", buffer = 2, rate = 100, reach = 40 }
      blocks.generator = { produces = { energy = 30 }, size = [2, 1, 1] })");
  busbar_define_pack(world, "[blocks.broken");
  busbar_define_resource(world, "a_resource_with_a_long_name", "", &id);
  busbar_port port{BUSBAR_CONSUMES, 0, 40'000};
  busbar_define_type(world, "furnace", &port, 1, nullptr, &id);

  const std::array<busbar_placement, 4> placements{
      {{{13, 0, 0}, {2}}, {{15, 0, 0}, {1}}, {{20, 0, 0}, {1}}, {{21, 0, 0}, {3}}}};
  busbar_place(world, placements.data(), placements.size());
  busbar_link(world, &placements[1].position, &placements[2].position);
  const std::array<uint16_t, section_volume> indices{1, 1};
  const std::array<busbar_block, 2> palette{{{BUSBAR_AIR}, {1}}};
  busbar_set_section(world, 0, 16, 0, palette.data(), palette.size(), indices.data());
  const busbar_box box{{0, 16, 0}, {0, 16, 1}};
  busbar_move(world, &box, 15, 1, 0);
  busbar_set(world, 21, 0, 0, "priority", "1");

  use_json(world);
  const busbar_input input{{21, 0, 0}, BUSBAR_PACE, 50'000};
  const busbar_flow* flows = nullptr;
  busbar_explanation explanation{sizeof explanation};
  int64_t moved = 0;
  size_t count = 0;
  busbar_drive(world, &input, 1, nullptr);
  busbar_step(world, 2);
  busbar_changed_flows(world, &flows, &count);
  busbar_insert(world, 15, 0, 0, BUSBAR_NONE, 1000, 0, &moved);
  busbar_why(world, 21, 0, 0, &explanation, &text);

  const busbar_chunk chunk{1, 0};
  const uint8_t* bytes = nullptr;
  busbar_unload_chunks(world, &chunk, 1);
  busbar_save_chunk(world, 1, 0, &bytes, &count);
  busbar_evict_chunk(world, 1, 0);
  busbar_restore_chunk(world, 1, 0, bytes, count);
  port.rate = 1000;
  busbar_define_type(world, "furnace", &port, 1, nullptr, &id);
  return busbar_get_hash(world, &hash);
}

// Gives the world's hash at the end, unless memory ran out.
std::optional<uint64_t> play_with_failures(size_t first, size_t last) {
  const size_t bytes_before = heap.bytes_in_use;
  heap = {bytes_before, 0, first, last};
  busbar_world* world = nullptr;
  uint64_t hash = 0;
  busbar_result result = busbar_create(&world);
  if (result == BUSBAR_OK) result = play(world, hash);
  const bool is_explained = std::string_view(busbar_message(world)).contains("memory ran out");
  busbar_destroy(world);
  heap.first_failure = SIZE_MAX;

  EXPECT_LE(heap.bytes_in_use - bytes_before, std::exchange(may_leak, false) ? 1024 : 0)
      << "a leak, after allocation " << first;
  if (result == BUSBAR_OK) return hash;
  EXPECT_EQ(result, BUSBAR_OUT_OF_MEMORY) << "at allocation " << first;
  EXPECT_EQ(is_explained, world != nullptr);
  return std::nullopt;
}

TEST(Memory, AFailedAllocationGivesACodeWhereverItIs) {
  Game first_game;
  uint64_t hash = 0;
  ASSERT_EQ(play(first_game, hash), BUSBAR_OK);
  ASSERT_EQ(first_game.machine({21, 0, 0}).total, 150'000);

  ASSERT_EQ(play_with_failures(SIZE_MAX, SIZE_MAX), hash);
  const size_t allocations = heap.allocations;
  for (size_t first = 0; first < allocations && !HasFailure(); ++first) {
    EXPECT_EQ(play_with_failures(first, SIZE_MAX), std::nullopt);
    if (first % 8 != 0) continue;
    // Memory may come back at once. A sort then does without the buffer that it asked for.
    EXPECT_EQ(play_with_failures(first, first).value_or(hash), hash) << "at allocation " << first;
  }
}

TEST(Memory, AnEmptyWorldTakesUnder64KiB) {
  const size_t before = heap.bytes_in_use;
  Game game;
  game.check(busbar_define_default_pack(game));
  game.step();
  const size_t taken = heap.bytes_in_use - before;
  RecordProperty("bytes", static_cast<int>(taken));
  EXPECT_GT(taken, 0U);
  EXPECT_LT(taken, 64U << 10U);
}

TEST(Memory, AGameThatReadsNothingDoesNotGrow) {
  Game game(small_pack);
  game.place_row({0, 0, 0}, {"generator", "cable", "cable", "furnace"});
  const auto run = [&] {
    for (int tick = 0; tick < 3000; ++tick) {
      game.place({2, 0, 0}, tick % 2 == 0 ? "battery" : "cable");
      game.drive({3, 0, 0}, BUSBAR_PACE, tick);
      game.step();
    }
    return heap.bytes_in_use;
  };
  const size_t settled = run();
  EXPECT_LT(run(), settled + 4096);
}

}  // namespace
}  // namespace busbar::library
