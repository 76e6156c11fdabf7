#include "server/host/directory.hpp"

#include <fmt/core.h>

#include <thread>

#include "server/host/host.hpp"

namespace busbar::host {
namespace {

class LocalDirectory final : public Directory {
 public:
  explicit LocalDirectory(Host& host) : host_(host) {}

  [[nodiscard]] Result<WorldLocation> locate(std::string_view name) const override {
    const std::shared_ptr<HostedWorld> hosted = TRY(host_.find(name));
    return WorldLocation{hosted->name(), hosted};
  }
  [[nodiscard]] std::vector<Listing> list() const override {
    std::vector<Listing> listings;
    for (const auto& [name, hosted, failure] : host_.list())
      listings.push_back({name, hosted != nullptr, {}, failure});
    return listings;
  }
  [[nodiscard]] std::string default_world() const override {
    return host_.entry({}).value_or(WorldEntry{}).name;
  }
  [[nodiscard]] Result<> check_ready() const override { return {}; }
  [[nodiscard]] std::vector<NodeAddress> nodes() const override { return {}; }

  Result<std::string> create(const std::string& name, std::string_view node) override {
    if (!node.empty()) return no_cluster();
    TRY(host_.create(name));
    return std::string();
  }
  Result<> import_world(const std::string& name, Simulation world) override {
    return host_.create(name, std::move(world));
  }
  Result<> load(std::string_view name) override { return host_.load(name); }
  Result<> unload(std::string_view name) override { return host_.unload(name); }
  Result<> remove(std::string_view name) override { return host_.remove(name); }

 private:
  Host& host_;
};

}  // namespace

Error absence(const WorldLocation& location) {
  if (!location.elsewhere)
    return {ErrorCode::unavailable, fmt::format("the world {} is not open yet", location.world)};
  const NodeAddress& node = *location.elsewhere;
  return {ErrorCode::unavailable, fmt::format("the world {} is on the node {}, at {}, port {}",
                                              location.world, node.name, node.host, node.port)};
}

Result<WorldLocation> await_location(const Directory& directory, std::string_view name) {
  const Clock::time_point deadline = Clock::now() + opening_timeout;
  while (true) {
    WorldLocation location = TRY(directory.locate(name));
    if (!location.is_opening()) return location;
    if (Clock::now() >= deadline) return std::unexpected(absence(location));
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
}

std::unexpected<Error> no_cluster() {
  return fail(ErrorCode::unsupported, "this server is in no cluster; start it with --etcd");
}

std::unique_ptr<Directory> local_directory(Host& host) {
  return std::make_unique<LocalDirectory>(host);
}

}  // namespace busbar::host
