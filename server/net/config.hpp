#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "common/framing.hpp"
#include "server/host/accounts.hpp"

namespace busbar::net {

inline constexpr uint16_t default_http_port = 7421;
inline constexpr uint16_t default_rcon_port = 25575;

// docs/configuration.md explains each, and what holds where an optional one is not given.
struct NetConfig {
  std::string bind = "127.0.0.1";
  size_t port = default_port;
  std::optional<size_t> http_port;
  std::vector<std::string> allowed_hosts;
  std::vector<std::string> allowed_origins;
  std::vector<std::string> trusted_proxies;
  std::optional<size_t> rcon_port;
  std::string rcon_password;  // Empty: no RCON.
  std::string tls_certificate;
  std::string tls_key;
  std::optional<bool> require_tokens;
  std::optional<host::Role> guest_role;

  size_t max_frame_bytes = size_t{1} << 20;
  size_t handshake_seconds = 10;
  size_t idle_seconds = 120;
  size_t stall_seconds = 120;
  size_t max_connections = 12'000;
  std::optional<size_t> max_connections_per_address;
  size_t max_players = 10'000;
  size_t joins_per_tick = 100;
  size_t max_view_radius = 8;
  size_t requests_per_tick = 1024;
  size_t edits_per_tick = 1024;
  size_t effort_per_tick = 5000;
  size_t max_send_queue_bytes = size_t{8} << 20;
  size_t max_send_total_bytes = size_t{256} << 20;
};

// How much a client may have unread before its world sends it less.
inline size_t send_window(const NetConfig& settings) { return settings.max_send_queue_bytes / 8; }

}  // namespace busbar::net
