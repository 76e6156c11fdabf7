#include "server/simulation/triggers/condition.hpp"

#include <algorithm>
#include <compare>

#include "common/small_vector.hpp"
#include "server/simulation/grid/properties.hpp"

namespace busbar {
namespace {

// A word is greater than any other, and than any number: a budget of none is no limit.
std::strong_ordering order_of(const Content& content, const Value& value, const Comparison& bound) {
  if (bound.number) {
    if (const auto* decimal = std::get_if<Decimal>(&value))
      return decimal->thousandths <=> *bound.number;
    if (const auto* count = std::get_if<int64_t>(&value))
      return Wide{*count} * unit <=> *bound.number;
  }
  const std::string word = to_string(value);
  const bool is_same =
      word == bound.word ||
      (bound.property == "block" && type_named(content, bound.word) == type_named(content, word));
  return is_same ? std::strong_ordering::equal : std::strong_ordering::greater;
}

// A value moves one way only, so bisection finds the tick at which it meets or leaves the bound.
Result<Evaluation> compare(const World& world, const Comparison& comparison, Tick look_ahead) {
  const Gauge read = TRY(gauge(world, comparison.position, comparison.property));
  const auto order_at = [&](Tick tick) { return order_of(*world.content, read(tick), comparison); };
  const std::strong_ordering order = order_at(world.tick);
  const auto is_same_at = [&](Tick tick) { return order_at(tick) == order; };

  Tick same = world.tick;
  Tick other = world.tick + look_ahead;
  if (look_ahead > 1 && is_same_at(other)) same = other;
  while (other - same > 1) {
    const Tick middle = same + (other - same) / 2;
    (is_same_at(middle) ? same : other) = middle;
  }
  const bool holds = std::is_lt(order)   ? comparison.if_less
                     : std::is_gt(order) ? comparison.if_greater
                                         : comparison.if_equal;
  return Evaluation{holds, other};
}

}  // namespace

Result<Evaluation> evaluate(const World& world, const Condition& condition, Tick look_ahead) {
  using enum Condition::Step;
  SmallVector<bool, 8> stack;
  Tick lasts_until = never;
  auto comparison = condition.comparisons.begin();
  for (const Condition::Step step : condition.steps) {
    if (step == Condition::Step::compare) {
      const Evaluation evaluation = TRY(busbar::compare(world, *comparison++, look_ahead));
      stack.push_back(evaluation.holds);
      lasts_until = std::min(lasts_until, evaluation.lasts_until);
    } else if (step == negate) {
      stack.back() = !stack.back();
    } else {
      const bool second = stack.back();
      stack.pop_back();
      stack.back() = step == both ? stack.back() && second : stack.back() || second;
    }
  }
  return Evaluation{!stack.empty() && stack.back(), lasts_until};
}

}  // namespace busbar
