#include "server/codec/blueprint.hpp"

#include "server/simulation/edits/blueprints.hpp"
#include "server/simulation/triggers/commands.hpp"
#include "tests/edits/workshop.hpp"

namespace busbar {
namespace {

struct BlueprintTest : Workshop {
  std::string exported(std::string_view name) {
    return codec::export_blueprint(*find_blueprint(world, backend("ada"), name).value());
  }
};

TEST_F(BlueprintTest, TurnTheirFacesAndFacingButCarryNoAmounts) {
  run("place 0 0 0 cell stored=9 north=in east=off facing=north");
  run("place 1 0 0 wire stored=3 south=off");
  run("copy 0 0 0 1 0 0 pair");

  run("paste pair 10 0 0 rotate 90");
  EXPECT_EQ(get(world, {10, 0, 0}, "east"), "in");
  EXPECT_EQ(get(world, {10, 0, 0}, "south"), "off");
  EXPECT_EQ(get(world, {10, 0, 0}, "facing"), "east");
  EXPECT_EQ(get(world, {10, 0, 1}, "west"), "off");
  EXPECT_EQ(get(world, {10, 0, 0}, "stored"), "0.000");
  EXPECT_EQ(get(world, {10, 0, 1}, "stored"), "0.000");

  run("paste pair 20 0 0 mirror x");
  EXPECT_EQ(get(world, {21, 0, 0}, "west"), "off");
  EXPECT_EQ(get(world, {21, 0, 0}, "north"), "in");
}

TEST_F(BlueprintTest, SurviveSpacesAndLineBreaksButNoCutOrTypo) {
  run("place line 0 0 0 9 3 2 wire");
  run("copy 0 0 0 9 3 2 line");
  const std::string text = exported("line");

  std::string wrapped = " ";
  for (size_t at = 0; at < text.size(); at += 5) wrapped += text.substr(at, 5) + " \r\n\u00a0";
  EXPECT_EQ(codec::export_blueprint(codec::import_blueprint(wrapped).value()), text);

  for (size_t at = 0; at + 4 < text.size(); ++at) {
    EXPECT_FALSE(codec::import_blueprint(text.substr(0, at))) << at;
    std::string mistyped = text;
    mistyped[at] = text[at] == '7' ? '8' : '7';
    EXPECT_FALSE(codec::import_blueprint(mistyped)) << at;
  }
  EXPECT_THAT(codec::import_blueprint("busbar3:AAAA").error().message, testing::HasSubstr("newer"));
  EXPECT_EQ(codec::import_blueprint(text, 14).error().code, ErrorCode::too_large);
}

TEST_F(BlueprintTest, NameTheTypesThatAnotherServerLacks) {
  run("place 0 0 0 wire");
  run("place 1 0 0 bank");
  run("copy 0 0 0 1 0 0 plant");
  const Blueprint imported = codec::import_blueprint(exported("plant")).value();
  EXPECT_THAT(check_types(*small_pack(), imported).error().message,
              testing::EndsWith("lacks: bank"));
}

TEST_F(BlueprintTest, AreNeverMoreThanASaveCanHold) {
  EXPECT_FALSE(fits_blueprint({1 << 24, 3, 16}));

  run("place 0 0 0 bank");
  run("copy 0 0 0 0 0 0 one");
  Editor ada = backend("ada");
  Editor bob = builder;
  ada.limits.kept_bytes = bob.limits.kept_bytes = world->kept_bytes;
  run("copy 0 0 0 0 0 0 one", ada);
  EXPECT_EQ(refusal("copy 0 0 0 0 0 0 two", bob).code, ErrorCode::too_large);
  EXPECT_FALSE(world.apply(bob, AddTrigger{"t", "when 0 0 0 fill > 0"}));
  remove_blueprint(world, backend("ada"), "one").value();
  EXPECT_EQ(world->kept_bytes, 0);
}

TEST_F(BlueprintTest, AreEachPlayersOwnAndLimitedInNumber) {
  Editor ada = backend("ada");
  ada.limits.blueprints_per_player = 1;
  run("place 0 0 0 wire");
  run("copy 0 0 0 0 0 0 one", ada);
  run("copy 0 0 0 1 0 0 ONE", ada);
  EXPECT_EQ(refusal("copy 0 0 0 0 0 0 two", ada).code, ErrorCode::too_large);
  EXPECT_EQ(refusal("paste one 5 0 0", builder).code, ErrorCode::not_found);
  EXPECT_EQ(run("paste ada/one 5 0 0", console_editor), 1);
}

}  // namespace
}  // namespace busbar
