#include "server/format/snapshot.hpp"

#include <fmt/core.h>

#include <bit>

#include "server/format/chunk.hpp"
#include "server/format/content.hpp"
#include "server/format/envelope.hpp"
#include "server/format/header.hpp"
#include "server/format/history.hpp"
#include "server/format/values.hpp"

namespace busbar::format {
namespace {

// A new world's epoch. What is marked with it counts as changed, so a server's next save writes it.
constexpr Epoch unsaved = 1;

uint64_t count_blocks(const Section& section) {
  uint64_t blocks = 0;
  section.for_each_group(
      {}, [&](Selection group, Block /*block*/) { blocks += std::popcount(group.blocks); });
  return blocks;
}

uint64_t count_blocks(const ChunkImage& chunk) {
  uint64_t blocks = 0;
  for (const SectionSlot& slot : chunk.sections) blocks += count_blocks(*slot.blocks);
  return blocks;
}

Result<> check_room(const Content& content) {
  // Air is not counted.
  if (content.types.size() <= max_types + 1 && content.resources.size() <= max_resources) return {};
  return fail(ErrorCode::too_large,
              fmt::format("with the snapshot there would be more than {} block types or {} "
                          "resources",
                          max_types, max_resources));
}

// Whatever is wrong behind a good checksum is damage too.
template <typename T>
Result<T> as_damage(Result<T> result) {
  if (result || result.error().code == ErrorCode::too_large) return result;
  return damaged_snapshot(result.error().message);
}

void write_whole_chunk(Writer& out, const Content& content, const ChunkImage& chunk) {
  out.message(field::chunk_snapshot::amounts, write_amounts, content, chunk);
  for (const SectionSlot& slot : chunk.sections)
    out.message(field::chunk_snapshot::sections, write_section, content, chunk.position, slot);
}

Result<ChunkImage> read_whole_chunk(Reader in, const Content& content, uint64_t& blocks_left) {
  const Reader amounts = in.message(field::chunk_snapshot::amounts);
  const ChunkPos chunk = TRY(read_chunk_position(amounts.message(field::amounts::position)));
  const std::vector<Position> origins = TRY(read_section_origins(amounts, chunk));
  const std::vector<Reader> sections = in.messages(field::chunk_snapshot::sections);
  if (sections.size() != origins.size()) return malformed("a chunk lacks sections");

  std::vector<SectionSlot> slots;
  for (size_t i = 0; i < origins.size(); ++i) {
    slots.push_back(TRY(read_section(sections[i], content, origins[i])));
    const uint64_t blocks = count_blocks(*slots.back().blocks);
    if (blocks > blocks_left) return malformed("it is too short for its blocks");
    blocks_left -= blocks;
  }
  return read_amounts(amounts, content, chunk, std::move(slots));
}

// The content with the names in the chunk that it lacks. Null if it has them all.
Result<std::shared_ptr<const Content>> with_names_of(Reader chunk, const Content& content) {
  std::shared_ptr<Content> extended;
  const auto known = [&]() -> const Content& { return extended ? *extended : content; };
  const auto extend = [&](const std::string& name) -> Result<Content*> {
    if (!is_content_name(name)) return malformed("it has an impossible name");
    if (!extended) extended = std::make_shared<Content>(content);
    return extended.get();
  };
  for (const Reader section : chunk.messages(field::chunk_snapshot::sections)) {
    for (const std::string& name : section.texts(field::section::types)) {
      if (type_named(known(), name)) continue;
      TRY(extend(name))->types.push_back({.name = name, .missing = true});
      TRY(check_room(*extended));
    }
  }
  const Reader amounts = chunk.message(field::chunk_snapshot::amounts);
  for (const std::string& name : amounts.texts(field::amounts::resources)) {
    if (std::ranges::count(known().resources, name, &Resource::name) > 0) continue;
    TRY(extend(name))->resources.push_back({.name = name});
    TRY(check_room(*extended));
  }
  return extended;
}

Result<ReadChunk> read_chunk_message(Reader in, const Content& content, uint64_t max_blocks) {
  std::shared_ptr<const Content> extended = TRY(with_names_of(in, content));
  ChunkImage image = TRY(read_whole_chunk(in, extended ? *extended : content, max_blocks));
  return ReadChunk{std::move(image), std::move(extended)};
}

// A chunk that came from a snapshot has types that this world may never have placed.
void mark_types(const ChunkImage& chunk, std::vector<bool>& ever_placed) {
  for (const SectionSlot& slot : chunk.sections) {
    slot.blocks->for_each_group(
        {}, [&](Selection /*group*/, Block block) { ever_placed[block.type] = true; });
  }
}

// With all chunks that are in memory, by position.
WorldImage whole_image(Simulation& world) {
  world.begin_save(Pools::divided);
  WorldImage image = complete_image(world.end_save());
  std::erase_if(image.chunks,
                [&](const auto& chunk) { return !world.chunk(chunk->position).loaded; });
  for (const ChunkPos position : world.unloaded_chunks()) {
    if (auto chunk = world.chunk_image(position)) image.chunks.push_back(std::move(chunk));
  }
  std::ranges::sort(image.chunks, {}, [](const auto& chunk) { return chunk->position; });
  for (const auto& chunk : image.chunks) mark_types(*chunk, image.header.ever_placed);
  return image;
}

void write_world_message(Writer& out, const Simulation& world, const WorldImage& image) {
  const Content& content = world.content();
  out.message(field::world_snapshot::header, write_header, image.header);
  for (const auto& chunk : image.chunks)
    out.message(field::world_snapshot::chunks, write_whole_chunk, content, *chunk);
  for (const ChunkPos chunk : world.unloaded_chunks()) {
    if (world.chunk_image(chunk)) continue;
    out.message(field::world_snapshot::evicted, write_summary, content, chunk,
                world.chunk_summary(chunk));
  }
  for (const auto& page : image.history)
    out.message(field::world_snapshot::history, write_history_page, content, *page);
}

Result<UnloadedChunks> read_all_chunks(Reader in, const Content& content, uint64_t max_blocks) {
  UnloadedChunks chunks;
  const auto add = [&](ChunkPos position, UnloadedChunk chunk) -> Result<> {
    if (chunks.emplace(position, std::move(chunk)).second) return {};
    return malformed("it has a chunk twice");
  };
  for (const Reader chunk : in.messages(field::world_snapshot::chunks)) {
    const auto image =
        std::make_shared<ChunkImage>(TRY(read_whole_chunk(chunk, content, max_blocks)));
    for (SectionSlot& slot : image->sections) slot.written_in = unsaved;
    TRY(add(image->position, {summarize(content, *image), image, unsaved}));
  }
  for (const Reader summary : in.messages(field::world_snapshot::evicted)) {
    const ChunkPos position = TRY(read_chunk_position(summary.message(field::summary::position)));
    ChunkSummary read = TRY(read_summary(summary, content, position));
    TRY(add(position, {std::move(read)}));
  }
  return chunks;
}

Result<SavedHistory> read_history(Reader in, const Content& content) {
  SavedHistory history;
  for (const Reader message : in.messages(field::world_snapshot::history)) {
    HistoryPage page = TRY(read_history_page(message, content));
    if (page.front().number <= history.last_number) return malformed("its history is out of order");
    history.last_number = page.back().number;
    history.pages.push_back(std::make_shared<const HistoryPage>(std::move(page)));
  }
  return history;
}

Result<Simulation> read_world_message(Reader in, const Content& content, uint64_t max_blocks) {
  WorldHeader header = TRY(read_header(in.message(field::world_snapshot::header)));
  TRY(check_room(*header.content));
  if (content.types.size() > 1) header = with_content(header, content);
  TRY(check_room(*header.content));

  const SavedHistory history = TRY(read_history(in, *header.content));
  Simulation world(header.content, TRY(read_all_chunks(in, *header.content, max_blocks)));
  TRY(world.restore(header, history, [](ChunkPos /*in_memory*/) { return Result<>(); }));
  return world;
}

}  // namespace

std::string write_world(Simulation& world) {
  const WorldImage image = whole_image(world);
  uint64_t blocks = 0;
  for (const auto& chunk : image.chunks) blocks += count_blocks(*chunk);
  return seal_snapshot(SnapshotKind::world, serialize(write_world_message, world, image), blocks);
}

Result<Simulation> read_world(std::string_view snapshot, const Content& content) {
  const std::string_view message = TRY(unseal_snapshot(SnapshotKind::world, snapshot));
  return as_damage(parse(message, read_world_message, content, max_blocks_in(snapshot.size())));
}

std::string write_chunk(const Content& content, const ChunkImage& chunk) {
  return seal_snapshot(SnapshotKind::chunk, serialize(write_whole_chunk, content, chunk),
                       count_blocks(chunk));
}

Result<ReadChunk> read_chunk(std::string_view snapshot, const Content& content) {
  const std::string_view message = TRY(unseal_snapshot(SnapshotKind::chunk, snapshot));
  return as_damage(parse(message, read_chunk_message, content, max_blocks_in(snapshot.size())));
}

}  // namespace busbar::format
