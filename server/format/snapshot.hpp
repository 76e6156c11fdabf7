#pragma once

// A world, or one chunk, as bytes that a game keeps in its own save. They are the same on every
// platform, and are not compressed. docs/save-format.md has the layout.
//
// Reading trusts nothing, and fails with one of these codes:
// - `malformed` if the bytes are cut short or damaged, and the message says which;
// - `invalid` if they are no snapshot, or one of the other kind;
// - `unsupported` if a newer version of Busbar wrote them;
// - `too_large` if the reader's content has no room for the types or resources that they add.

#include <memory>
#include <string>
#include <string_view>

#include "common/error.hpp"
#include "server/simulation/simulation.hpp"

namespace busbar::format {

// All that a save holds. Of a chunk that is `on_disk` it has only the summary, and that chunk is
// `on_disk` in the world that is read back. It changes neither the hash nor what the world does
// next, but it must not come between `begin_save` and `end_save`.
std::string write_world(Simulation& world);

// If `content` has no type but air, the world has the content that it was written with. Otherwise
// it has the definitions and ids of `content`, and after them what `with_content` keeps.
Result<Simulation> read_world(std::string_view snapshot, const Content& content);

// It names its types and resources, so a world with other ids can read it.
std::string write_chunk(const Content& content, const ChunkImage& chunk);

struct ReadChunk {
  ChunkImage image;
  // Null if the reader knows every name in the chunk. Otherwise it is the reader's content with the
  // unknown resources and types at the end, the types inert and `missing`. The image then uses its
  // ids, so `Simulation::extend_content` must have it before the world gets the image.
  std::shared_ptr<const Content> extended_content;
};

// The image has the position that the chunk was written at.
Result<ReadChunk> read_chunk(std::string_view snapshot, const Content& content);

}  // namespace busbar::format
