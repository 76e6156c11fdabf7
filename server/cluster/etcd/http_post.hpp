#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "server/cluster/etcd/channel.hpp"

namespace busbar::cluster {

struct HttpPost {
  std::string_view path;
  std::string_view authorization;
  std::string json;
  // For a response that streams. It takes each line, and an error ends the exchange.
  std::function<Result<>(std::string_view)> on_line;
};

// Gives the body of the response, whatever its status, less the lines that were taken.
Result<std::string> post(Channel& channel, const Endpoint& server, const HttpPost& request,
                         const WaitLimit& wait_limit);

}  // namespace busbar::cluster
