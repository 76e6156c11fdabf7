// A save's blobs, as if their checksums were right: decoded, loaded into a world, and run.
//
// Random bytes would hardly ever get that far, so the input is a change to one message of a valid
// save: its first byte says which.

#include <xxhash.h>

#include <array>

#include "server/codec/batch.hpp"
#include "server/codec/blob.hpp"
#include "server/codec/chunk.hpp"
#include "server/codec/header.hpp"
#include "server/codec/placements.hpp"
#include "server/simulation/edit_grammar.hpp"
#include "server/simulation/simulation.hpp"
#include "server/simulation/world_image.hpp"
#include "tests/fuzz/sample.hpp"

namespace busbar::fuzz {
namespace {

struct Save {
  save::v1::Header header;
  save::v1::Section section;
  save::v1::Amounts amounts;
  save::v1::Summary summary;
  save::v1::Batch batch;
  save::v1::HistoryPage page;
};

Save sample_save() {
  Inspected world = sample_world();
  const Content& content = *world->content;
  const WorldImage image = take_image(world);
  const ChunkImage& chunk = *image.chunks.at(0);
  return {codec::encode_header(image.header),
          codec::encode_section(content, chunk.position, chunk.sections.at(0)),
          codec::encode_amounts(content, chunk),
          codec::encode_summary(content, chunk.position, summarize(content, chunk)),
          codec::encode_batch(world.take_batch()),
          codec::encode_page(content, *world->history.pages().at(0))};
}

bool change(Save& save, std::string_view input) {
  if (input.empty()) return false;
  const std::array<google::protobuf::MessageLite*, 6> messages{
      &save.header, &save.section, &save.amounts, &save.summary, &save.batch, &save.page};
  google::protobuf::MessageLite& message =
      *messages[static_cast<uint8_t>(input[0]) % messages.size()];
  return message.ParseFromString(change_bytes(message.SerializeAsString(), input.substr(1)));
}

Result<> load_and_run(const Save& save) {
  constexpr ChunkPos chunk;
  const WorldHeader header = TRY(codec::decode_header(save.header));
  const Content& content = *header.content;
  ChunkImage image = TRY(codec::decode_amounts(content, chunk, save.amounts));
  for (SectionSlot& slot : image.sections) {
    slot = TRY(codec::decode_section(content, origin_of(chunk, slot), save.section));
  }
  Batch batch = TRY(codec::decode_batch(content, save.batch));
  // A real journal may ask for that much work too.
  batch.tick = std::min(batch.tick, header.tick + 5);
  std::erase_if(batch.effects, [](const Effect& effect) {
    const auto* patched = std::get_if<Patched>(&effect);
    return patched != nullptr && volume_of(patched->patch.placements) > 200;
  });

  Inspected world(header.content,
                  {{chunk, {TRY(codec::decode_summary(content, chunk, save.summary))}}});
  world.deliver(chunk, std::move(image));
  TRY(world.restore(header,
                    {{std::make_shared<HistoryPage>(TRY(codec::decode_page(content, save.page)))}},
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
  save::v1::Header header;
  std::ignore = unseal(codec::BlobKind::header, input, 1 << 20, header);
  std::ignore = unseal(codec::BlobKind::header, blob.append(input), 1 << 20, header);
}

}  // namespace
}  // namespace busbar::fuzz

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  using namespace busbar::fuzz;
  static const Save valid = sample_save();
  static const bool loads = load_and_run(valid).has_value();
  require(loads, "the unchanged save must load");

  unseal_with_its_checksum({data, size});
  if (Save save = valid; change(save, {data, size})) std::ignore = load_and_run(save);
  return 0;
}
