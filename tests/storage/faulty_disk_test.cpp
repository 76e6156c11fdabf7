// The real world, journal and save under random work on a disk that fails, all on one thread.
// BUSBAR_SEED=N runs one seed again, and BUSBAR_SEEDS=N that many.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cstdlib>
#include <deque>
#include <map>
#include <random>

#include "server/simulation/chunks/digest.hpp"
#include "server/simulation/chunks/loading.hpp"
#include "server/simulation/content.hpp"
#include "server/simulation/edit_grammar.hpp"
#include "server/simulation/edits/adjusting.hpp"
#include "server/simulation/grid/properties.hpp"
#include "server/simulation/simulation.hpp"
#include "server/simulation/tick/tick.hpp"
#include "server/storage/check.hpp"
#include "server/storage/world_files.hpp"
#include "tests/simulation/kit/census.hpp"
#include "tests/simulation/kit/inspected.hpp"
#include "tests/storage/kit/faulty_disk.hpp"
#include "tests/storage/kit/files.hpp"

namespace busbar::storage {
namespace {

using testing::IsEmpty;

// The hash, and what a save holds beyond it.
std::string describe(const Inspected& world, const Receipts& receipts) {
  std::string text = fmt::format("hash {:016x}, keep_loaded {}, restore_contents {}, {} receipts",
                                 hash(world), world->options.keep_loaded,
                                 world->options.restore_contents, receipts.all().size());
  for (const Balance& b : audit(world)) {
    text += fmt::format(", books {} {} {} {} {} {}", b.produced, b.inserted, b.consumed,
                        b.extracted, b.spilled, b.stored);
  }
  for (const ChunkPos chunk : loaded_chunks(world)) {
    text +=
        fmt::format(", {} {}", world->pins.contains(chunk) ? "pinned" : "loaded", to_string(chunk));
  }
  return text;
}

class Lives {
 public:
  Lives(uint64_t seed, Census& census) : random_(seed), disk_(seed), census_(census) {}

  void run() {
    files_.emplace(create_world_files(folder_.path, pack_).value());
    world_.emplace(*recover(*files_, pack_).value().world);
    remember();
    for (int life = 0; life < 8 && !testing::Test::HasFailure(); ++life) {
      SCOPED_TRACE(fmt::format("life {}", life));
      disk_.die_after(below(one_in(3) ? 10 : 400));
      for (int step = 0; step < 100 && !disk_.dead(); ++step) act();
      crash();
      if (one_in(4)) crash_in_recovery();
      restart();
    }
    EXPECT_THAT(check_world(folder_.path).problems, IsEmpty());
  }

 private:
  using Moment = std::pair<uint64_t, Tick>;  // The last batch, and the tick.

  int below(size_t bound) { return static_cast<int>(random_() % bound); }
  bool one_in(size_t count) { return below(count) == 0; }
  template <typename T>
  T any_of(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }
  // Few enough places for blocks to meet, across borders of chunks and of sections.
  Position any_position() { return {below(22) - 4, below(2) + 15, below(2) - 1}; }

  void remember() {
    states_[{world_->last_batch(), world_->tick()}] = describe(*world_, receipts_);
  }

  void act() {
    switch (below(12)) {
      case 0: return change_weather();
      case 1: return begin_save();
      case 2:
      case 3: return finish_save();
      case 4:
      case 5:
      case 6: return commit();
      case 7:
      case 8: return step(*world_, below(one_in(4) ? 300 : 3));
      default: return run_batch();
    }
  }

  void change_weather() {
    disk_.fill(any_of({"save.db", "journal.db", ".db", "nothing", "nothing", "nothing"}));
    disk_.set_failure_rate(any_of({0.0, 0.0, 0.02, 0.2}));
  }

  void fetch(const std::vector<ChunkPos>& chunks) {
    for (const ChunkPos chunk : chunks) {
      if (is_in_memory(*world_, chunk)) continue;
      Result<ChunkImage> image = files_->save.read_chunk(world_->content(), chunk);
      EXPECT_TRUE(image) << image.error().message;
      deliver(*world_, chunk, std::move(image));
    }
  }

