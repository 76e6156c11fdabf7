// The commands that work a block that is there.

#include <fmt/core.h>

#include <array>
#include <limits>

#include "client-test/terminal/commands.hpp"
#include "common/text.hpp"

namespace busbar::terminal {

namespace edit = client::edit;

namespace {

Result<std::string> set(Session& session, Arguments& arguments) {
  const Position at = TRY(arguments.position(session.you));
  const std::string name = TRY(arguments.name("PROPERTY"));
  const std::string value = TRY(arguments.word("VALUE"));
  TRY(arguments.finish());
  TRY(session.client.edit(edit::set(at, {name, value})));
  return fmt::format("set {} to {}\n", name, value);
}

Result<edit::Transfer> read_transfer(Arguments& arguments) {
  const std::string text = TRY(arguments.word("AMOUNT"));
  const std::optional<Wide> amount = parse_amount(text);
  if (!amount || *amount < 0 || *amount > std::numeric_limits<Amount>::max()) {
    return invalid(fmt::format("AMOUNT must be a number such as 2 or 0.125, not {}", quote(text)));
  }
  edit::Transfer transfer{.amount = static_cast<Amount>(*amount)};
  if (!arguments.empty()) transfer.resource = TRY(arguments.name("RESOURCE"));
  if (transfer.resource == "simulate") {
    transfer = {.amount = transfer.amount, .simulate = true};
  } else if (!arguments.empty()) {
    TRY(arguments.choice("word", std::array{"simulate"}));
    transfer.simulate = true;
  }
  TRY(arguments.finish());
  return transfer;
}

template <v1::Edit (*make_edit)(Position, const edit::Transfer&)>
Result<std::string> transfer(Session& session, Arguments& arguments) {
  const Position at = TRY(arguments.position(session.you));
  const edit::Transfer asked = TRY(read_transfer(arguments));
  const v1::EditResult result = TRY(session.client.edit(make_edit(at, asked)));
  return fmt::format("{} {}\n", asked.simulate ? "would move" : "moved",
                     format_amount(result.moved()));
}

}  // namespace

std::vector<Command> machine_commands() {
  constexpr std::string_view usage = "X Y Z AMOUNT [RESOURCE] [simulate]";
  return {
      {"set", "X Y Z PROPERTY VALUE", "change a setting, such as enabled or load", set},
      {"insert", usage, "put an amount into a pool or a storage", transfer<edit::insert>},
      {"extract", usage, "take an amount out of one", transfer<edit::extract>},
  };
}

}  // namespace busbar::terminal
