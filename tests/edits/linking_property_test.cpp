// Random links, breaks and moves among poles. --gtest_random_seed=N tries others.

#include "tests/edits/plain_edits.hpp"
#include "tests/simulation/kit/census.hpp"
#include "tests/simulation/kit/random_edits.hpp"
#include "tests/simulation/kit/twins.hpp"

namespace busbar {
namespace {

using testing::IsEmpty;

// It lies where four chunks meet. What is built in it or moved to it stays inside the estate.
constexpr Box field{{12, 0, 12}, {19, 1, 19}};
constexpr Box estate{{0, 0, 0}, {31, 9, 31}};
// So many links are made here that it is often full.
constexpr Position hub{15, 0, 15};

class RandomLinks : public Workshop {
 protected:
  std::string placement(Position at) {
    constexpr std::array types{"pylon", "pylon", "pylon", "mast",    "mast",   "pole",
                               "cable", "wire",  "cell",  "hydrant", "station"};
    return fmt::format("setblock {} {}", to_string(at), at == hub ? "pylon" : random.pick(types));
  }

  std::string link() {
    if (random.below(2) == 0) return random.link(world);
    return fmt::format("link {} {}", to_string(hub), to_string(random.position()));
  }

  std::string demolition() {
    const Box box = random.box();
    return fmt::format("fill {} {} air", to_string(box.low), to_string(box.high));
  }

  std::string any_line() {
    const int64_t percent = random.below(100);
    if (percent < 55) return link();
    if (percent < 60) return random.unlink(world);
    if (percent < 63) return demolition();
    if (percent < 72) return random.move();
    return placement(type_at(hub) != "pylon" ? hub : random.position());
  }

  // Nothing if it should be refused.
  std::optional<Arrangement> foresee(const Arrangement& before, const Build& build) {
    if (const auto* set_link = std::get_if<SetLink>(&build))
      return after(world.content(), before, *set_link);
    if (const auto* move = std::get_if<Move>(&build)) return after(before, *move);
    const auto& place = std::get<Place>(build);
    const Content& content = world.content();
    const BlockSpec spec =
        spec_of(content, default_state(content, find_type(content, place.type).value()));
    Arrangement arrangement =
        without(before, hull(box_at(place.from, spec.extent), {place.to, place.to}));
    if (spec.block.type != air) arrangement.pieces[place.from] = spec;
    return arrangement;
  }

  void build_some(int edits) {
    for (int i = 0; i < edits; ++i) std::ignore = try_edit(world, backend("cyd"), any_line());
  }

  void SetUp() override { pin(world, chunks_of(estate)).value(); }

  RandomEdits random{static_cast<uint64_t>(GTEST_FLAG_GET(random_seed)), field};
  Census census;
};

TEST_F(RandomLinks, AreMadeCutAndMovedAsThePlainRulesSay) {
  Arrangement arrangement;
  for (int i = 0; i < 2500; ++i) {
    const std::string line = any_line();
    const std::optional<Arrangement> expected =
        foresee(arrangement, std::get<Build>(*parse_edit(line)));
    const Result<Outcome> outcome = try_edit(world, backend("ada"), line);
    ASSERT_EQ(outcome.has_value(), expected.has_value()) << line;
    const Arrangement before = std::exchange(arrangement, arrangement_of(world, estate));
    ASSERT_EQ(arrangement, expected.value_or(before)) << line;

    const bool moves = line.starts_with("move");
    const bool same_number = arrangement.links.size() == before.links.size();
    census.count("a link is refused", line.starts_with("link") && !outcome);
    census.count("a link is repeated", line.starts_with("link") && outcome && same_number);
    census.count("a block is full", count_links(arrangement, hub) == max_links);
    census.count("a move is refused", moves && !outcome);
    census.count("a move cuts a link", moves && !same_number);
    census.count("a move carries a link",
                 moves && !std::ranges::includes(before.links, arrangement.links));
  }
  EXPECT_THAT(census.rarer_than(3), IsEmpty());
}

TEST_F(RandomLinks, ComeBackWithTheirBlockUnlessTheFarEndIsGoneOrFull) {
  for (int round = 0; round < 120; ++round) {
    build_some(25);
    const Arrangement before = arrangement_of(world, estate);
    if (before.links.empty()) continue;
    const FarEnds spokes = world.links_at(hub);
    const Position broken = spokes.empty() ? before.links.begin()->a : random.pick(spokes);
    const FarEnds far_ends = world.links_at(broken);
    run(fmt::format("setblock {} air", to_string(broken)));
    for (int i = 0; i < 10; ++i) std::ignore = try_edit(world, backend("bob"), link());
    if (random.below(10) == 0)
      run(fmt::format("setblock {} air", to_string(random.pick(far_ends))), backend("bob"));

    Arrangement expected = arrangement_of(world, estate);
    expected.pieces[broken] = before.pieces.at(broken);
    for (const Position far_end : far_ends) {
      const bool gone = !expected.pieces.contains(far_end);
      const bool full = count_links(expected, far_end) == max_links;
      if (!gone && !full) expected.links.insert(link_between(broken, far_end));
      census.count("the far end is gone", gone);
      census.count("the far end is full", full);
      census.count("it comes back", !gone && !full);
    }
    run("undo");
    ASSERT_EQ(arrangement_of(world, estate), expected) << to_string(broken);
  }
  EXPECT_THAT(census.rarer_than(2), IsEmpty());
}

// The other world has only the chunks that an edit asks for, and often has the rest only on disk.
TEST_F(RandomLinks, AreTheSameWhetherOrNotTheirFarEndsAreLoaded) {
  SavedWorld lazy(world.content(), SavedWorld::Reading::on_demand);
  const std::vector<ChunkPos> chunks = chunks_of(estate);
  std::string script;
  for (int i = 0; i < 1200; ++i) {
    const Editor editor = backend(random.pick(std::array{"ada", "bob"}));
    const std::string line =
        random.below(6) == 0 ? random.pick(std::array{"undo", "undo", "redo"}) : any_line();
    script += fmt::format("{}: {}\n", editor.name, line);
    const Result<Outcome> outcome = try_edit(world, editor, line);
    const Result<Outcome> lazy_outcome = lazy.apply(editor, *parse_edit(line));
    ASSERT_EQ(lazy_outcome.has_value(), outcome.has_value()) << script;
    ASSERT_THAT((*lazy).validate(), IsEmpty()) << script;
    census.count("an unloaded chunk lists a cut link", !(*lazy)->cut_links.empty());

    (*lazy).unload_unused();
    lazy.commit();
    if (random.below(4) == 0) lazy.save();
    if (random.below(12) == 0) lazy.recover();
    unload_chunks(world, chunks);
    ASSERT_EQ(hash(*lazy), hash(world)) << script;
    load_chunks(world, chunks).value();
  }
  lazy.apply(console_editor, ChangeChunks{ChangeChunks::Action::pin, chunks}).value();
  EXPECT_EQ(arrangement_of(*lazy, estate), arrangement_of(world, estate));
  EXPECT_EQ(hash(*lazy), hash(world));
  EXPECT_THAT(census.rarer_than(50), IsEmpty());
}

}  // namespace
}  // namespace busbar
