#pragma once

// The front of the simulation library. Code outside this folder includes only the headers beside
// this one, and the build checks that.

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "server/simulation/edit.hpp"
#include "server/simulation/editor.hpp"
#include "server/simulation/event.hpp"
#include "server/simulation/network.hpp"
#include "server/simulation/status.hpp"
#include "server/simulation/world_image.hpp"

namespace busbar {

struct World;

// One world: its blocks, networks, machines and ledger. It has no socket, file, thread or clock, so
// the same calls always give the same world. One thread at a time may use it.
//
// A tick goes: `begin_batch`, `apply` each edit, `unload_unused`, `take_batch`, `advance`, and then
// take the events and the changes.
class Simulation {
 public:
  // It starts empty, or with the chunks of a save, for `restore`.
  explicit Simulation(std::shared_ptr<const Content> content, UnloadedChunks saved = {});
  Simulation(Simulation&& other) noexcept;
  Simulation& operator=(Simulation&& other) noexcept;
  ~Simulation();

  // The content must be the one that it has, with more types and resources at the end. Only types
  // that have never been placed may differ.
  void extend_content(std::shared_ptr<const Content> content);
  // For a caller that has no journal and no viewers. Batches are then empty, and the changes last
  // only until the next tick, but for `changed_flows`.
  void stop_recording();

  // Editing. An edit happens wholly, or fails and changes nothing.

  // The edit history shows this time for the edits that follow.
  void begin_batch(int64_t unix_seconds);
  Result<Outcome> apply(Editor& editor, const Edit& edit);
  // A game's edits. They change only what differs, leave no history, and pin the chunks that they
  // write to. A block that keeps its type and its box keeps its contents, settings and links too.
  Result<> place_blocks(std::span<const std::pair<Position, Block>> corners);
  // This builds no large machine. Its type keeps one that is there, and elsewhere counts as air.
  Result<> set_section(Position origin, const Section& wanted);
  [[nodiscard]] Preview preview(Editor& editor, const Build& build) const;
  // The chunks that it looks at. They must not be `on_disk` when it is applied.
  [[nodiscard]] std::vector<ChunkPos> chunks_for(const Editor& editor, const Edit& edit) const;
  // The same for that many undos and redos in a row, but for the blocks in the editor's reach.
  [[nodiscard]] std::vector<ChunkPos> chunks_for_reverts(const Editor& editor, size_t count) const;
  // A profile counts the solves that the edits since the last call set off as that player's.
  void attribute_to(const std::string& player);
  // Numbers the effects since the last batch, and hands them over.
  Batch take_batch();
  // Ticks up to the batch and applies its effects again. It gives the errors of those that no
  // longer apply, as in a damaged chunk.
  std::vector<Error> replay(const Batch& batch);
  // A journal is replayed under the version of the rules that it was written under.
  void follow_rules(uint32_t version);

  // Ticking.

  // Ends one tick, and then those after it, up to `last`, in which nothing is due. It tells whether
  // a trigger fired, and then goes no further.
  bool advance(Tick last, Profile* profile = nullptr);
  // The caller applies each at the start of the next tick, and then a `CommandRan`.
  [[nodiscard]] const std::deque<FiredCommand>& fired_commands() const;
  [[nodiscard]] const std::set<std::string>& paused_owners() const;
  // Whether that player has any that were added in the role of a builder.
  [[nodiscard]] bool has_builders_triggers(const std::string& owner) const;
  // Whether, without an edit, ticks would change nothing but their number.
  [[nodiscard]] bool is_at_rest() const;

  // Asking.

