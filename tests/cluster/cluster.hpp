#pragma once

#include <array>
#include <atomic>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "tests/cluster/etcd_server.hpp"

namespace busbar::test {

// An etcd, and three volumes for the nodes n0, n1 and n2. What fails throws.
class Cluster {
 public:
  static constexpr size_t size = 3;
  using Environment = std::vector<std::string>;

  explicit Cluster(EtcdServer::Options options = {}) : etcd_(options) {}

  // For the nodes that start from now on. A long lease outlasts the stalls of a busy machine.
  struct Config {
    std::string general;
    std::string cluster = "lease_seconds = 30";
  };
  Config& config() { return config_; }

  // Kills the one that runs first, and does not wait for it to join.
  Server& launch(size_t node, const Environment& environment = {});
  // Until it is ready.
  Server& start(size_t node, const Environment& environment = {});
  // n0 comes first, and so has the default world.
  void start_all(const std::array<Environment, size>& environments = {});
  void kill(size_t node) { nodes_.at(node).reset(); }
  // Throws unless each exits with 0, and its volume passes `busbar check`.
  void stop_all();

  Server& operator[](size_t node) { return nodes_.at(node).value(); }
  EtcdServer& etcd() { return etcd_; }
  [[nodiscard]] const TemporaryFolder& volume(size_t node) const { return volumes_.at(node); }
  [[nodiscard]] bool has_copy(size_t node, const std::string& world = "world") const;
  // The last that it had. For any thread.
  [[nodiscard]] uint16_t port(size_t node) const { return ports_.at(node); }

  // The error of a command that must fail.
  std::string refusal(size_t node, const std::string& line);
  // Its row in that node's `world list`, or null.
  nlohmann::json listing(size_t node, const std::string& world = "world");
  // Waits until the nodes that run agree on an owner, and gives it. Throws unless that one lets a
  // client in and each other redirects to it.
  size_t sole_owner(const std::string& world = "world");

 private:
  EtcdServer etcd_;
  Config config_;
  std::array<TemporaryFolder, size> volumes_;
  std::array<std::optional<Server>, size> nodes_;
  std::array<std::atomic<uint16_t>, size> ports_{};
};

}  // namespace busbar::test
