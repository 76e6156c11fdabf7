#pragma once

#include <string>
#include <string_view>

#include "server/cluster/config.hpp"
#include "server/host/config.hpp"
#include "server/net/config.hpp"

namespace busbar::app {

enum class LogFormat : uint8_t { text, json };

Result<LogFormat> parse_log_format(std::string_view word);

struct Config {
  std::string content;  // The path of a pack, or empty for the built-in one.
  LogFormat log_format = LogFormat::text;
  host::HostConfig host{.data = "data"};
  net::NetConfig net;
  cluster::ClusterConfig cluster;
};

// Reads the TOML of docs/configuration.md. Its paths start from the folder of `file`.
Result<Config> parse_config(std::string_view toml, const std::string& file);
Result<Config> read_config(const std::string& path);

}  // namespace busbar::app
