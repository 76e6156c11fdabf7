#include "common/text.hpp"
#include "server/cluster/operations.hpp"

namespace busbar::cluster {
namespace {

using host::WorldLocation;

class ClusterDirectory final : public host::Directory {
 public:
  explicit ClusterDirectory(const Member& member) : member_(member) {}

  [[nodiscard]] Result<WorldLocation> locate(std::string_view name) const override {
    const std::shared_ptr<const ClusterView> view = member_.cluster.view();
    const Result<Ownership> record = find_world(*view, name);
    const std::string world =
        record ? record->name : std::string(name.empty() ? host::default_world_name : name);
    // What runs here goes on, whatever has become of etcd.
    if (const auto hosted = member_.host.find(world))
      return WorldLocation{(*hosted)->name(), *hosted};
    if (!record && !member_.ready) return WorldLocation{printable(world)};
    if (!record) return std::unexpected(record.error());

    if (record->volume != member_.volume) {
      const NodeRecord owner = TRY(owner_of(*view, *record));
      return WorldLocation{.world = world, .elsewhere = owner.address};
    }
    if (member_.reconciler.is_reserved(world)) return WorldLocation{world};
    if (member_.host.entry(world)) {
      const auto hosted = TRY(member_.host.find(world));
      return WorldLocation{world, hosted};
    }
    TRY(member_.reconciler.check_opening(*record));
    return WorldLocation{world};
  }

  [[nodiscard]] std::vector<host::Listing> list() const override {
    const std::shared_ptr<const ClusterView> view = member_.cluster.view();
    std::vector<host::Listing> listings;
    for (const auto& [key, record] : view->worlds) {
      if (!record.exists()) continue;
      listings.push_back({record.name,
                          is_loaded(*view, record),
                          {{record.node, record.epoch, is_available(*view, record)}},
                          member_.host.entry(record.name).value_or(host::WorldEntry{}).failure});
    }
    return listings;
  }

  [[nodiscard]] std::string default_world() const override {
    return find_world(*member_.cluster.view(), {}).value_or(Ownership{}).name;
  }

  [[nodiscard]] Result<> check_ready() const override {
    if (member_.ready) return {};
    TRY(member_.cluster.check_fresh());
    return fail(ErrorCode::unavailable, "this node is still joining the cluster");
  }

  [[nodiscard]] std::vector<host::NodeAddress> nodes() const override {
    const std::shared_ptr<const ClusterView> view = member_.cluster.view();
    std::vector<host::NodeAddress> addresses;
    addresses.reserve(view->nodes.size());
    for (const auto& [volume, node] : view->nodes) addresses.push_back(node.address);
    return addresses;
  }

  Result<std::string> create(const std::string& name, std::string_view node) override {
    TRY(check_name(name, "a world's name"));
    TRY(check_ready());
    TRY(member_.cluster.check_fresh());
    const std::shared_ptr<const ClusterView> view = member_.cluster.view();
    const NodeRecord target =
        node.empty() ? TRY(takers(*view)).front() : TRY(find_node(*view, node));
    TRY(ask_node(member_, target, peer::Operation::KIND_CREATE, name));
    return target.address.name;
  }

  Result<> import_world(const std::string& name, Simulation world) override {
    TRY(check_ready());
    TRY(member_.cluster.check_fresh());
    return create_here(member_, name, std::move(world));
  }

  Result<> load(std::string_view name) override {
    if (record_of(*member_.cluster.view(), name).exists())
      return pass(peer::Operation::KIND_LOAD, name);
    TRY(ask_node(member_, {member_.volume}, peer::Operation::KIND_LOAD, name));
    return {};
  }
  Result<> unload(std::string_view name) override {
    return pass(peer::Operation::KIND_UNLOAD, name);
  }
  Result<> remove(std::string_view name) override {
    return pass(peer::Operation::KIND_DELETE, name);
  }

 private:
  Result<> pass(peer::Operation::Kind kind, std::string_view name) {
    TRY(ask_owner(member_, kind, name));
    return {};
  }

  const Member& member_;
};

}  // namespace

std::unique_ptr<host::Directory> cluster_directory(const Member& member) {
  return std::make_unique<ClusterDirectory>(member);
}

}  // namespace busbar::cluster
