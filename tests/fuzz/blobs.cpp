// A save's blobs, as if their checksums were right: decoded, loaded into a world, and run.
//
// Random bytes would hardly ever get that far, so the input is a change to one message of a valid
// save: which message, a count, that many pairs of an offset and a byte, and then bytes to append.

#include <xxhash.h>

#include <array>

#include "server/codec/batch.hpp"
#include "server/codec/blob.hpp"
#include "server/codec/chunk.hpp"
#include "server/codec/header.hpp"
#include "server/editing/replay.hpp"
#include "server/world/repack.hpp"
#include "tests/fuzz/sample.hpp"

namespace busbar::fuzz {
namespace {

struct Save {
  save::v1::Header header;
  save::v1::Section section;
  save::v1::Amounts amounts;
  save::v1::Summary summary;
  save::v1::Batch batch;
};

Save sample_save() {
  const auto world = sample_world();
  const world::Content& content = *world->content;
  const world::WorldImage image = take_image(*world);
  const world::ChunkImage& chunk = *image.chunks.at(0);
  return {codec::encode_header(image.header),
          codec::encode_section(content, chunk.position, chunk.sections.at(0)),
          codec::encode_amounts(content, chunk),
          codec::encode_summary(content, chunk.position, summarize(content, chunk)),
          codec::encode_batch(editing::take_batch(*world))};
}

bool change(Save& save, std::string_view input) {
  const auto take = [&] {
    return input.empty() ? 0U : static_cast<uint8_t>(std::exchange(input, input.substr(1))[0]);
  };
  const std::array<google::protobuf::MessageLite*, 5> messages{
      &save.header, &save.section, &save.amounts, &save.summary, &save.batch};
  google::protobuf::MessageLite& message = *messages[take() % messages.size()];
  std::string bytes = message.SerializeAsString();
  for (unsigned count = take() % 8; count > 0; --count) {
    const size_t offset = take() * (bytes.size() / 256 + 1) + count % 2;
    bytes[offset % bytes.size()] = static_cast<char>(take());
  }
  return message.ParseFromString(bytes.append(input));
}

Result<> load_and_run(const Save& save) {
  constexpr ChunkPos chunk;
  const world::WorldHeader header = TRY(codec::decode_header(save.header));
  const world::Content& content = *header.content;
  world::ChunkImage image = TRY(codec::decode_amounts(content, chunk, save.amounts));
  for (world::SectionSlot& slot : image.sections) {
    slot = TRY(codec::decode_section(content, origin_of(chunk, slot), save.section));
  }
  world::Batch batch = TRY(codec::decode_batch(content, save.batch));
  // A real journal may ask for that much work too.
  batch.tick = std::min(batch.tick, header.tick + 5);
  std::erase_if(batch.effects, [](const world::Effect& effect) {
    const auto* patched = std::get_if<world::Patched>(&effect.change);
    return patched != nullptr && volume_of(patched->patch.strokes) > 200;
  });

  world::World world(header.content);
  world.shelf[chunk].summary = TRY(codec::decode_summary(content, chunk, save.summary));
  deliver(world, chunk, std::move(image));
  restore(world, header);
  step(world, 2);
  editing::replay(world, batch);
  step(world, 2);
  hash(world);
  audit(world);
  repack(take_image(world).header, content);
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
