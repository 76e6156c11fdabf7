// Commands on who may come in, and as what.

#include <fmt/core.h>

#include "common/text.hpp"
#include "server/console/registry.hpp"

namespace busbar::console {
namespace {

using host::Role;
using host::Roster;

constexpr size_t max_reason_bytes = 256;

// Changes the roster for one player. In the answer, `outcome` follows the name.
Result<Answer> change_for(Session& session, std::string_view player, std::string_view outcome,
                          const std::function<void(Roster&, const std::string&)>& edit,
                          bool needs_account = false) {
  TRY(check_name(player, "a player's name"));
  const std::string name = lower_case(player);
  TRY(session.host.accounts().change([&](Roster& roster) -> Result<> {
    if (needs_account && !roster.accounts.contains(name)) {
      return fail(ErrorCode::not_found,
                  fmt::format("{0} has no account; 'account set {0} ROLE' makes one", name));
    }
    edit(roster, name);
    return {};
  }));
  return Answer{name, fmt::format("{} {}", name, outcome)};
}

Result<Answer> give_role(Session& session, std::string_view player, Role role) {
  return change_for(session, player, fmt::format("has the role {}", name_of(role)),
                    [&](Roster& roster, const std::string& name) { roster.accounts[name] = role; });
}

Result<Answer> account_set(Session& session, Arguments& arguments) {
  const std::string_view player = arguments.word();
  return give_role(session, player, TRY(storage::parse_role(arguments.word())));
}

Result<Answer> op(Session& session, Arguments& arguments) {
  return give_role(session, arguments.word(), Role::admin);
}

Result<Answer> deop(Session& session, Arguments& arguments) {
  return change_for(session, arguments.word(), "is no admin",
                    [](Roster& roster, const std::string& name) {
                      Role& role = roster.accounts.try_emplace(name, Role::builder).first->second;
                      if (role == Role::admin) role = Role::builder;
                    });
}

Result<Answer> account_remove(Session& session, Arguments& arguments) {
  const auto remove = [](Roster& roster, const std::string& name) {
    roster.accounts.erase(name);
    std::erase_if(roster.tokens, [&](const auto& token) { return token.second == name; });
  };
  return change_for(session, arguments.word(), "has no account and no token now", remove,
                    /*needs_account=*/true);
}

Result<Answer> account_list(Session& session, Arguments& /*none*/) {
  const auto roster = session.host.accounts().roster();
  Json rows = Json::array();
  for (const auto& [name, role] : roster->accounts)
    rows.push_back({{"name", name}, {"role", name_of(role)}});
  return Answer{std::move(rows)};
}

Result<Answer> token_create(Session& session, Arguments& arguments) {
  const std::string token = host::new_token();
  const std::string hash = host::hash_token(token);
  const Answer made =
      TRY(change_for(session, arguments.word(), "", [&](Roster& roster, const std::string& name) {
        roster.accounts.try_emplace(name, Role::builder);
        roster.tokens[hash] = name;
      }));
  return Answer{{{"name", made.value}, {"id", host::token_id(hash)}, {"token", token}}};
}

Result<Answer> token_revoke(Session& session, Arguments& arguments) {
  const std::string id = lower_case(arguments.word());
  TRY(session.host.accounts().change([&](Roster& roster) -> Result<> {
    if (std::erase_if(roster.tokens,
                      [&](const auto& token) { return host::token_id(token.first) == id; }) > 0)
      return {};
    // Not repeated here, in case the token itself was typed.
    return fail(ErrorCode::not_found, "no token has that id; 'token list' shows them");
  }));
  return Answer{id, fmt::format("{} is revoked", id)};
}

Result<Answer> token_list(Session& session, Arguments& /*none*/) {
  const auto roster = session.host.accounts().roster();
  Json rows = Json::array();
  for (const auto& [hash, name] : roster->tokens)
    rows.push_back({{"name", name}, {"id", host::token_id(hash)}});
  return Answer{std::move(rows)};
}

Result<Answer> ban(Session& session, Arguments& arguments) {
  const std::string_view player = arguments.word();
  const std::string_view reason = arguments.rest();
  if (reason.size() > max_reason_bytes)
    return invalid(fmt::format("a reason has up to {} bytes", max_reason_bytes));
  return change_for(session, player, "is banned", [&](Roster& roster, const std::string& name) {
    roster.bans[name] = printable(reason);
  });
}

Result<Answer> pardon(Session& session, Arguments& arguments) {
  return change_for(session, arguments.word(), "is not banned",
                    [](Roster& roster, const std::string& name) { roster.bans.erase(name); });
}

Result<Answer> banlist(Session& session, Arguments& /*none*/) {
  const auto roster = session.host.accounts().roster();
  Json rows = Json::array();
  for (const auto& [name, reason] : roster->bans)
    rows.push_back({{"name", name}, {"reason", reason}});
  return Answer{std::move(rows)};
}

template <bool listed>
Result<Answer> whitelist_name(Session& session, Arguments& arguments) {
  return change_for(session, arguments.word(),
                    listed ? "is on the whitelist" : "is not on the whitelist",
                    [](Roster& roster, const std::string& name) {
                      roster.whitelist.erase(name);
                      if (listed) roster.whitelist.insert(name);
                    });
}

template <bool on>
Result<Answer> whitelist_switch(Session& session, Arguments& /*none*/) {
  TRY(session.host.accounts().change([](Roster& roster) {
    roster.whitelist_on = on;
    return Result<>();
  }));
  return Answer{on, on ? "the whitelist is on" : "the whitelist is off"};
}

Result<Answer> whitelist_list(Session& session, Arguments& /*none*/) {
  const auto roster = session.host.accounts().roster();
  return Answer{{{"on", roster->whitelist_on}, {"names", roster->whitelist}}};
}

}  // namespace

void add_account_commands(Registry& registry) {
  registry.add({"account set", "NAME ROLE", "makes an account, or changes its role", account_set});
  registry.add({"account remove", "NAME", "deletes an account and its tokens", account_remove});
  registry.add({"account list", "", "lists the accounts", account_list});
  registry.add({"op", "NAME", "makes a player an admin", op});
  registry.add({"deop", "NAME", "makes an admin a builder", deop});
  registry.add({"token create", "NAME", "makes a token, and shows it this once", token_create});
  registry.add({"token revoke", "ID", "ends a token and its connections", token_revoke});
  registry.add({"token list", "", "lists the tokens' ids", token_list});
  registry.add({"ban", "NAME [REASON...]", "keeps a player out", ban});
  registry.add({"pardon", "NAME", "lifts a ban", pardon});
  registry.add({"banlist", "", "lists the bans", banlist});
  registry.add(
      {"whitelist on", "", "lets only those on the list, and admins, in", whitelist_switch<true>});
  registry.add({"whitelist off", "", "ends that", whitelist_switch<false>});
  registry.add({"whitelist add", "NAME", "puts a player on the list", whitelist_name<true>});
  registry.add({"whitelist remove", "NAME", "takes a player off it", whitelist_name<false>});
  registry.add({"whitelist list", "", "shows the list", whitelist_list});
}

}  // namespace busbar::console
