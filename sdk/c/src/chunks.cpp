// Loading and evicting chunks, and snapshots.

#include "sdk/c/src/world.hpp"
#include "server/format/snapshot.hpp"

namespace busbar::library {
namespace {

Result<std::vector<ChunkPos>> chunks_from(const busbar_chunk* chunks, size_t count) {
  std::vector<ChunkPos> read;
  for (const auto [x, z] : TRY(array_of("chunks", chunks, count)))
    read.push_back(TRY(chunk_from(x, z)));
  return distinct(std::move(read));
}

Result<std::string_view> snapshot_from(const uint8_t* bytes, size_t size) {
  TRY(array_of("bytes", bytes, size));
  return std::string_view(reinterpret_cast<const char*>(bytes), size);
}

void give(const std::string& snapshot, const uint8_t** bytes, size_t* size) {
  *bytes = reinterpret_cast<const uint8_t*>(snapshot.data());
  *size = snapshot.size();
}

// What the game calls loaded is pinned, since all else unloads at the end of a call.
Result<> load(busbar_world& world, std::vector<ChunkPos> chunks) {
  TRY(apply_as_game(world, ChangeChunks{ChangeChunks::Action::pin, std::move(chunks)}));
  return {};
}

}  // namespace
}  // namespace busbar::library

using namespace busbar;
using namespace busbar::library;

busbar_result busbar_load_chunks(busbar_world* world, const busbar_chunk* chunks, size_t count) {
  return guarded(world,
                 [&]() -> Result<> { return load(*world, TRY(chunks_from(chunks, count))); });
}

busbar_result busbar_unload_chunks(busbar_world* world, const busbar_chunk* chunks, size_t count) {
  return guarded(world, [&]() -> Result<> {
    const std::vector<ChunkPos> released = TRY(chunks_from(chunks, count));
    TRY(apply_as_game(*world, ChangeChunks{ChangeChunks::Action::unpin, released}));
    // A server's snapshot can have chunks that are loaded with no pin.
    world->simulation.unload_unused(released);
    return {};
  });
}

busbar_result busbar_save_chunk(busbar_world* world, int32_t chunk_x, int32_t chunk_z,
                                const uint8_t** bytes, size_t* size) {
  return guarded(world, [&]() -> Result<> {
    TRY(check_not_null({{"bytes", bytes}, {"size", size}}));
    const ChunkPos chunk = TRY(chunk_from(chunk_x, chunk_z));
    const std::shared_ptr<const ChunkImage> image = world->simulation.chunk_image(chunk);
    if (!image)
      return fail(ErrorCode::not_loaded, fmt::format("chunk {} is evicted", to_string(chunk)));
    world->outputs.chunk_snapshot = format::write_chunk(*world->content, *image);
    give(world->outputs.chunk_snapshot, bytes, size);
    return {};
  });
}

busbar_result busbar_evict_chunk(busbar_world* world, int32_t chunk_x, int32_t chunk_z) {
  return guarded(world, [&]() -> Result<> {
    const ChunkPos chunk = TRY(chunk_from(chunk_x, chunk_z));
    if (world->simulation.chunk(chunk).loaded)
      return invalid(fmt::format("chunk {} is loaded; unload it first", to_string(chunk)));
    world->simulation.drop_chunk_image(chunk);
    return {};
  });
}

busbar_result busbar_restore_chunk(busbar_world* world, int32_t chunk_x, int32_t chunk_z,
                                   const uint8_t* bytes, size_t size) {
  return guarded(world, [&]() -> Result<> {
    const ChunkPos chunk = TRY(chunk_from(chunk_x, chunk_z));
    format::ReadChunk read =
        TRY(format::read_chunk(TRY(snapshot_from(bytes, size)), *world->content));
    if (read.image.position != chunk) {
      return invalid(fmt::format("the snapshot is of chunk {}, not of chunk {}",
                                 to_string(read.image.position), to_string(chunk)));
    }
    if (read.extended_content) extend_content(*world, *read.extended_content);
    world->simulation.replace_chunk(std::move(read.image));
    return load(*world, {chunk});
  });
}

busbar_result busbar_save_world(busbar_world* world, const uint8_t** bytes, size_t* size) {
  return guarded(world, [&]() -> Result<> {
    TRY(check_not_null({{"bytes", bytes}, {"size", size}}));
    world->outputs.world_snapshot = format::write_world(world->simulation);
    give(world->outputs.world_snapshot, bytes, size);
    return {};
  });
}

busbar_result busbar_restore_world(busbar_world* world, const uint8_t* bytes, size_t size) {
  return guarded(world, [&]() -> Result<> {
    return restore(*world, TRY(snapshot_from(bytes, size)), *world->content);
  });
}
