#include "server/simulation/topology/topology.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <vector>

namespace busbar::topology {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

constexpr FaceSet to(Face face) { return static_cast<FaceSet>(1U << index_of(face)); }

class Line : public testing::Test {
 protected:
  // Blocks at x = 0 to `length` - 1.
  void lay(int32_t length) {
    for (int32_t x = 0; x < length; ++x) topology.add({x, 0, 0}, x == 0 ? 0 : to(Face::west));
  }
  [[nodiscard]] NetworkId at(int32_t x) const { return *topology.network_at({x, 0, 0}); }

  // Notes an event with the sizes that its listener sees.
  template <typename... Ids>
  std::function<void(Ids...)> note(const char* event) {
    return [this, event](Ids... networks) {
      events.push_back(
          (std::string(event) + ... + (" " + std::to_string(topology.size(networks)))));
    };
  }

  std::vector<std::string> events;
  Topology topology{{note<NetworkId>("created"), note<NetworkId>("destroyed"),
                     note<NetworkId, NetworkId>("merging"), note<NetworkId, NetworkId>("split")}};
};

TEST_F(Line, GrowsAndShrinksInSilence) {
  lay(100);
  for (int32_t x = 0; x < 100; ++x) topology.remove({x, 0, 0});
  EXPECT_THAT(events, ElementsAre("created 1", "destroyed 1"));
  EXPECT_EQ(topology.network_at({0, 0, 0}), std::nullopt);
  EXPECT_EQ(topology.validate(), "");
}

TEST_F(Line, LargerPartKeepsTheIdAndTheRootStaysPut) {
  lay(100);
  const NetworkId id = at(0);
  topology.cut({29, 0, 0}, Face::east);
  EXPECT_EQ(at(30), id);
  EXPECT_EQ(topology.root(at(29)), (Position{0, 0, 0}));
  topology.link({30, 0, 0}, Face::west);
  EXPECT_EQ(at(0), id);
  EXPECT_THAT(events, ElementsAre("created 1", "split 70 30", "merging 70 30"));
}

TEST_F(Line, SeveralPartsComeOffOneAtATime) {
  lay(100);
  topology.remove(std::array{Selection{{8, 0, 0}, bit_of({10, 0, 0})},
                             Selection{{28, 0, 0}, bit_of({31, 0, 0})}});
  EXPECT_THAT(events, ElementsAre("created 1", "split 78 20", "split 68 10"));
}

TEST_F(Line, IdsAreUsedAgain) {
  lay(1);
  const NetworkId id = at(0);
  topology.remove({0, 0, 0});
  topology.add({500, 0, 0}, 0);
  EXPECT_EQ(at(500), id);
}

TEST_F(Line, MarkGoesWithItsBlock) {
  lay(100);
  for (const int32_t x : {1, 2, 50, 99}) topology.set_mark({x, 0, 0}, true);
  topology.remove({50, 0, 0});
  topology.add({50, 0, 0}, to(Face::west));
  std::vector<Position> marks;
  topology.list_marks(at(0), marks);
  EXPECT_THAT(marks, UnorderedElementsAre(Position{1, 0, 0}, Position{2, 0, 0}));
  EXPECT_EQ(topology.mark_count(at(99)), 1U);
}

TEST_F(Line, SpanOfOneBlockActsLikeTheBlock) {
  lay(10);
  const Position block{5, 0, 0};
  topology.remove(std::array{Selection{brick_of(block), bit_of(block)}});
  Addition addition{brick_of(block), bit_of(block)};
  addition.links[index_of(Face::east)] = addition.links[index_of(Face::west)] = addition.blocks;
  topology.add(std::array{addition});
  EXPECT_THAT(events, ElementsAre("created 1", "split 5 4", "merging 5 4"));
  EXPECT_EQ(topology.size(at(0)), 10U);
}

TEST_F(Line, EmptyEditsChangeNothing) {
  topology.add(std::array{Addition{}});
  topology.remove(std::array{Selection{}});
  EXPECT_THAT(topology.survey(std::array{Selection{}}), IsEmpty());
  EXPECT_THAT(topology.pieces({}), IsEmpty());
  EXPECT_THAT(events, IsEmpty());
  EXPECT_EQ(topology.validate(), "");
}

TEST(Topology, FindsNothingOutsideTheWorld) {
  Topology topology;
  topology.add({0, min_y, 0}, 0);
  EXPECT_EQ(topology.network_at({0, max_y + 1, 0}), std::nullopt);
}

TEST(Topology, DoesNotLinkTheTopOfTheWorldToItsBottom) {
  Topology topology;
  topology.add({0, max_y, 0}, 0);
  topology.add({0, min_y, 0}, 0);
  topology.remove({0, min_y, 0});
  EXPECT_EQ(topology.size(*topology.network_at({0, max_y, 0})), 1U);
  EXPECT_EQ(topology.validate(), "");
}

}  // namespace
}  // namespace busbar::topology
