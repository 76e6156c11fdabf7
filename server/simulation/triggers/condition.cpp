#include "server/simulation/triggers/condition.hpp"

#include <absl/container/inlined_vector.h>

#include <algorithm>
#include <compare>

#include "server/simulation/grid/properties.hpp"

namespace busbar::events {
namespace {

// A word is greater than any other, and than any number: a budget of none is no limit.
std::strong_ordering order_of(const world::Value& value, const world::Comparison& bound) {
  if (bound.number) {
    if (const auto* decimal = std::get_if<world::Decimal>(&value))
      return decimal->thousandths <=> *bound.number;
    if (const auto* count = std::get_if<int64_t>(&value))
      return Wide{*count} * unit <=> *bound.number;
  }
  return world::to_string(value) == bound.word ? std::strong_ordering::equal
                                               : std::strong_ordering::greater;
}

// A value moves one way only, so bisection finds the tick at which it meets or leaves the bound.
Result<Verdict> compare(const world::World& world, const world::Comparison& comparison,
                        Tick look_ahead) {
  const world::Gauge read = TRY(gauge(world, comparison.position, comparison.property));
  const std::strong_ordering order = order_of(read(world.tick), comparison);
  const auto is_same_at = [&](Tick tick) { return order_of(read(tick), comparison) == order; };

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
  return Verdict{holds, other};
}

}  // namespace

Result<Verdict> judge(const world::World& world, const world::Condition& condition,
                      Tick look_ahead) {
  using enum world::Condition::Step;
  absl::InlinedVector<bool, 8> stack;
  Tick lasts_until = world::never;
  auto comparison = condition.comparisons.begin();
  for (const world::Condition::Step step : condition.steps) {
    if (step == world::Condition::Step::compare) {
      const Verdict verdict = TRY(events::compare(world, *comparison++, look_ahead));
      stack.push_back(verdict.holds);
      lasts_until = std::min(lasts_until, verdict.lasts_until);
    } else if (step == negate) {
      stack.back() = !stack.back();
    } else {
      const bool second = stack.back();
      stack.pop_back();
      stack.back() = step == both ? stack.back() && second : stack.back() || second;
    }
  }
  return Verdict{!stack.empty() && stack.back(), lasts_until};
}

}  // namespace busbar::events
