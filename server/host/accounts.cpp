#include "server/host/accounts.hpp"

#include <absl/strings/escaping.h>
#include <openssl/rand.h>
#include <openssl/sha.h>

#include <algorithm>
#include <array>
#include <stdexcept>

#include "common/text.hpp"

namespace busbar::host {
namespace {

std::string to_hex(std::span<const unsigned char> bytes) {
  return absl::BytesToHexString({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

std::unexpected<Error> refuse(std::string message) {
  return fail(ErrorCode::not_allowed, std::move(message));
}

Result<Role> unless_barred(const Roster& roster, const std::string& name, Role role) {
  if (const auto ban = roster.bans.find(name); ban != roster.bans.end()) {
    return refuse(ban->second.empty() ? "you are banned" : "you are banned: " + ban->second);
  }
  if (roster.whitelist_on && !roster.whitelist.contains(name) &&
      (!roster.accounts.contains(name) || role != Role::admin)) {
    return refuse("you are not on the whitelist");
  }
  return role;
}

}  // namespace

std::string random_hex(size_t bytes) {
  std::vector<unsigned char> random(bytes);
  if (RAND_bytes(random.data(), static_cast<int>(bytes)) != 1)
    throw std::runtime_error("no source of randomness");
  return to_hex(random);
}

std::string new_token() { return "busbar_" + random_hex(32); }

// A token is 256 random bits, so a fast hash with no salt is as good as any.
std::string hash_token(std::string_view token) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> hash{};
  SHA256(reinterpret_cast<const unsigned char*>(token.data()), token.size(), hash.data());
  return to_hex(hash);
}

Result<Role> admit(const Roster& roster, const Credentials& credentials,
                   std::optional<Role> guest_role) {
  const std::string name = lower_case(credentials.name);
  const auto account = roster.accounts.find(name);
  const bool has_account = account != roster.accounts.end();
  Role role = Role::spectator;
  if (credentials.token_hash) {
    // The time that this takes can tell only of a hash, which lets no one in.
    const auto token = roster.tokens.find(*credentials.token_hash);
    if (token == roster.tokens.end() || token->second != name || !has_account)
      return refuse("that token is wrong, revoked, or for another name");
    role = account->second;
  } else {
    if (!guest_role)
      return refuse("this server needs a token; its admin can make one with 'token create'");
    const auto is_its = [&](const auto& token) { return token.second == name; };
    if (has_account && std::ranges::any_of(roster.tokens, is_its))
      return refuse("that name needs its token");
    role = has_account ? std::min(account->second, *guest_role) : *guest_role;
  }

  return unless_barred(roster, name, role);
}

Result<Role> role_of(const Roster& roster, const std::string& name) {
  const auto account = roster.accounts.find(name);
  if (account == roster.accounts.end()) return refuse("its account is gone");
  return unless_barred(roster, name, account->second);
}

Result<> check_may_edit(const WorldOptions& options, Role role) {
  if (role == Role::spectator) return refuse("a spectator cannot edit");
  if (role < Role::backend && options.backends_only)
    return refuse("only backends may edit this world");
  return {};
}

Accounts::Accounts(storage::Database file, Roster roster)
    : file_(std::move(file)),
      in_file_(std::make_shared<const Roster>(std::move(roster))),
      roster_(in_file_) {}

std::shared_ptr<const Roster> Accounts::roster() const {
  const std::scoped_lock lock(roster_mutex_);
  return roster_;
}

Result<> Accounts::change(const Edit& edit) {
  if (delegate_) return delegate_(edit);
  const std::scoped_lock lock(file_mutex_);
  const auto after = std::make_shared<Roster>(*in_file_);
  TRY(edit(*after));
  TRY(write_roster(file_, *in_file_, *after));
  in_file_ = after;
  take_effect(after);
  return {};
}

Result<> Accounts::follow(std::shared_ptr<const Roster> roster) {
  const std::scoped_lock lock(file_mutex_);
  take_effect(roster);
  TRY(write_roster(file_, *in_file_, *roster));
  in_file_ = std::move(roster);
  return {};
}

void Accounts::take_effect(std::shared_ptr<const Roster> roster) {
  {
    const std::scoped_lock lock(roster_mutex_);
    roster_ = std::move(roster);
  }
  if (listener_) listener_();
}

void Accounts::set_listener(std::function<void()> listener) {
  const std::scoped_lock lock(file_mutex_);
  listener_ = std::move(listener);
}

Result<> Accounts::checkpoint() {
  const std::scoped_lock lock(file_mutex_);
  return file_.checkpoint();
}

Result<> Accounts::hold_file(bool hold) {
  const std::scoped_lock lock(file_mutex_);
  return file_.set_automatic_checkpoints(!hold);
}

Result<> Accounts::copy_to(const std::string& path) {
  const std::scoped_lock lock(file_mutex_);
  return file_.copy_to(path);
}

}  // namespace busbar::host
