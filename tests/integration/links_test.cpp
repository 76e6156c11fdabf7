// Long links, poles, one-way faces and moves, as clients of a real server see them.

#include <csignal>

#include "common/wire.hpp"
#include "tests/integration/fixture.hpp"

namespace busbar::test {
namespace {

namespace edit = client::edit;
namespace request = client::request;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// A chunk border lies between these two.
constexpr Position west_pole{-4, 0, 0};
constexpr Position east_pole{4, 0, 0};
constexpr Position covered_lamp{6, 1, 2};
// A player sees only the first of these two.
constexpr Position near_pylon{20, 0, 20};
constexpr Position far_pylon{70, 0, 20};

std::vector<v1::Edit> lamp_behind_two_poles() {
  return {edit::place({-6, 0, 2}, "generator"), edit::place(west_pole, "pole"),
          edit::place(east_pole, "pole"), edit::place(covered_lamp, "lamp"),
          edit::link(west_pole, east_pole)};
}

// Its clock is frozen, so that a test decides when amounts change.
struct LongLinks : WithServer {
  Player ada{server, "ada"};
  Player onlooker{server, "bob"};

  void SetUp() override { server.command("tick freeze"); }

  // Runs a tick. The mirrors that followed the deltas must then be exact, before and after it.
  void expect_exact_mirrors() {
    for (const bool after_tick : {false, true}) {
      if (after_tick) server.command("tick step");
      for (Player* player : {&ada, &onlooker}) {
        player->catch_up();
        EXPECT_THAT(player->mismatches(), IsEmpty());
      }
    }
    EXPECT_THAT(onlooker.mirror().compare(Player(server, "newcomer").mirror()), IsEmpty());
    server.command("audit");
  }

  void play(std::vector<v1::Edit> edits) {
    ada.edit(std::move(edits));
    expect_exact_mirrors();
  }

  void console(const std::string& line) {
    server.command(line);
    expect_exact_mirrors();
  }

  // Both stay loaded until the far one's chunk is unpinned.
  void link_pylons() {
    server.command("setblock " + to_string(far_pylon) + " pylon");
    play({edit::place(near_pylon, "pylon"), edit::link(near_pylon, far_pylon)});
  }

