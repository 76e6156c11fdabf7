#include "server/codec/pack.hpp"

#include <gmock/gmock.h>

#include "tests/format/sample.hpp"
#include "tests/simulation/kit/sandbox.hpp"

namespace busbar::codec {
namespace {

Content read_pack(std::string_view toml) { return parse_content(toml, "pack").value(); }

TEST(WrittenPack, IsReadBackAsItWas) {
  const Content odd = read_pack(R"(
    rules.direct_contacts = false
    resources."mod:heat".unit = 'a "°" \ b'
    blocks."mod:stove" = { produces."mod:heat" = 0.125, aliases = ["old:stove", "oven"] })");
  for (const Content& content : {odd, read_pack(format::sample_pack), default_content(),
                                 *small_pack(), *extreme_pack(), *large_pack()}) {
    EXPECT_EQ(read_pack(write_pack(content)), content) << write_pack(content);
    EXPECT_THAT(compare_with_pack(content, content), testing::IsEmpty());
  }
}

TEST(ComparingWithAPack, GoesByNamesAndNotByIds) {
  const Content game = read_pack(R"(
    resources = { energy = {}, water = {} }
    blocks = { bulb.consumes.energy = 1, tap.produces.water = 2, rock = {} })");
  const Content server = read_pack(R"(
    rules.direct_contacts = false
    resources = { water = {}, energy = {} }
    blocks = { tap.produces.water = 3, lamp = { consumes.energy = 1, aliases = ["bulb"] } })");
  EXPECT_THAT(
      compare_with_pack(game, server),
      testing::ElementsAre(testing::EndsWith("inert: rock"), testing::EndsWith("followed: tap"),
                           testing::HasSubstr("direct_contacts = false")));
}

}  // namespace
}  // namespace busbar::codec
