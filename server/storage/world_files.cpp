#include "server/storage/world_files.hpp"

#include <fmt/core.h>

#include <future>
#include <thread>

namespace busbar::storage {
namespace {

namespace fs = std::filesystem;

// Damage stays with its chunk. Any other error may pass, so it must not look like damage.
Result<> deliver(Recovered& recovered, ChunkPos chunk, Result<ChunkImage> image) {
  if (!image && image.error().code != ErrorCode::malformed) return std::unexpected(image.error());
  if (!image) recovered.warnings.push_back(damage_report(chunk, image.error().message));
  recovered.world->deliver(chunk, std::move(image));
  return {};
}

// A second thread reads and decodes the chunks while this one links them up.
Result<> restore(SaveFile& save, const WorldHeader& header, const SavedHistory& history,
                 Recovered& recovered, const Progress& progress) {
  Simulation& world = *recovered.world;
  std::vector<std::packaged_task<Result<ChunkImage>()>> reads;
  absl::flat_hash_map<ChunkPos, std::future<Result<ChunkImage>>> images;
  for (const ChunkPos chunk : distinct(header.loaded)) {
    if (!world.chunk(chunk).on_disk) continue;
    reads.emplace_back([&, chunk] { return save.read_chunk(*header.content, chunk); });
    images[chunk] = reads.back().get_future();
  }
  const std::jthread reader([&](const std::stop_token& stop) {
    for (auto read = reads.begin(); read != reads.end() && !stop.stop_requested(); ++read)
      (*read)();
  });
  size_t done = 0;
  return world.restore(header, history, [&](ChunkPos chunk) {
    progress(done++, header.loaded.size());
    const auto image = images.find(chunk);
    return image != images.end() ? deliver(recovered, chunk, image->second.get()) : Result<>();
  });
}

Result<> load_save(SaveFile& save, const WorldHeader& header, Recovered& recovered,
                   const Progress& progress) {
  UnloadedChunks chunks = TRY(save.read_summaries(*header.content));
  for (const auto& [chunk, unloaded] : chunks) {
    if (!unloaded.image) continue;
    recovered.warnings.push_back(fmt::format(
        "the summary of chunk {} is damaged; the next save rebuilds it", to_string(chunk)));
  }
  recovered.world.emplace(header.content, std::move(chunks));
  std::string damage;
  const SavedHistory history = TRY(save.read_history(*header.content, damage));
  TRY(restore(save, header, history, recovered, progress));
  if (!damage.empty()) {
    recovered.warnings.push_back(fmt::format(
        "older edits are lost to history and undo, since the logbook is damaged: {}", damage));
  }
  return {};
}

Result<Recovered> recover_as_saved(WorldFiles& files, const SavedHeader& saved,
                                   std::span<const JournalEntry> entries,
                                   const Progress& progress) {
  Recovered recovered;
  for (const Receipt& receipt : saved.receipts) recovered.receipts.add(receipt);
  if (!entries.empty() && saved.rules_version > rules_version) {
    recovered.warnings.push_back(fmt::format(
        "the journal was written under version {} of the rules and is replayed under {}: every "
        "edit is there, but levels may differ",
        saved.rules_version, rules_version));
  }
  TRY(load_save(files.save, saved.header, recovered, progress));
  recovered.world->follow_rules(saved.rules_version);
  TRY(replay_batches(files.save, entries, recovered));
  recovered.world->follow_rules(rules_version);
  return recovered;
}

// What no longer fits is spilled when its chunk is next loaded, which may be much later.
void warn_of_spills(const Content& before, const Content& after,
                    std::vector<std::string>& warnings) {
  for (const BlockType& old : before.types) {
    const std::optional<TypeId> id = type_named(after, old.name);
    if (!id) continue;
    const BlockType& type = after.types[*id];
    for (const PortType& port : old.ports) {
      const std::string& name = before.resources[port.resource].name;
      const Result<ResourceId> resource = find_resource(after, name);
      const auto index = resource ? find_port(type, port.use, *resource) : std::nullopt;
      const Amount capacity = index ? type.ports[*index].capacity : 0;
      if (capacity >= port.capacity) continue;
      warnings.push_back(fmt::format("{} now holds {} of {}, not {}; what does not fit is spilled",
                                     old.name, format_amount(capacity), name,
                                     format_amount(port.capacity)));
    }
  }
}

// Whether the pack has a new name for a type that the world has used.
bool renames_types(const WorldHeader& saved, const Content& pack) {
  for (size_t id = 0; id < saved.ever_placed.size(); ++id) {
    const std::string& name = saved.content->types[id].name;
    const std::optional<TypeId> type =
        saved.ever_placed[id] ? type_named(pack, name) : std::nullopt;
    if (type && pack.types[*type].name != name) return true;
  }
  return false;
}

Result<> migrate(WorldFiles& files) {
  TRY(files.save.database().migrate());
  TRY(files.save.database().set_automatic_checkpoints(false));
  return files.journal.database().migrate();
}

}  // namespace

Result<WorldFiles> create_world_files(const fs::path& folder, const Content& pack) {
  Simulation empty(std::make_shared<const Content>(pack));
  return create_world_files(folder, empty);
}

Result<WorldFiles> create_world_files(const fs::path& folder, Simulation& world) {
  const auto path = [&](std::string_view name) {
    return folder.empty() ? std::string(in_memory) : (folder / name).string();
  };
  SaveFile save =
      TRY(SaveFile::open(path(save_file_name), Access::create, default_max_unpacked_bytes));
  Journal journal =
      TRY(Journal::open(path(journal_file_name), Access::create, default_max_unpacked_bytes));
  WorldFiles files{std::move(save), std::move(journal)};
  TRY(migrate(files));
  TRY(save_now(files, world));
  return files;
}

Result<WorldFiles> open_world_files(const fs::path& folder, Access access,
                                    size_t max_unpacked_bytes) {
  // A backup has no journal, and a crash can leave one that was only just begun.
  std::error_code absent;
  const bool has_journal = fs::file_size(folder / journal_file_name, absent) > 0 && !absent;
  // The journal comes first: a running server trims it only after a save, which then shows here.
  Journal journal = TRY(Journal::open(
      has_journal ? (folder / journal_file_name).string() : std::string(in_memory),
      has_journal && access == Access::read ? Access::read : Access::create, max_unpacked_bytes));
  WorldFiles files{TRY(SaveFile::open(folder / save_file_name, access, max_unpacked_bytes)),
                   std::move(journal)};
  if (access == Access::read) {
    if (!has_journal) TRY(files.journal.database().migrate());
    return files;
  }
  if (!has_journal) {
    files.journal =
        TRY(Journal::open(folder / journal_file_name, Access::create, max_unpacked_bytes));
  }
  TRY(migrate(files));
  return files;
}

Result<Recovered> recover(WorldFiles& files) {
  const SavedHeader saved = TRY(files.save.read_header());
  return recover_as_saved(
      files, saved, TRY(files.journal.read_after(*saved.header.content, saved.header.last_batch)),
      [](size_t, size_t) {});
}

Result<> fetch(SaveFile& save, Recovered& recovered, std::span<const ChunkPos> chunks) {
  const Simulation& world = *recovered.world;
  for (const ChunkPos chunk : chunks) {
    if (world.chunk(chunk).on_disk)
      TRY(deliver(recovered, chunk, save.read_chunk(world.content(), chunk)));
  }
  return {};
}

bool is_up_to_date(const SavedHeader& saved, const Content& pack) {
  return *with_content(saved.header, pack).content == *saved.header.content &&
         saved.rules_version == rules_version;
}

Result<Recovered> recover(WorldFiles& files, const Content& pack, const Progress& progress) {
  SavedHeader saved = TRY(files.save.read_header());
  const auto batches =
      TRY(files.journal.read_after(*saved.header.content, saved.header.last_batch));
  if (is_up_to_date(saved, pack)) return recover_as_saved(files, saved, batches, progress);

  // Under the old pack first, which the journal needs, and the division of whole pools too.
  Recovered recovered = TRY(recover_as_saved(files, saved, batches, progress));
  TRY(save_now(files, *recovered.world, recovered.receipts));
  saved = TRY(files.save.read_header());
  if (is_up_to_date(saved, pack)) return recovered;
  warn_of_spills(*saved.header.content, pack, recovered.warnings);
  const WorldHeader header = with_content(saved.header, pack);
  if (renames_types(saved.header, pack))
    TRY(files.save.rename_types(*saved.header.content, header, recovered.receipts.all()));
  TRY(load_save(files.save, header, recovered, progress));
  TRY(save_now(files, *recovered.world, recovered.receipts));
  return recovered;
}

Result<> replay_batches(SaveFile& save, std::span<const JournalEntry> entries,
                        Recovered& recovered) {
  for (const auto& [batch, receipts] : entries) {
    for (const Effect& effect : batch.effects) {
      const auto* changed = std::get_if<ChunksChanged>(&effect);
      if (changed != nullptr && changed->how == ChunksChanged::How::loaded) {
        TRY(fetch(save, recovered, changed->chunks));
      }
    }
    for (const Receipt& receipt : receipts) recovered.receipts.add(receipt);
    for (const Error& error : recovered.world->replay(batch)) {
      recovered.warnings.push_back(
          fmt::format("an effect of batch {} is lost: {}", batch.number, error.message));
    }
  }
  recovered.batches_replayed += entries.size();
  return {};
}

Result<> save_now(WorldFiles& files, Simulation& world, const Receipts& receipts) {
  world.begin_save(Pools::divided);
  const WorldImage image = complete_image(world.end_save());
  TRY(files.save.write(image, receipts.all()));
  world.confirm_saved(image.epoch);
  return files.journal.trim(image.header.last_batch);
}

}  // namespace busbar::storage