  [[nodiscard]] Tick tick() const;
  [[nodiscard]] uint64_t last_batch() const;
  [[nodiscard]] const Content& content() const;
  [[nodiscard]] const WorldOptions& options() const;
  [[nodiscard]] Counts counts() const;
  // A name may end in a resource: "stored.water".
  [[nodiscard]] Result<Value> property(Position position, std::string_view name) const;
  [[nodiscard]] Result<Properties> properties(Position position) const;
  // Why a machine will not be at 100% in the coming tick. It changes no amount.
  Result<Explanation> why(Position position);
  // It also answers for a chunk that is not loaded, unless that is `on_disk`.
  [[nodiscard]] Result<Block> block(Position position) const;
  [[nodiscard]] bool was_ever_placed(TypeId type) const;
  // What cost the most in the last tick, in the area or anywhere. It solves nothing.
  [[nodiscard]] Hindrances bottlenecks(std::optional<Box> area, size_t count) const;
  // Null if it is empty or not loaded.
  [[nodiscard]] const Section* section(Position position) const;
  // The lowest block of each machine in a loaded chunk, or of its part there.
  [[nodiscard]] std::vector<Position> machines_in(ChunkPos chunk) const;
  // A loaded block of a machine must be there.
  [[nodiscard]] MachineStatus machine(Position position) const;
  // The far ends of a loaded block's long links.
  [[nodiscard]] FarEnds links_at(Position position) const;
  // All long links of a loaded chunk's blocks, in order, each with that block as `a`.
  [[nodiscard]] LongLinks links_in(ChunkPos chunk) const;
  // Fails unless a loaded conduit is there.
  [[nodiscard]] Result<NetworkId> network_at(Position position) const;
  [[nodiscard]] std::vector<NetworkId> networks() const;
  // The serial of an id that is free is 0.
  [[nodiscard]] NetworkSerial serial_of(NetworkId id) const;
  [[nodiscard]] NetworkStatus network(NetworkId id) const;
  // Oldest first, and none from before `restore`. `step` is one of `history_steps`.
  [[nodiscard]] std::vector<Sample> samples(NetworkId id, Tick step) const;
  // Ordered by their lowest blocks.
  [[nodiscard]] std::vector<Piece> pieces(Position section) const;
  [[nodiscard]] Label label(uint32_t index, Anchor anchor) const;
  // Newest first. They last until the next edit.
  [[nodiscard]] std::vector<BlockChange> changes_at(Position position) const;
  [[nodiscard]] const Blueprints& blueprints() const;
  // The editor's own, or else the console's. The console reaches a player's as "PLAYER/NAME".
  [[nodiscard]] Result<std::shared_ptr<const Blueprint>> blueprint(const Editor& editor,
                                                                   std::string_view name) const;
  // By name. Each that it gives is evaluated, so ask for no more than you need.
  [[nodiscard]] std::vector<TriggerStatus> triggers(
      const std::optional<std::string>& owner = {},
      const std::optional<std::string>& name = {}) const;
  // By resource.
  [[nodiscard]] std::vector<Balance> audit() const;
  // A digest of all that decides the next tick.
  [[nodiscard]] uint64_t hash() const;

  // Changes and events.

  [[nodiscard]] const Changes& changes() const;
  // As `machines_in` gives them, but only those that changed. One may be listed twice.
  [[nodiscard]] std::vector<Position> changed_machines(
      const std::function<bool(ChunkPos)>& in_chunk) const;
  // Appends those of the machines whose flows may have changed, in no order.
  void changed_flows(std::vector<MachineFlow>& flows) const;
  // The same for all loaded machines.
  void all_flows(std::vector<MachineFlow>& flows) const;
  void clear_changes();
  // While nobody wants events, none is made.
  void want_events(bool wanted);
  // Puts an event of the caller's in order with the world's own.
  void raise(Event event);
  Events take_events();

  // Chunks.

  [[nodiscard]] ChunkStatus chunk(ChunkPos position) const;
  [[nodiscard]] std::vector<ChunkPos> loaded_chunks() const;
  // Those that hold something, or did at the last save.
  [[nodiscard]] std::vector<ChunkPos> unloaded_chunks() const;
  // Of these and of those that their large machines may reach into, the ones that are `on_disk`.
  [[nodiscard]] std::vector<ChunkPos> chunks_to_read(std::vector<ChunkPos> chunks) const;
  void deliver(ChunkPos chunk, Result<ChunkImage> image);
  // For a game that saves by chunk. The image is null while the chunk is `on_disk`. That of a
  // loaded chunk has its part of each pool, as if it alone were to unload.
  [[nodiscard]] std::shared_ptr<const ChunkImage> chunk_image(ChunkPos chunk) const;
  // Of an unloaded chunk that holds something.
  [[nodiscard]] const ChunkSummary& chunk_summary(ChunkPos chunk) const;
  // An unloaded chunk is `on_disk` from now on, unless it is empty.
  void drop_chunk_image(ChunkPos chunk);
  // Leaves the chunk unloaded, with that image. If that differs from what was there, the ledger
  // counts the old contents as extracted and the new ones as inserted. No journal can repeat it.
  void replace_chunk(ChunkImage image);
  // Unloads those of `released`, and of the chunks that this batch has loaded or unpinned, that no
  // pin holds, nor `keep_loaded`, nor the caller.
  void unload_unused(std::span<const ChunkPos> released = {},
                     const std::function<bool(ChunkPos)>& is_held = {});

  // Saving and loading. A save is of the moment at which it begins, while the world runs on.

  void begin_save(Pools pools);
  // Takes up to that many more machines, and their share of chunks. It tells whether it has all.
  bool continue_save(size_t machines);
  Capture end_save();
  // The image of that epoch is on disk, so unloaded chunks need not stay in memory.
  void confirm_saved(Epoch epoch);
  // Brings a new world to a saved moment. It asks for the chunks that were loaded one at a time and
  // in order, so that the caller can read ahead.
  Result<> restore(const WorldHeader& header, const SavedHistory& history, const Fetch& fetch);
  // Forgets the oldest edits: those before that time, and those past that many placements.
  void trim_history(int64_t before_unix_seconds, size_t max_placements);

  // For tests, which alone may include state/world.hpp.
  [[nodiscard]] World& state() const { return *world_; }

 private:
  std::unique_ptr<World> world_;
};

}  // namespace busbar
