#pragma once

// A world's folder: its save and its journal, and the way back from them to the world.

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "server/simulation/simulation.hpp"
#include "server/storage/journal.hpp"
#include "server/storage/save_file.hpp"

namespace busbar::storage {

inline constexpr size_t default_max_unpacked_bytes = size_t{256} << 20;
inline constexpr std::string_view save_file_name = "save.db";
inline constexpr std::string_view journal_file_name = "journal.db";

using Progress = std::function<void(size_t done, size_t total)>;

struct WorldFiles {
  SaveFile save;
  Journal journal;
};

// With an empty world in them. An empty path keeps them in memory.
Result<WorldFiles> create_world_files(const std::filesystem::path& folder, const Content& pack);
// With that world in them. It must never have been saved.
Result<WorldFiles> create_world_files(const std::filesystem::path& folder, Simulation& world);

// Neither file is touched unless both can be read. `access` is `read` or `write`.
Result<WorldFiles> open_world_files(const std::filesystem::path& folder, Access access,
                                    size_t max_unpacked_bytes = default_max_unpacked_bytes);

struct Recovered {
  std::optional<Simulation> world;
  Receipts receipts;
  size_t batches_replayed = 0;
  std::vector<std::string> warnings;  // Damage, and whatever else an operator should know.
};

// The last save with the journal replayed, under the pack that they were written with. It writes
// nothing.
Result<Recovered> recover(WorldFiles& files);

// The same under `pack`. If that differs it is saved, since the journal goes by the save's pack.
Result<Recovered> recover(
    WorldFiles& files, const Content& pack, const Progress& progress = [](size_t, size_t) {});

// Reads those of the chunks that are `on_disk`. Each that is damaged gets a warning.
Result<> fetch(SaveFile& save, Recovered& recovered, std::span<const ChunkPos> chunks);

// Whether it was written under this pack and these rules.
bool is_up_to_date(const SavedHeader& saved, const Content& pack);

// Takes a recovered world on through the batches that follow its last.
Result<> replay_batches(SaveFile& save, std::span<const JournalEntry> entries,
                        Recovered& recovered);

// Saves the world and trims the journal, on this thread.
Result<> save_now(WorldFiles& files, Simulation& world, const Receipts& receipts = {});

}  // namespace busbar::storage
