#include "server/simulation/content.hpp"

#include <gmock/gmock.h>

namespace busbar {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

TEST(ContentPack, ReadsEachKindOfBlock) {
  const Content content = parse_content(R"(
    resources.heat.unit = "J"
    [blocks]
    rod.conduit = { resource = "heat", buffer = 0.001, rate = 1e9 }
    fire.produces.heat = 2.5
    ice.consumes.heat = 1
    engine = { produces.heat = 3, consumes.heat = 4, priority = -7 }
    brick.stores.heat = { capacity = 1e15, rate = 6 }
    glass = {})",
                                        "pack.toml")
                              .value();
  std::vector<Kind> kinds;
  std::ranges::transform(content.types, std::back_inserter(kinds), &BlockType::kind);
  using enum Kind;
  EXPECT_THAT(kinds, ElementsAre(inert, conduit, producer, consumer, converter, storage, inert));
  EXPECT_THAT(content.resources, ElementsAre(Resource{"heat", "J"}));
  EXPECT_THAT(content.types[1].ports,
              ElementsAre(PortType{Use::conducts, 0, 1'000'000'000'000, 1}));
  EXPECT_THAT(content.types[4].ports,
              ElementsAre(PortType{Use::consumes, 0, 4000}, PortType{Use::produces, 0, 3000}));
  EXPECT_EQ(content.types[4].priority, -7);
}

TEST(ContentPack, ReadsTheSameFromWindowsAndInAnyLetterCase) {
  EXPECT_EQ(
      parse_content("\xEF\xBB\xBF[Resources.Heat]\r\n[BLOCKS.Fire]\r\nProduces.HEAT = 1\r\n", "a")
          .value(),
      parse_content("[resources.heat]\n[blocks.fire]\nproduces.heat = 1\n", "b").value());
}

TEST(ContentPack, NamesTheFileTheLineAndTheCauseOfAnError) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"produces = {", "Error while parsing"},
      {"prodces.heat = 1", "unknown key 'prodces'; did you mean 'produces'?"},
      {"produces.haet = 1", "unknown resource 'haet'; did you mean 'heat'?"},
      {"produces = 1", "'produces' must be a table"},
      {"produces.heat = -1", "from 0 to 1000000000,"},
      {"produces.heat = 1000000001", "from 0 to 1000000000,"},
      {"produces.heat = 0.0001", "up to three decimals"},
      {"produces.heat = nan", "must be a number"},
      {"produces.heat = '1'", "must be a number"},
      {"produces = { heat = 1, HEAT = 2 }", "'heat' is given twice"},
      {"priority = 1001", "from -1000 to 1000"},
      {"conduit = { resource = 'heat', rate = 1 }", "conduit needs 'buffer'"},
      {"conduit = { resource = 1, buffer = 1, rate = 1 }", "resource must be text"},
      {"conduit = { resource = 'heat', buffer = 10000001, rate = 1 }", "from 0 to 10000000,"},
      {"stores.heat = { capacity = 1000000000000001, rate = 1 }", "from 0 to 1000000000000000,"},
      {"[blocks.air]", "'air' is built in"},
      {"[blocks.'two words']", "a block type's name must be"},
      {"[resources.simulate]", "a word of the console"},
      {"[block.fire]", "did you mean 'blocks'?"},
      {"[blocks.both]\nproduces.heat = 1\nstores.heat = { capacity = 1, rate = 1 }", "of one kind"},
      {std::string(2000, '.'), "nested too deeply"},
      {"провод = 1", "saw 'п'"},
      {"\uFEED = 1", "expected keys"},
  };
  for (const auto& [line, cause] : cases) {
    const Result<Content> content =
        parse_content("[resources.heat]\r\n[blocks.thing]\r\n" + line, "pack.toml");
    ASSERT_FALSE(content) << line;
    EXPECT_THAT(content.error().message, AllOf(StartsWith("pack.toml:3: "), HasSubstr(cause)));
  }
}

TEST(ContentPack, MustHaveABlock) {
  EXPECT_THAT(parse_content("", "pack.toml").error().message,
              StartsWith("pack.toml:1: a content pack needs at least one"));
}

}  // namespace
}  // namespace busbar
