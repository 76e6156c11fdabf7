#pragma once

// What a game may do with a message that has been given a good checksum. None of it may crash.

#include "server/format/envelope.hpp"
#include "server/format/snapshot.hpp"
#include "tests/format/sample.hpp"

namespace busbar::format {

// It gives what is wrong with the world afterwards. Books that never balanced do no harm, and nor
// does a long link that lacks a conduit at one end, which is idle.
inline std::vector<std::string> put_to_work(Inspected& world) {
  const auto attempt = [&](const Edit& what) {
    Editor ada{"ada", Trust::builder, {}, {.limit = 200}};
    std::ignore = world.apply(ada, what);
  };
  world.advance(world.tick() + 2);
  for (const ChunkPos chunk : world.unloaded_chunks()) std::ignore = pin(world, {&chunk, 1});
  for (const char* line : {"undo", "undo", "redo", "paste pylon 0 3 0 rotate 90",
                           "move 0 0 0 5 1 1 0 6 0", "fill 14 0 0 16 0 1 air"}) {
    attempt(parse_edit(line).value());
    world.advance(world.tick() + 1);
  }
  std::ignore = world.why({2, 0, 1});
  std::ignore = world.triggers();

  std::vector<std::string> faults = world.validate();
  std::erase_if(faults, [](const std::string& fault) {
    return fault.contains("ledger") || fault.contains("a long link");
  });
  const Result<Simulation> again = read_world(write_world(world), Content());
  if (!again) faults.push_back("its own snapshot is refused: " + again.error().message);
  return faults;
}

// An error means that the snapshot was refused. A chunk is put into the sample world.
inline Result<std::vector<std::string>> read_and_work(SnapshotKind kind, const std::string& message,
                                                      const Content& content = {}) {
  const std::string snapshot = seal_snapshot(kind, message);
  if (kind == SnapshotKind::world) {
    Inspected world(TRY(read_world(snapshot, content)));
    return put_to_work(world);
  }
  static const std::string sample = [] {
    Inspected world = sample_world();
    return write_world(world);
  }();
  Inspected world(read_world(sample, content).value());
  ReadChunk read = TRY(read_chunk(snapshot, world.content()));
  if (read.extended_content) world.extend_content(read.extended_content);
  world.replace_chunk(std::move(read.image));
  return put_to_work(world);
}

// That of the sample world, or of its chunk 0 0.
inline std::string sample_message(SnapshotKind kind) {
  Inspected world = sample_world();
  const std::string snapshot = kind == SnapshotKind::world
                                   ? write_world(world)
                                   : write_chunk(world.content(), *world.chunk_image({0, 0}));
  return std::string(unseal_snapshot(kind, snapshot).value());
}

}  // namespace busbar::format
