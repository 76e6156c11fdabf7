// A save's blobs, as if their checksums were right: decoded, loaded into a world, and run.
//
// Random bytes would hardly ever get that far, so the input is a change to one message of a valid
// save: its first byte says which.

#include <xxhash.h>

#include <array>

#include "server/codec/batch.hpp"
#include "server/codec/blob.hpp"
#include "server/format/chunk.hpp"
#include "server/format/header.hpp"
#include "server/format/history.hpp"
#include "server/simulation/edit_grammar.hpp"
#include "server/simulation/simulation.hpp"
#include "server/simulation/world_image.hpp"
#include "tests/fuzz/sample.hpp"

namespace busbar::fuzz {
namespace {

using format::parse;
using format::serialize;

struct Save {
  std::string header;
  std::string section;
  std::string amounts;
  std::string summary;
  std::string batch;
  std::string page;
};

Save sample_save() {
  Inspected world = sample_world();
  const Content& content = *world->content;
  const WorldImage image = take_image(world);
  const ChunkImage& chunk = *image.chunks.at(0);
  return {serialize(format::write_header, image.header),
          serialize(format::write_section, content, chunk.position, chunk.sections.at(0)),
          serialize(format::write_amounts, content, chunk),
          serialize(format::write_summary, content, chunk.position, summarize(content, chunk)),
          serialize(codec::write_batch, world.take_batch()),
          serialize(format::write_history_page, content, *world->history.pages().at(0))};
}

Save changed(Save save, std::string_view input) {
  const std::array messages{&save.header,  &save.section, &save.amounts,
                            &save.summary, &save.batch,   &save.page};
  std::string& message = *messages[static_cast<uint8_t>(input[0]) % messages.size()];
  message = change_bytes(message, input.substr(1));
  return save;
}

Result<> load_and_run(const Save& save) {
  constexpr ChunkPos chunk;
  const WorldHeader header = TRY(parse(save.header, format::read_header));
  const Content& content = *header.content;
  std::vector<SectionSlot> sections;
  for (const Position origin : TRY(parse(save.amounts, format::read_section_origins, chunk)))
    sections.push_back(TRY(parse(save.section, format::read_section, content, origin)));
  ChunkImage image = TRY(parse(save.amounts, format::read_amounts, content, chunk, sections));
  const ChunkSummary summary = TRY(parse(save.summary, format::read_summary, content, chunk));
  const HistoryPage page = TRY(parse(save.page, format::read_history_page, content));
  Batch batch = TRY(parse(save.batch, codec::read_batch, content));
  // A real journal may ask for that much work too.
  batch.tick = std::min(batch.tick, header.tick + 5);
  std::erase_if(batch.effects, [](const Effect& effect) {
    const auto* patched = std::get_if<Patched>(&effect);
    return patched != nullptr && volume_of(patched->patch.placements) > 200;
  });

  Inspected world(header.content, {{chunk, {summary}}});
  world.deliver(chunk, std::move(image));
  TRY(world.restore(header, {{std::make_shared<HistoryPage>(page)}},
                    [](ChunkPos /*delivered*/) { return Result<>(); }));
  step(world, 2);
  world.replay(batch);
  for (const char* line : {"undo", "redo", "paste row 0 1 0 rotate 90", "move 0 0 0 9 1 1 0 3 0"}) {
    Editor editor{.allowance = {.limit = 200}};
    std::ignore = world.apply(editor, parse_edit(line).value());
  }
  world.advance(world->tick + 2);
  std::ignore = world.hash();
  std::ignore = world.audit();
  with_content(take_image(world).header, content);
  return {};
}

void unseal_with_its_checksum(std::string_view input) {
  XXH64_canonical_t checksum;
  XXH64_canonicalFromHash(&checksum, XXH3_64bits(input.data(), input.size()));
  std::string blob(std::begin(checksum.digest), std::end(checksum.digest));
  std::ignore = unseal(codec::BlobKind::header, input, 1 << 20);
  std::ignore = unseal(codec::BlobKind::header, blob.append(input), 1 << 20);
}

}  // namespace
}  // namespace busbar::fuzz

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  using namespace busbar::fuzz;
  static const Save valid = sample_save();
  static const bool loads = load_and_run(valid).has_value();
  require(loads, "the unchanged save must load");

  unseal_with_its_checksum({data, size});
  if (size > 0) std::ignore = load_and_run(changed(valid, {data, size}));
  return 0;
}
