#include "server/simulation/triggers/rule.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "server/simulation/triggers/condition.hpp"
#include "tests/simulation/kit/sandbox.hpp"

namespace busbar {
namespace {

TEST(Rule, ComparesNumbersAndWordsAndBindsAsUsual) {
  Inspected world(small_pack());
  put_row(world, {"cell stored=150", "source"});
  const auto holds = [&](std::string_view condition) {
    return evaluate(world, parse_rule(fmt::format("WHEN {}", condition)).value().when, 1)
        .value()
        .holds;
  };
  for (const char* truth :
       {"0 0 0 fill = 0.5", "0 0 0 stored.energy >= 150", "0 0 0 stored < 150.001",
        "0 0 0 block == Cell", "0 0 0 enabled != false", "1 0 0 budget = none", "1 0 0 budget > 99",
        "0 0 0 priority <= 0"}) {
    EXPECT_TRUE(holds(truth)) << truth;
    EXPECT_FALSE(holds(fmt::format("not {}", truth))) << truth;
  }
  const std::string_view yes = "0 0 0 fill > 0";
  const std::string_view no = "0 0 0 fill < 0";
  EXPECT_TRUE(holds(fmt::format("{0} or {0} and {1}", yes, no)));
  EXPECT_FALSE(holds(fmt::format("({0} or {0}) and {1}", yes, no)));
  EXPECT_FALSE(holds(fmt::format("not {1} and {1}", yes, no)));
}

TEST(Rule, RefusesWhatItCannotReadAndSaysWhy) {
  std::string long_chain = "when 0 0 0 fill < 1";
  for (size_t i = 0; i < max_comparisons; ++i) long_chain += " or 0 0 0 fill < 1";
  for (const auto& [text, cause] : std::initializer_list<std::pair<std::string, const char*>>{
           {"0 0 0 fill < 1", "when"},
           {"when 0 0 0 fil < 1", "did you mean 'fill'"},
           {"when 0 0 0 root = 1", "root"},
           {"when 0 0 0 fill < full", "full"},
           {"when (0 0 0 fill < 1", ")"},
           {"when 0 0 0 fill < 1 for -1", "TICKS"},
           {"when 0 0 0 fill < 1 do", "a command"},
           {"when " + std::string(max_nesting + 1, '(') + "0 0 0 fill < 1", "16"},
           {long_chain, "32"},
           {"when " + std::string(max_rule_bytes, '('), "1024"}}) {
    const Result<Rule> rule = parse_rule(text);
    EXPECT_THAT(rule ? "" : rule.error().message, testing::HasSubstr(cause)) << text;
  }
}

}  // namespace
}  // namespace busbar
