#pragma once

#include <absl/container/flat_hash_map.h>

#include <optional>
#include <string>

#include "busbar/v1/protocol.pb.h"
#include "server/net/config.hpp"
#include "server/net/session/world_service.hpp"
#include "server/net/transport/byte_stream.hpp"

namespace busbar::net {

// Who gets in and how much they may ask: the settings, with the counts that they limit.
class Admission {
 public:
  static Result<Admission> from(const NetConfig& settings);

  [[nodiscard]] const NetConfig& settings() const { return settings_; }
  [[nodiscard]] bool on_loopback() const { return on_loopback_; }
  // None if tokens are required.
  [[nodiscard]] std::optional<host::Role> guest_role() const { return guest_role_; }

  // The same for one client. Unless the settings say so, one behind a proxy is no admin.
  [[nodiscard]] std::optional<host::Role> guest_role(const Peer& peer) const;

  // A connection counts from here until `disconnect`, also when it is refused.
  Result<> connect(const Peer& peer);
  void disconnect(const Peer& peer);
  // Whether so many are being refused that there is no time to tell them why.
  [[nodiscard]] bool is_swamped(const Peer& peer) const;

  Result<> add_player();
  void remove_player() { --players_; }

  [[nodiscard]] v1::Welcome welcome(host::Role role) const;

  [[nodiscard]] RequestCost allowance(host::Role role) const;
  // What the request weighs, if the client may add that to what it has `waiting`.
  [[nodiscard]] Result<RequestCost> weigh(const v1::Request& request, size_t bytes, host::Role role,
                                          RequestCost waiting) const;

 private:
  [[nodiscard]] size_t max_connections_of(const Peer& peer) const;

  NetConfig settings_;
  bool on_loopback_ = true;
  std::optional<host::Role> guest_role_;

  absl::flat_hash_map<std::string, size_t> by_address_;
  size_t connections_ = 0;
  size_t players_ = 0;
};

}  // namespace busbar::net