  void run_batch() {
    // Many are refused, which must change nothing.
    for (int edits = below(12); edits > 0; --edits) std::ignore = edit(*world_, any_position());
    unload_released(*world_);
    waiting_.push_back({world_->take_batch(), std::exchange(new_receipts_, {})});
    world_->clear_changes();
    EXPECT_THAT(world_->validate(), IsEmpty());
    remember();
  }

  Result<> edit(Inspected& world, Position position) {
    const std::vector chunk{chunk_of(position)};
    fetch(chunk);
    TRY(load_chunks(world, chunk));
    switch (below(24)) {
      case 0:
      case 1:
      case 2: return pin(world, chunk);
      case 3: unpin(world, chunk); return {};
      case 4: return set_scale(world, static_cast<TypeId>(below(pack_.types.size())), below(1001));
      case 5: return transfer_at(position);
      case 6:
      case 7: return set_at(position);
      case 8: return one_in(4) ? flip_keep_loaded() : answer();
      case 9:
      case 10:
      case 11: return link_from(position);
      case 12:
        return command("move", fmt::format("{} {} {}", to_string(position),
                                           to_string(position + Position{below(6), 1, 1}),
                                           to_string(any_position())));
      case 13:
      case 14: return command(any_of({"undo", "undo", "redo"}));
      case 15:
        return one_in(3) ? flip(&WorldOptions::restore_contents)
                         : command("rollback", fmt::format("* 1h {} 2", to_string(position)));
      default: return build_at(position);
    }
  }

  // As under a host, it has only the chunks that it asks for.
  Result<> command(std::string_view name, const std::string& arguments = "") {
    const Edit edit = parse_edit(fmt::format("{} {}", name, arguments)).value();
    Editor editor{"ada", Trust::backend};
    for (std::vector<ChunkPos> chunks;
         !(chunks = world_->chunks_to_read(world_->chunks_for(editor, edit))).empty();)
      fetch(chunks);
    const Outcome outcome = TRY(world_->apply(editor, edit));
    census_.count(name, outcome.blocks + outcome.links > 0);
    return {};
  }

  Result<> link_from(Position position) {
    const FarEnds far_ends = world_->links_at(position);
    const auto ends = [&](Position other) { return to_string(position) + " " + to_string(other); };
    if (!far_ends.empty() && one_in(2)) return command("unlink", ends(far_ends[0]));
    const Position other = any_position();
    for (const Position end : {position, other})
      std::ignore = command("place", to_string(end) + any_of({" pylon", " substation"}));
    return command("link", ends(other));
  }

  Result<> build_at(Position position) {
    const Position corner = one_in(3) ? any_position() : position;
    const Box box = TRY(box_between(position, corner));
    const TypeId type =
        corner == position
            ? static_cast<TypeId>(below(pack_.types.size()))
            : TRY(find_type(pack_, any_of({"air", "wire", "wire", "thin_wire", "water_pipe"})));
    BlockState state = default_state(pack_, type);
    if (one_in(2)) std::ignore = set_property(pack_, state, "stored", "33.333");
    fetch(chunks_of(box));
    TRY(fill(*world_, box, state));
    return {};
  }

  Result<> set_at(Position position) {
    const auto [name, value] = any_of<std::pair<const char*, const char*>>({
        {"enabled", "false"},
        {"enabled", "true"},
        {"east", "off"},
        {"west", "in"},
        {"facing", "up"},
        {"load", "0.3"},
        {"load", "7"},
        {"priority", "-4"},
        {"budget", "900.5"},
        {"stored", "41.007"},
        {"stored.water", "20"},
    });
    TRY(apply_as_host(*world_, SetProperty{position, name, value}));
    return {};
  }

  Result<> transfer_at(Position position) {
    using enum Transfer::Direction;
    TRY(transfer(*world_, {position, any_of({insert, extract}), below(900 * unit)}));
    return {};
  }

  Result<> flip_keep_loaded() {
    fetch(unloaded_chunks(*world_));
    return flip(&WorldOptions::keep_loaded);
  }

  Result<> flip(bool WorldOptions::* option) {
    TRY(apply_as_host(*world_, SetOption{option, !(world_->options().*option)}));
    return {};
  }

  Result<> answer() {
    const uint64_t number = world_->last_batch() + 1;
    const Receipt answer{any_of({"ada", "bob"}), number, number / 2, "done"};
    receipts_.add(answer);
    new_receipts_.push_back(answer);
    return {};
  }

