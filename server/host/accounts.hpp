#pragma once

#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "server/simulation/batch.hpp"
#include "server/storage/account_file.hpp"

namespace busbar::host {

using storage::Role;
using storage::Roster;

// What a client said of itself. The token is kept only as its hash.
struct Credentials {
  std::string name;
  std::optional<std::string> token_hash;
};

// That many random bytes, in hex.
std::string random_hex(size_t bytes);
std::string new_token();
std::string hash_token(std::string_view token);

// What the console calls a token. It gives away nothing of it.
inline std::string token_id(const std::string& hash) { return hash.substr(0, 12); }

// The role that the roster gives. A client without a token gets at most `guest_role`, and if there
// is none it is refused.
Result<Role> admit(const Roster& roster, const Credentials& credentials,
                   std::optional<Role> guest_role);

// The same for one who has shown a token before. The name is in lower case.
Result<Role> role_of(const Roster& roster, const std::string& name);

Result<> check_may_edit(const WorldOptions& options, Role role);

// The roster and its file, for any thread.
class Accounts {
 public:
  Accounts(storage::Database file, Roster roster);

  // It never waits for the disk.
  [[nodiscard]] std::shared_ptr<const Roster> roster() const;

  using Edit = std::function<Result<>(Roster&)>;
  // The change takes effect once it is durable, and not if either fails. `edit` may run again.
  Result<> change(const Edit& edit);

  // Leaves all changes to a cluster, which tells of each through `follow`. The file is then a copy.
  void delegate(std::function<Result<>(const Edit&)> change) { delegate_ = std::move(change); }
  // It takes effect even if the file cannot be written.
  Result<> follow(std::shared_ptr<const Roster> roster);

  // Called after each change, on the thread that made it.
  void set_listener(std::function<void()> listener);

  Result<> checkpoint();
  // While it is held, the file stays as it is and only its log grows, so that it can be copied.
  Result<> hold_file(bool hold);
  Result<> copy_to(const std::string& path);

 private:
  void take_effect(std::shared_ptr<const Roster> roster);

  std::function<Result<>(const Edit&)> delegate_;
  std::mutex file_mutex_;
  storage::Database file_;
  std::shared_ptr<const Roster> in_file_;
  std::function<void()> listener_;
  mutable std::mutex roster_mutex_;
  std::shared_ptr<const Roster> roster_;
};

}  // namespace busbar::host
