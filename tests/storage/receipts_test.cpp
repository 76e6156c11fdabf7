#include <gtest/gtest.h>

#include "server/storage/receipts.hpp"

namespace busbar::storage {
namespace {

// The result, or "new", "refused" or "too old".
std::string fate(const Receipts& receipts, const std::string& client, uint64_t number) {
  const auto found = receipts.find(client, number);
  if (!found) return "new";
  if (*found) return std::string(**found);
  return found->error().code == ErrorCode::too_old ? "too old" : "refused";
}

TEST(Receipts, KeepTheFirstResultOfEachClientsRequest) {
  Receipts receipts;
  receipts.add({"ada 1", 2, 0, "first"});
  receipts.add({"ada 1", 2, 0, "again"});
  EXPECT_EQ(fate(receipts, "ada 1", 1), "refused");
  EXPECT_EQ(fate(receipts, "ada 1", 2), "first");
  EXPECT_EQ(fate(receipts, "ada 1", 3), "new");
  EXPECT_EQ(fate(receipts, "ada 2", 2), "new");
}

TEST(Receipts, DropAResultThatWasSeenButStillKnowItsRequest) {
  Receipts receipts;
  receipts.add({"ada", 1, 0, "one"});
  receipts.add({"ada", 2, 1, "two"});
  EXPECT_EQ(fate(receipts, "ada", 1), "too old");
  EXPECT_EQ(fate(receipts, "ada", 2), "two");
}

TEST(Receipts, DropAClientsOldestResultsOnlyOnceItHasNoRoom) {
  Receipts receipts;
  const std::string result(Receipts::max_bytes_a_client(false) / 3, 'x');
  for (uint64_t number = 1; number <= 3; ++number) receipts.add({"ada", number, 0, result});
  receipts.add({"ada", 4});
  EXPECT_EQ(fate(receipts, "ada", 1), result);
  EXPECT_FALSE(receipts.has_room("ada", 0));
  EXPECT_TRUE(receipts.has_room("ada", 1));

  receipts.add({"ada", 5, 0, result});
  EXPECT_EQ(fate(receipts, "ada", 1), "too old");
  EXPECT_EQ(fate(receipts, "ada", 2), result);
}

TEST(Receipts, OfOnePlayerPushOutOnlyTheirOwn) {
  Receipts receipts;
  receipts.add({"ada 1", 1, 0, "kept"});
  const std::string result(Receipts::max_bytes_a_client(false), 'x');
  for (int id = 0; id < 100; ++id) receipts.add({"eve " + std::to_string(id), 1, 0, result});
  EXPECT_EQ(fate(receipts, "eve 0", 1), "too old");
  EXPECT_EQ(fate(receipts, "eve 99", 1), result);
  EXPECT_EQ(fate(receipts, "ada 1", 1), "kept");
}

TEST(Receipts, OfAGameOutlastAnyNumberOfBuilders) {
  Receipts receipts;
  const std::string result(Receipts::max_bytes_a_client(false), 'x');
  receipts.add({"game 1", 1, 0, result + result, true});
  for (int name = 0; name < 100; ++name) receipts.add({std::to_string(name) + " 1", 1, 0, result});
  EXPECT_EQ(fate(receipts, "game 1", 1), result + result);
}

TEST(Receipts, AreRebuiltFromTheirList) {
  Receipts receipts;
  receipts.add({"ada", 5, 3, "five"});
  receipts.add({"ada", 7});
  receipts.add({"bob", 0, 7});
  Receipts rebuilt;
  for (const Receipt& answer : receipts.all()) rebuilt.add(answer);
  for (uint64_t number = 1; number < 10; ++number) {
    EXPECT_EQ(fate(rebuilt, "ada", number), fate(receipts, "ada", number));
    EXPECT_EQ(fate(rebuilt, "bob", number), fate(receipts, "bob", number));
  }
}

}  // namespace
}  // namespace busbar::storage
