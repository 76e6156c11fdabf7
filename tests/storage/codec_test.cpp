// A checksum tells of a bad disk, but not of a bad writer: what decodes must be safe to load.

#include <gmock/gmock.h>

#include "server/codec/batch.hpp"
#include "server/codec/blob.hpp"
#include "server/format/header.hpp"
#include "server/simulation/chunks/loading.hpp"
#include "server/simulation/content.hpp"
#include "server/simulation/edits/building.hpp"
#include "server/simulation/simulation.hpp"
#include "tests/simulation/kit/inspected.hpp"

namespace busbar::codec {
namespace {

TEST(Blob, AnyFlippedBitAndAnyCutIsFound) {
  const std::string message = "ab";
  const std::string blob = seal(BlobKind::batch, message);
  for (size_t bit = 0; bit < blob.size() * 8; ++bit) {
    std::string flipped = blob;
    flipped[bit / 8] = static_cast<char>(flipped[bit / 8] ^ 1 << bit % 8);
    for (const std::string& bad : {flipped, blob.substr(0, bit / 8)}) {
      const Result<std::string> result = unseal(BlobKind::batch, bad, 100);
      EXPECT_TRUE(!result && result.error().code == ErrorCode::malformed) << bit;
    }
  }
  EXPECT_EQ(unseal(BlobKind::batch, blob, 2).value(), message);
  EXPECT_EQ(unseal(BlobKind::batch, blob, 1).error().code, ErrorCode::too_large);
}

struct Decoding : testing::Test {
  [[nodiscard]] TypeId type(std::string_view name) const { return *find_type(content, name); }

  template <typename Change>
  bool accepts_header_with(Change change) {
    Content changed = content;
    change(changed.types);
    Inspected world(std::make_shared<const Content>(changed));
    const std::string header = format::serialize(format::write_header, take_image(world).header);
    return format::parse(header, format::read_header).has_value();
  }

  // In a world with a wire at the origin.
  [[nodiscard]] bool replays(const Effect& effect) const {
    Inspected world(std::make_shared<const Content>(content));
    pin(world, std::vector<ChunkPos>(1)).value();
    fill(world, {}, default_state(content, type("wire"))).value();
    const auto batch = format::parse(format::serialize(write_batch, Batch{.effects = {effect}}),
                                     read_batch, content);
    return batch && world.replay(*batch).empty();
  }

  const Content content = default_content();
};

TEST_F(Decoding, RefusesATypeThatNoPackCouldHave) {
  const TypeId wire = type("wire");
  const TypeId pump = type("transfer_pump");
  EXPECT_TRUE(accepts_header_with([](auto& /*types*/) {}));
  EXPECT_FALSE(accepts_header_with([&](auto& types) { types[air].ports = types[wire].ports; }));
  EXPECT_FALSE(accepts_header_with([&](auto& types) { types[wire].missing = true; }));
  EXPECT_FALSE(accepts_header_with([&](auto& types) { types[wire].ports[0].rate = -1; }));
  EXPECT_FALSE(accepts_header_with([&](auto& types) { types[wire].ports[0].capacity = -1; }));
  EXPECT_FALSE(accepts_header_with([&](auto& types) { types[wire].ports[0].use = Use{0}; }));
  EXPECT_FALSE(accepts_header_with([&](auto& types) { types[wire].ports.push_back({}); }));
  EXPECT_FALSE(accepts_header_with([&](auto& types) { std::ranges::reverse(types[pump].ports); }));
}

TEST_F(Decoding, NoDesignIsReplayedThatItsTypeCannotHave) {
  const auto state = [&](std::string_view name) { return default_state(content, type(name)); };
  const auto filling = [&](const BlockState& with) {
    return Patched{{{{selection_of({1, 0, 0}), spec_of(content, with)}}, with.stored}};
  };
  const auto storing = [&](std::string_view name, std::string_view resource) {
    BlockState result = state(name);
    result.stored.emplace_back(*find_resource(content, resource), 0);
    return filling(result);
  };
  EXPECT_TRUE(replays(storing("battery", "energy")));
  EXPECT_FALSE(replays(storing("battery", "water")));
  EXPECT_FALSE(replays(storing("generator", "energy")));
  EXPECT_FALSE(replays(storing("stone", "energy")));

  EXPECT_TRUE(replays(StateSet{.state = state("wire")}));
  EXPECT_FALSE(replays(StateSet{.state = state("stone")}));

  BlockState limited = state("battery");
  limited.settings.budget = unit;
  EXPECT_FALSE(replays(filling(limited)));
}

}  // namespace
}  // namespace busbar::codec
