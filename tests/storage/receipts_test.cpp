#include <gtest/gtest.h>

#include "server/storage/receipts.hpp"

namespace busbar::storage {
namespace {

TEST(Receipts, KeepTheFirstResultOfEachClientsRequest) {
  Receipts receipts;
  receipts.add({"ada", 1, 0, "first"});
  receipts.add({"ada", 1, 0, "again"});
  EXPECT_EQ(receipts.find("ada", 1), "first");
  EXPECT_EQ(receipts.find("ada", 2), std::nullopt);
  EXPECT_EQ(receipts.find("bob", 1), std::nullopt);
}

TEST(Receipts, DropAResultThatWasSeenButStillKnowItsRequest) {
  Receipts receipts;
  receipts.add({"ada", 1, 0, "one"});
  receipts.add({"ada", 2, 1, "two"});
  EXPECT_EQ(receipts.find("ada", 1), "");
  EXPECT_EQ(receipts.find("ada", 2), "two");
}

TEST(Receipts, DropAClientsOldestResultsPastItsBound) {
  Receipts receipts;
  const std::string result(Receipts::max_bytes_a_client / 3, 'x');
  for (uint64_t number = 1; number <= 3; ++number) receipts.add({"ada", number, 0, result});
  EXPECT_EQ(receipts.find("ada", 1), "");
  EXPECT_EQ(receipts.find("ada", 2), result);
}

TEST(Receipts, ForgetTheClientThatWasHeardFromLeastRecently) {
  Receipts receipts;
  const std::string result(Receipts::max_bytes_a_client / 2, 'x');
  receipts.add({"regular", 1, 0, "kept"});
  for (size_t client = 0; client * result.size() < Receipts::max_bytes; ++client) {
    receipts.add({std::to_string(client), 1, 0, result});
    receipts.add({.client = "regular"});
  }
  EXPECT_EQ(receipts.find("0", 1), std::nullopt);
  EXPECT_EQ(receipts.find("1", 1), result);
  EXPECT_EQ(receipts.find("regular", 1), "kept");
}

TEST(Receipts, AreRebuiltFromTheirList) {
  Receipts receipts;
  receipts.add({"ada", 5, 3, "five"});
  receipts.add({"bob", 0, 7});
  Receipts rebuilt;
  for (const Receipt& answer : receipts.all()) rebuilt.add(answer);
  for (uint64_t number = 1; number < 10; ++number) {
    EXPECT_EQ(rebuilt.find("ada", number), receipts.find("ada", number));
    EXPECT_EQ(rebuilt.find("bob", number), receipts.find("bob", number));
  }
}

}  // namespace

}  // namespace busbar::storage