  [[nodiscard]] std::vector<Position> links_at(Position at) const {
    return onlooker.mirror().links_at(at);
  }
  [[nodiscard]] client::Network network_at(Position at) const {
    return onlooker.mirror().network_at(at).value();
  }
  [[nodiscard]] client::Machine machine_at(Position at) const {
    return onlooker.mirror().machine_at(at).value();
  }
};

TEST_F(LongLinks, JoinTwoPolesUntilTheyAreCut) {
  play(lamp_behind_two_poles());
  EXPECT_THAT(links_at(west_pole), ElementsAre(east_pole));
  EXPECT_EQ(network_at(east_pole).size, 2);
  EXPECT_EQ(network_at(east_pole).unmet, 0);
  EXPECT_EQ(machine_at(covered_lamp).efficiency, unit);

  play({edit::unlink(east_pole, west_pole)});
  EXPECT_THAT(links_at(west_pole), IsEmpty());
  EXPECT_EQ(network_at(east_pole).size, 1);
  EXPECT_EQ(network_at(east_pole).unmet, 5 * unit);

  play({edit::undo()});
  EXPECT_THAT(links_at(east_pole), ElementsAre(west_pole));
}

TEST_F(LongLinks, OutlastNewSettingsButNotARebuild) {
  play(lamp_behind_two_poles());
  play({edit::set(east_pole, {"enabled", "false"})});
  EXPECT_THAT(links_at(east_pole), ElementsAre(west_pole));
  EXPECT_EQ(network_at(west_pole).size, 1);

  play({edit::replace(east_pole, "pole")});
  EXPECT_EQ(network_at(west_pole).size, 2);

  play({edit::rebuild(edit::place(east_pole, "pole"))});
  EXPECT_THAT(links_at(west_pole), IsEmpty());
  play({edit::undo()});
  EXPECT_THAT(links_at(west_pole), ElementsAre(east_pole));
}

TEST_F(LongLinks, LeaveTwoTypesInTwoNetworks) {
  play(lamp_behind_two_poles());
  play({edit::replace(west_pole, "substation"), edit::link(west_pole, east_pole)});
  EXPECT_THAT(links_at(east_pole), ElementsAre(west_pole));
  EXPECT_NE(network_at(west_pole).id, network_at(east_pole).id);
  EXPECT_EQ(machine_at(covered_lamp).efficiency, unit);
}

TEST_F(LongLinks, GoWithAFarEndThatIsOutOfView) {
  link_pylons();
  EXPECT_THAT(links_at(near_pylon), ElementsAre(far_pylon));
  EXPECT_EQ(network_at(near_pylon).size, 2);

  console("setblock " + to_string(far_pylon) + " air");
  EXPECT_THAT(links_at(near_pylon), IsEmpty());
  console("undo");
  EXPECT_THAT(links_at(near_pylon), ElementsAre(far_pylon));
}

TEST_F(LongLinks, GoWithTheNearEndWhileTheFarOneIsNotLoaded) {
  link_pylons();
  console("chunk unpin " + to_string(chunk_of(far_pylon)));
  EXPECT_THAT(links_at(near_pylon), ElementsAre(far_pylon));
  EXPECT_EQ(network_at(near_pylon).size, 1);

  play({edit::remove(near_pylon), edit::place(near_pylon, "pylon")});
  must(onlooker.client().call(request::view({3, 1}, 2)));
  EXPECT_NE(onlooker.mirror().block_at(far_pylon).type, air);
  EXPECT_THAT(links_at(far_pylon), IsEmpty());
  EXPECT_THAT(links_at(near_pylon), IsEmpty());
  EXPECT_THAT(onlooker.mismatches(), IsEmpty());
}

TEST_F(LongLinks, MoveWithTheirBoxUnlessTheyLeaveIt) {
  constexpr Position outside{4, 0, -8};
  constexpr Position offset{3, 15, 14};
  play(lamp_behind_two_poles());
  play({edit::place(outside, "pole"), edit::link(east_pole, outside),
        edit::place({0, 0, 0}, "battery", {{"stored", "70"}, {"enabled", "false"}})});

  const v1::Edit move = edit::move({-6, 0, 0}, covered_lamp, Position{-6, 0, 0} + offset);
  EXPECT_EQ(must(ada.client().edit(move)).changed(), 5);
  expect_exact_mirrors();
  EXPECT_THAT(links_at(east_pole + offset), ElementsAre(west_pole + offset));
  EXPECT_THAT(links_at(outside), IsEmpty());
  EXPECT_EQ(machine_at(offset).ports.at(0).stored.amount, 70 * unit);
  EXPECT_EQ(machine_at(covered_lamp + offset).efficiency, unit);

  play({edit::undo()});
  EXPECT_THAT(links_at(east_pole), ElementsAre(west_pole, outside));
  EXPECT_EQ(machine_at({0, 0, 0}).ports.at(0).stored.amount, 70 * unit);
}

TEST_F(LongLinks, AreAnnouncedPreviewedAndRemembered) {
  must(ada.client().call(
      request::subscribe({client::filter::world({"link_added", "link_removed"})})));
  play(lamp_behind_two_poles());
  play({edit::remove(east_pole)});
  EXPECT_THAT(ada.take_events(), ElementsAre("link_added", "link_removed"));

  const v1::Preview undo = must(ada.client().call(request::preview(edit::undo()))).preview();
  EXPECT_EQ(undo.result().links(), 1);
  EXPECT_EQ(undo.links_size(), 1);
  const v1::Changes changes = must(ada.client().call(request::changes(west_pole))).changes();
  ASSERT_EQ(changes.changes_size(), 3);
  EXPECT_EQ(decode(changes.changes(0).unlinked().at(0)), east_pole);
  EXPECT_EQ(decode(changes.changes(1).linked().at(0)), east_pole);
}

using OneWayFaces = LongLinks;

TEST_F(OneWayFaces, SplitANetworkAndStillCarry) {
  play(power_line_to("lamp"));
  play({edit::set({3, 0, 0}, {"west", "in"})});
  EXPECT_EQ(onlooker.mirror().block_at({3, 0, 0}).mode(Face::west), FaceMode::in);
  EXPECT_EQ(network_at(last_wire).size, 7);
  EXPECT_EQ(machine_at(far_machine).efficiency, unit);

  play({edit::set({3, 0, 0}, {"west", "both"})});
  EXPECT_EQ(network_at(last_wire).size, 20);
}

// Clients that know no one-way faces would otherwise link through them.
TEST_F(OneWayFaces, AreSentAsOffInTheFieldOfTheirFace) {
  play({edit::place({}, "wire", {{"up", "out"}})});
  const v1::Snapshot fresh = must(ada.client().call(request::chunk({}))).chunk();
  const auto& palette = fresh.chunk().sections().at(0).blocks().palette();
  const auto wire = std::ranges::max_element(palette, {}, &v1::Block::type);
  ASSERT_NE(wire, palette.end());
  EXPECT_EQ(wire->up(), v1::FACE_MODE_OFF);
  EXPECT_THAT(wire->out_faces(), ElementsAre(v1::FACE_UP));
}

TEST(BuilderOfLinks, NeedsBothEndsInView) {
  const TemporaryFolder data;
  Server server(data, configured(data, "guest_role = 'builder'"));
  Player ada(server, "ada");
  ada.edit({edit::place(near_pylon, "pylon")});
  server.command("setblock " + to_string(far_pylon) + " pylon");
  for (const v1::Edit& too_far :
       {edit::link(near_pylon, far_pylon), edit::link(far_pylon, near_pylon),
        edit::move(near_pylon, near_pylon, {70, 5, 20})}) {
    EXPECT_THAT(refusal(ada.client().edit(too_far)).message, HasSubstr("view"));
  }

  must(ada.client().call(request::view({3, 1}, 2)));
  ada.edit({edit::link(near_pylon, far_pylon)});
  ada.catch_up();
  EXPECT_THAT(refusal(ada.client().edit(edit::unlink(near_pylon, far_pylon))).message,
              HasSubstr("view"));
  EXPECT_THAT(ada.mirror().links_at(near_pylon), ElementsAre(far_pylon));
  server.stop();
}

TEST(KilledServer, KeepsLinksAndMoves) {
  const TemporaryFolder data;
  constexpr Position offset{1, 0, -3};
  {
    Server server(data);
    Player ada(server, "ada");
    ada.edit(lamp_behind_two_poles());
    ada.edit({edit::place({0, 0, 0}, "battery", {{"stored", "70"}, {"enabled", "false"}}),
              edit::place({4, 0, 5}, "pole"), edit::link(east_pole, {4, 0, 5})});
    server.command("save-all");
    ada.edit({edit::move(west_pole, east_pole, west_pole + offset),
              edit::place(near_pylon, "pylon"), edit::place({20, 0, 0}, "pylon"),
              edit::link(near_pylon, {20, 0, 0})});
    server.process().signal(SIGKILL);
    server.process().await_exit();
  }
  Server server(data);
  Player ada(server, "ada");
  EXPECT_THAT(ada.mirror().links_at(east_pole + offset), ElementsAre(west_pole + offset));
  EXPECT_THAT(ada.mirror().links_at({4, 0, 5}), IsEmpty());
  EXPECT_EQ(ada.mirror().network_at(near_pylon).value().size, 2);
  EXPECT_EQ(ada.mirror().machine_at(offset).value().ports.at(0).stored.amount, 70 * unit);

  ada.edit({edit::undo(), edit::undo(), edit::undo(), edit::undo()});
  ada.catch_up();
  EXPECT_THAT(ada.mirror().links_at(east_pole), ElementsAre(west_pole, Position{4, 0, 5}));
  EXPECT_THAT(ada.mismatches(), IsEmpty());
  server.command("audit");
  server.stop();
}

struct ProgramsWithLinks : WithServer {
  // What the program prints. It must succeed.
  std::string run(std::vector<std::string> words, std::string_view input = "") {
    words[0] = program(words[0]);
    words.insert(words.end(), {"--port", std::to_string(server.port())});
    Process process(words);
    process.write(input);
    process.close_input();
    EXPECT_EQ(process.await_exit(), 0) << process.log();
    return process.output();
  }
};

TEST_F(ProgramsWithLinks, TerminalLinksMovesAndCounts) {
  EXPECT_EQ(run({"busbar-client"}, R"(
      place 0 0 0 pole
      place 8 0 0 pole
      preview link 0 0 0 8 0 0
      link 0 0 0 ~8 ~ ~
      link 8 0 0 0 0 0
      preview break 0 0 0
      break 0 0 0
      undo
      preview move 0 0 0 8 0 0 0 0 1
      move ~ ~ ~ ~8 ~ ~ 0 0 1
      links
      unlink 0 0 1 8 0 1
      links)"),
            "placed 1 block\nplaced 1 block\nwould change 1 link\nmade 1 link\nmade 0 links\n"
            "would change 1 block\nwould change 1 link\nbroke 1 block\nchanged 1 link\n"
            "changed 1 block\nchanged 1 link\nwould change 2 blocks\nmoved 2 blocks\n"
            "from   type  to     type  length\n0 0 1  pole  8 0 1  pole     8.0\n"
            "cut 1 link\nNo long link is in view.\n");
  EXPECT_THAT(run({"busbar-client"}, "history 8 0 1"),
              ContainsRegex("cut to 0 0 1.*made to 0 0 1"));
  EXPECT_THAT(run({"busbar-client"}, "move east 3"), HasSubstr("You are at 3 0 0"));
}

TEST_F(ProgramsWithLinks, TerminalEmptiesABlockOnlyToBuildItAnew) {
  EXPECT_THAT(run({"busbar-client"}, R"(
      place 0 0 0 battery stored=70
      place 0 0 0 battery replace
      inspect 0 0 0 stored
      setblock 0 0 0 battery
      inspect 0 0 0 stored)"),
              ContainsRegex("stored  70.000\n.*stored  0.000\n"));
}

TEST_F(ProgramsWithLinks, TerminalNamesTheConsoleOrEveryoneInARollback) {
  server.command("setblock 0 0 0 stone");
  run({"busbar-client", "--name", "ada"}, "fill 1 0 0 2 0 0 stone");
  run({"busbar-client", "--name", "bob"}, "place 3 0 0 stone");
  EXPECT_EQ(run({"busbar-client"}, "preview rollback * 1h\nrollback (console) 1h"),
            "would change 4 blocks\nchanged 1 block\n");
}

TEST_F(ProgramsWithLinks, BotsWithYardsFindNoMismatch) {
  // The second run builds over the first, and its chunks load and unload as the bots move.
  for (const char* radius : {"2", "0"}) {
    const nlohmann::json report = nlohmann::json::parse(
        run({"busbar-bot", "--yards", "--bots", "9", "--seconds", "2", "--edit-rate", "40",
             "--move-rate", "40", "--check-rate", "10", "--view-radius", radius, "--json"}));
    EXPECT_EQ(report.at("mismatches"), 0);
    EXPECT_EQ(report.at("failed_edits"), 0);
    EXPECT_GT(report.at("edits"), 0);
    EXPECT_GT(report.at("checks"), 0);
    server.command("audit");
  }
}

}  // namespace
}  // namespace busbar::test