  void acknowledge(uint64_t batch) {
    acknowledged_ = std::max(acknowledged_, batch);
    std::erase_if(waiting_, [&](const JournalEntry& each) { return each.batch.number <= batch; });
  }

  void commit() {
    if (!waiting_.empty() && files_->journal.append(waiting_))
      acknowledge(waiting_.back().batch.number);
  }

  // The world goes on between the taking of an image and its writing, as it does under a host.
  void begin_save() {
    remember();
    saves_.emplace_back(take_image(*world_), receipts_.all());
  }

  void finish_save() {
    if (saves_.empty()) return;
    const auto [image, receipts] = std::move(saves_.front());
    saves_.pop_front();
    const bool tidy = !one_in(4);
    if (!files_->save.write(image, receipts) || (tidy && !files_->save.database().checkpoint()))
      return;
    world_->confirm_saved(image.epoch);
    acknowledge(image.header.last_batch);
    if (tidy && files_->journal.trim(image.header.last_batch)) {
      std::ignore = files_->journal.database().checkpoint();
    }
  }

  // Of the process alone, which leaves unsynced writes for a later loss of power, or of both.
  void crash() {
    disk_.die_after(0);
    files_.reset();
    waiting_.clear();
    saves_.clear();
    if (one_in(2)) disk_.lose_power();
    disk_.heal();
  }

  void crash_in_recovery() {
    disk_.die_after(below(8));
    if (auto files = open_world_files(folder_.path, Access::write)) {
      std::ignore = recover(*files, pack_);
    }
    crash();
  }

  void restart() {
    Result<WorldFiles> files = open_world_files(folder_.path, Access::write);
    ASSERT_TRUE(files) << files.error().message;
    files_.emplace(*std::move(files));
    Result<Recovered> recovered = recover(*files_, pack_);
    ASSERT_TRUE(recovered) << recovered.error().message;
    EXPECT_THAT(recovered->warnings, IsEmpty());
    world_.emplace(*std::move(recovered->world));
    receipts_ = std::move(recovered->receipts);

    const Moment moment{world_->last_batch(), world_->tick()};
    ASSERT_GE(world_->last_batch(), acknowledged_);
    ASSERT_TRUE(states_.contains(moment)) << "batch " << moment.first << ", tick " << moment.second;
    EXPECT_EQ(describe(*world_, receipts_), states_.at(moment));
    EXPECT_TRUE(check_balances(world_->content(), audit(*world_)));
    states_.erase(states_.upper_bound(moment), states_.end());
    // A client that asks again is now told that these batches were applied.
    acknowledged_ = world_->last_batch();
  }

  const Content pack_ = default_content();
  std::mt19937_64 random_;
  test::Scratch folder_;
  test::FaultyDisk disk_;
  Census& census_;
  std::optional<WorldFiles> files_;
  std::optional<Inspected> world_;
  Receipts receipts_;
  std::vector<Receipt> new_receipts_;
  std::vector<JournalEntry> waiting_;
  std::deque<std::pair<WorldImage, std::vector<Receipt>>> saves_;
  uint64_t acknowledged_ = 0;
  std::map<Moment, std::string> states_;
};

std::optional<uint64_t> number_in(const char* variable) {
  const char* text = std::getenv(variable);  // NOLINT(concurrency-mt-unsafe): there is one thread.
  return text != nullptr ? std::optional(std::stoull(text)) : std::nullopt;
}

TEST(FaultyDisk, RecoversAStateAtOrAfterTheLastAcknowledgedBatch) {
  const std::optional<uint64_t> only = number_in("BUSBAR_SEED");
  const uint64_t end = only ? *only + 1 : number_in("BUSBAR_SEEDS").value_or(100);
  Census census;
  for (uint64_t seed = only.value_or(0); seed < end && !HasFailure(); ++seed) {
    SCOPED_TRACE(fmt::format("BUSBAR_SEED={}", seed));
    EXPECT_NO_THROW(Lives(seed, census).run());
  }
  EXPECT_THAT(census.rarer_than(only ? 0 : 1), IsEmpty());
}

}  // namespace
}  // namespace busbar::storage
