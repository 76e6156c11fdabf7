#pragma once

// The part of etcd's v3 JSON gateway that a cluster uses. Keys are relative to the prefix.

#include <atomic>
#include <functional>
#include <mutex>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <vector>

#include "server/cluster/config.hpp"
#include "server/cluster/etcd/channel.hpp"

namespace busbar::cluster {

using Revision = int64_t;
using Lease = int64_t;

// A key as it is, or as it is to become.
struct Entry {
  std::string key;
  std::optional<std::string> value;  // None if it is absent.
  Revision revision = 0;             // Of its last change. 0 for a key that was read and is absent.
  Lease lease = 0;                   // Only for writing.
};

struct Entries {
  std::vector<Entry> entries;
  Revision revision = 0;
};

// Any thread may call it. Each call tries every endpoint, from the one that answered last. It fails
// as `not_allowed` if etcd refuses the user; after any other error a write may still take effect.
class Etcd {
 public:
  static constexpr size_t max_changes = 128;  // Of one transaction, as etcd is set by default.
  static constexpr size_t page_keys = 5000;

  static Result<std::unique_ptr<Etcd>> create(const ClusterConfig& settings);

  Result<Entry> get(const std::string& key);
  Result<Entries> get_all();

  // Makes the changes if each of `expected` still has its revision, and gives their revision, or
  // else nothing. A try whose answer was lost is known by the value of the first change.
  Result<std::optional<Revision>> commit(const std::vector<Entry>& expected,
                                         const std::vector<Entry>& changes);

  Result<Lease> grant(size_t seconds);
  // Tells whether it still lives.
  Result<bool> renew(Lease lease);
  Result<> revoke(Lease lease);

  // Such as "NOSPACE", under which etcd takes no more writes.
  Result<std::vector<std::string>> alarms();

  // Reports all that happens after that revision, until the connection ends or the endpoint fails
  // another call.
  void watch(Revision after, const WaitLimit& wait_limit,
             const std::function<void(const Entries&)>& report);

 private:
  Etcd() = default;

  Result<nlohmann::json> call(std::string_view path, const nlohmann::json& request);
  Result<nlohmann::json> call_as_user(const Url& url, HttpPost request);
  Result<nlohmann::json> exchange(const Url& url, const HttpPost& request,
                                  const WaitLimit& wait_limit);
  Result<std::string> log_in(const Url& url);
  [[nodiscard]] std::optional<std::string> token() const;
  [[nodiscard]] nlohmann::json whole_range() const;
  [[nodiscard]] Entry entry_from(const nlohmann::json& pair) const;

  ClusterConfig settings_;
  std::vector<Url> endpoints_;
  Tls tls_;
  std::atomic<size_t> failures_ = 0;  // Modulo their number, it is the endpoint in use.
  mutable std::mutex token_mutex_;
  std::optional<std::string> token_;  // Empty while etcd has authentication off.
  // etcd takes a tenth of a second to check a password, so a wrong one is tried ever more rarely.
  std::optional<Error> refusal_;
  std::chrono::milliseconds refusal_delay_{};
  std::chrono::steady_clock::time_point next_login_;
};

}  // namespace busbar::cluster
