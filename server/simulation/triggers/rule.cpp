#include "server/simulation/triggers/rule.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "common/arguments.hpp"
#include "common/text.hpp"
#include "server/simulation/grid/properties.hpp"

namespace busbar {
namespace {

using Step = Condition::Step;

// Brackets and operators need no spaces around them.
Words tokens_of(std::string_view text) {
  Words tokens;
  for (std::string_view word : split_words(text)) {
    while (!word.empty()) {
      const size_t length = word[0] == '(' || word[0] == ')' ? 1
                            : std::string_view("<=>!").contains(word[0])
                                ? word.find_first_not_of("<=>!")
                                : word.find_first_of("()<=>!");
      tokens.push_back(word.substr(0, length));
      word.remove_prefix(tokens.back().size());
    }
  }
  return tokens;
}

std::unexpected<Error> expected(std::string_view what, const Arguments& tokens) {
  return invalid(fmt::format("expected {}, not {}", what,
                             tokens.empty() ? "the end of the line" : quote(tokens.peek())));
}

std::string_view base_of(const Comparison& comparison) {
  return std::string_view(comparison.property).substr(0, comparison.property.find('.'));
}

Result<> check_value(const Comparison& comparison, ValueType type) {
  const std::string_view property = base_of(comparison);
  const std::string& word = comparison.word;
  if (type == ValueType::flag) {
    TRY(parse_flag(word, property));
  } else if (type == ValueType::facing) {
    TRY(find_name("facing", word, face_names));
  } else if (type == ValueType::face_mode) {
    TRY(find_name("face mode", word, face_mode_names));
  } else if (type != ValueType::type && (type != ValueType::number_or_none || word != "none")) {
    TRY(parse_decimal(word, fmt::format("a value of {}", property)));
    return {};
  }
  if (comparison.if_less == comparison.if_greater) return {};
  return invalid(fmt::format("{} is compared by = or != alone", quote(word)));
}

Result<Comparison> read_comparison(Arguments& tokens) {
  if (tokens.size() < 6) return invalid("a comparison is X Y Z PROPERTY OP VALUE");
  Comparison comparison{.position = TRY(tokens.position()), .property = lower_case(tokens.word())};
  const ValueType type = TRY(value_type_of(comparison.property));
  if (type == ValueType::position)
    return invalid("a condition cannot read root, which is arbitrary");

  constexpr std::array<std::string_view, 7> operators{"<", "<=", "=", "==", "!=", ">=", ">"};
  if (std::ranges::count(operators, tokens.peek()) == 0)
    return expected("<, <=, =, !=, >= or >", tokens);
  const std::string_view sign = tokens.word();
  comparison.if_less = sign.contains('<') || sign == "!=";
  comparison.if_equal = sign.contains('=') && sign != "!=";
  comparison.if_greater = sign.contains('>') || sign == "!=";

  comparison.word = lower_case(tokens.word());
  comparison.number = parse_amount(comparison.word);
  TRY(check_value(comparison, type));
  return comparison;
}

// `not` binds tighter than `and`, and `and` than `or`.
Result<> read_either(Arguments& tokens, int depth, Condition& out);

Result<> read_term(Arguments& tokens, int depth, Condition& out) {
  if (depth > max_nesting) {
    return fail(ErrorCode::too_large,
                fmt::format("a condition nests at most {} deep", max_nesting));
  }
  if (tokens.take("not")) {
    TRY(read_term(tokens, depth + 1, out));
    out.steps.push_back(Step::negate);
  } else if (tokens.take("(")) {
    TRY(read_either(tokens, depth + 1, out));
    if (!tokens.take(")")) return expected("')'", tokens);
  } else {
    out.comparisons.push_back(TRY(read_comparison(tokens)));
    out.steps.push_back(Step::compare);
  }
  return {};
}

Result<> read_both(Arguments& tokens, int depth, Condition& out) {
  TRY(read_term(tokens, depth, out));
  while (tokens.take("and")) {
    TRY(read_term(tokens, depth, out));
    out.steps.push_back(Step::both);
  }
  return {};
}

Result<> read_either(Arguments& tokens, int depth, Condition& out) {
  TRY(read_both(tokens, depth, out));
  while (tokens.take("or")) {
    TRY(read_both(tokens, depth, out));
    out.steps.push_back(Step::either);
  }
  return {};
}

}  // namespace

Result<Rule> parse_rule(std::string_view text) {
  if (text.size() > max_rule_bytes) {
    return fail(ErrorCode::too_large,
                fmt::format("a trigger has at most {} bytes", max_rule_bytes));
  }
  const Words words = tokens_of(text);
  Arguments tokens(words);
  Rule rule;
  if (!tokens.take("when")) return expected("'when'", tokens);
  TRY(read_either(tokens, 0, rule.when));
  if (tokens.take("for")) rule.hold = std::max<Tick>(TRY(tokens.integer("TICKS", 0, max_tick)), 1);
  if (tokens.take("until")) TRY(read_either(tokens, 0, rule.until));
  if (tokens.take("do")) {
    if (tokens.empty()) return expected("a command", tokens);
    rule.command = tokens.rest();
  }
  if (!tokens.empty())
    return expected("'and', 'or', or in this order 'for', 'until', 'do'", tokens);
  if (comparisons_of(rule).size() > max_comparisons) {
    return fail(ErrorCode::too_large,
                fmt::format("a trigger has at most {} comparisons", max_comparisons));
  }
  return rule;
}

Result<> check_rule(std::string_view text) {
  TRY(parse_rule(text));
  return {};
}

Result<> check_names(const Content& content, const Rule& rule) {
  for (const Comparison* comparison : comparisons_of(rule)) {
    if (value_type_of(comparison->property) == ValueType::type)
      TRY(find_type(content, comparison->word));
    if (const size_t dot = comparison->property.find('.'); dot != std::string::npos) {
      TRY(find_resource(content, comparison->property.substr(dot + 1)));
    }
  }
  return {};
}

std::vector<const Comparison*> comparisons_of(const Rule& rule) {
  std::vector<const Comparison*> all;
  for (const Condition* condition : {&rule.when, &rule.until}) {
    for (const Comparison& comparison : condition->comparisons) all.push_back(&comparison);
  }
  return all;
}

}  // namespace busbar
