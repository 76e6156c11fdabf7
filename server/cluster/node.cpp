#include "server/cluster/node.hpp"

#include <spdlog/spdlog.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/text.hpp"
#include "server/cluster/operations.hpp"

namespace busbar::cluster {
namespace {

using host::Clock;
using std::chrono::milliseconds;

constexpr milliseconds retry_period(250);

void sleep_unless(const std::stop_token& stopped, Clock::duration time) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(lock, stopped, time, [] { return false; });
}

// Whoever else wrote the same name has held the very lock that this process holds, and so is dead.
Result<std::string> identify_lock(const std::filesystem::path& data) {
  const std::string boot = TRY(read_file("/proc/sys/kernel/random/boot_id", 64));
  struct stat lock{};
  if (stat((data / "lock").c_str(), &lock) != 0)
    return fail(ErrorCode::unavailable, fmt::format("{} has lost its lock", data.string()));
  return fmt::format("{}/{}/{}", boot.substr(0, boot.find('\n')), lock.st_dev, lock.st_ino);
}

Result<Endpoint> given_or_own(const std::string& given, const std::string& bind) {
  if (!given.empty()) return parse_endpoint(given);
  if (bind != "0.0.0.0" && bind != "::") return Endpoint{bind};
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  return Endpoint{lower_case(name.data())};
}

// With port 0 and no URL where they are to follow from the ports that the node gets.
Result<NodeRecord> draft_node_record(const ClusterConfig& settings, const net::NetConfig& net,
                                     const std::filesystem::path& data) {
  if (settings.node.empty()) return invalid("a node of a cluster needs a name: --node NAME");
  TRY(check_name(settings.node, "a node's name"));
  const Endpoint game = TRY(given_or_own(settings.public_address, net.bind));
  NodeRecord node_record{.address = {settings.node, game.address, static_cast<uint16_t>(game.port)},
                         .secret = host::random_hex(32)};
  node_record.volume = TRY(storage::read_volume_id(data)).value_or(host::random_hex(8));
  node_record.lock = TRY(identify_lock(data));
  node_record.peer_address = TRY(given_or_own(settings.peer_address, net.bind));
  if (!settings.public_url.empty())
    node_record.address.url = to_string(TRY(parse_url(settings.public_url)));
  return node_record;
}

void fill_in_ports(NodeRecord& node_record, net::Ports ports, bool tls) {
  host::NodeAddress& address = node_record.address;
  if (address.port == 0) address.port = ports.game;
  if (address.url.empty() && ports.http)
    address.url = to_string(Url{tls, {address.host, *ports.http}});
}

}  // namespace

struct Node::State {
  State(host::Host& its_host, const console::Registry& its_commands, ClusterConfig its_settings,
        std::unique_ptr<Etcd> its_etcd, NodeRecord its_record, Acceptor its_acceptor)
      : host(its_host),
        commands(its_commands),
        settings(std::move(its_settings)),
        etcd(std::move(its_etcd)),
        node_record(std::move(its_record)),
        acceptor(std::move(its_acceptor)) {}

  [[nodiscard]] NodeRecord describe() const {
    NodeRecord now = node_record;
    now.players = server->player_count();
    now.draining = draining;
    now.worlds = usable_worlds();
    return now;
  }

  // Whether each is loaded.
  [[nodiscard]] std::map<std::string, bool> usable_worlds() const {
    std::map<std::string, bool> worlds;
    for (const auto& [name, hosted, failure] : host.list()) {
      if (failure.empty()) worlds[name] = hosted != nullptr;
    }
    return worlds;
  }

  // A server that was by itself until now may have accounts that the cluster lacks.
  void keep_own_roster(const host::Roster& clusters) {
    const auto own = host.accounts().roster();
    if (!is_new_volume || *own == host::Roster{} || *own == clusters) return;
    const std::filesystem::path copy =
        data / storage::aside_folder_name / fmt::format("accounts.{}.db", node_record.volume);
    Result<> kept = storage::make_folder(copy.parent_path());
    if (kept) kept = host.accounts().copy_to(copy);
    spdlog::warn("the cluster's accounts replace this folder's; {}",
                 kept ? "those are kept in " + copy.string() : kept.error().message);
  }

  Result<> beat() {
    // Not before etcd has answered, so that a start that never joins leaves the folder as it was.
    if (cluster.view()->revision == 0) return cluster.check_fresh();
    if (!has_volume_file) TRY(storage::write_volume_id(data, node_record.volume));
    has_volume_file = true;
    return presence.beat();
  }

  void keep_lease(const std::stop_token& left) {
    std::ignore = cluster.await([](const ClusterView& view) { return view.revision > 0; },
                                std::chrono::seconds(2), left);
    std::optional<std::string> last_failure;
    while (!left.stop_requested()) {
      const Result<> outcome = beat();
      const std::string failure = outcome ? "" : outcome.error().message;
      if (std::exchange(last_failure, failure) != failure) {
        outcome ? spdlog::info("in the cluster as {}", settings.node)
                : spdlog::warn("not in touch with the cluster, and trying on: {}", failure);
      }
      sleep_unless(left, outcome ? milliseconds(settings.lease_seconds * 1000 / 4) : retry_period);
    }
  }

  Result<> bring_own_roster() {
    if (cluster.view()->roster_revision != 0 || *host.accounts().roster() == host::Roster{})
      return {};
    return cluster.change_roster([](host::Roster& /*as it is*/) { return Result<>(); });
  }

  Result<> become_ready() {
    if (is_new_volume && !find_world(*cluster.view(), {}) &&
        !reconciler.has_copy(host::default_world_name)) {
      const Result<> made =
          reconciler.create(std::string(host::default_world_name), host.empty_world());
      if (!made && made.error().code != ErrorCode::invalid)
        return made;  // Or another node was first.
      made_default_world = made.has_value();
    }
    const Revision published = TRY(presence.publish());
    TRY(cluster.await_revision(published));
    ready = true;
    spdlog::info("ready, with {} of the cluster's worlds", host.list().size());
    return {};
  }

  void keep_house() {
    while (!member.stopped.stop_requested()) {
      const std::shared_ptr<const ClusterView> seen = cluster.view();
      const bool in_touch =
          presence.standing() == Presence::Standing::present && cluster.check_fresh();
      opening = in_touch;
      reconciler.reconcile_all();
      if (in_touch) {
        std::ignore = bring_own_roster();
        if (!ready) std::ignore = become_ready();
        if (published_worlds() != usable_worlds().size()) std::ignore = presence.publish();
      }
      opening = false;
      std::ignore = cluster.await([&](const ClusterView& view) { return &view != seen.get(); },
                                  ready ? retry_period : milliseconds(20), member.stopped);
    }
  }

  void drain_in_time() {
    const std::jthread limit([this](const std::stop_token& is_drained) {
      sleep_unless(is_drained, std::chrono::seconds(settings.stop_drain_seconds));
      stop.request_stop();
    });
    for (; !stop.stop_requested(); sleep_unless(member.stopped, std::chrono::seconds(1))) {
      const Result<console::Answer> drained = drain(member);
      drained ? spdlog::info("{}", drained->text) : spdlog::warn("{}", drained.error().message);
      if (drained || drained.error().code != ErrorCode::busy) break;  // A backup, say, will end.
    }
  }

  [[nodiscard]] size_t published_worlds() const {
    const std::shared_ptr<const ClusterView> view = cluster.view();
    const auto own = view->nodes.find(node_record.volume);
    return own != view->nodes.end() ? own->second.worlds.size() : 0;
  }

  host::Host& host;
  const console::Registry& commands;
  const ClusterConfig settings;
  const std::filesystem::path data = host.settings().data;
  const std::unique_ptr<Etcd> etcd;
  NodeRecord node_record;  // The part that stays.
  Acceptor acceptor;
  const net::Server* server = nullptr;
  bool tls = false;
  bool is_new_volume = false;
  bool has_volume_file = false;

  std::atomic<bool> draining = false;
  std::atomic<bool> opening = false;
  std::atomic<bool> ready = false;
  std::atomic<bool> made_default_world = false;
  std::stop_source stop;

  ClusterState cluster{*etcd, host.accounts()};
  Presence presence{*etcd, settings.lease_seconds, [this] { return describe(); }};
  Reconciler reconciler{host, cluster, presence, node_record.volume, settings.node};
  const Member member{settings,   node_record.volume, host,  cluster,         presence,
                      reconciler, draining,           ready, stop.get_token()};
  const std::unique_ptr<host::Directory> directory = cluster_directory(member);

  std::optional<PeerServer> peers;
  std::jthread lease_thread;
  std::jthread house_thread;
};

Node::Node(std::unique_ptr<State> state) : state_(std::move(state)) {}

Node::~Node() = default;

Result<std::unique_ptr<Node>> Node::create(host::Host& host, console::Registry& commands,
                                           const ClusterConfig& settings,
                                           const net::NetConfig& net) {
  const std::filesystem::path& data = host.settings().data;
  NodeRecord node_record = TRY(draft_node_record(settings, net, data));
  std::unique_ptr<Etcd> etcd = TRY(Etcd::create(settings));
  if (const auto probe = etcd->get(std::string(roster_guard_key));
      !probe && probe.error().code == ErrorCode::not_allowed) {
    return std::unexpected(probe.error());
  }
  Acceptor acceptor = TRY(Acceptor::listen({net.bind, node_record.peer_address.port}));
  node_record.peer_address.port = acceptor.port();

  auto state = std::make_unique<State>(host, commands, settings, std::move(etcd),
                                       std::move(node_record), std::move(acceptor));
  state->tls = !net.tls_key.empty();
  state->has_volume_file = TRY(storage::read_volume_id(data)).has_value();
  state->is_new_volume = !state->has_volume_file;
  TRY(storage::clear_partial_worlds(data));
  TRY(state->reconciler.scan());
  host.set_directory(*state->directory);
  host.accounts().delegate(std::bind_front(&ClusterState::change_roster, &state->cluster));
  add_commands(commands, &state->member);
  return std::unique_ptr<Node>(new Node(std::move(state)));
}

void Node::join(const net::Server& server, net::Ports ports) {
  State& state = *state_;
  state.server = &server;
  fill_in_ports(state.node_record, ports, state.tls);
  spdlog::info("other nodes reach this one at {}", to_string(state.node_record.peer_address));
  state.peers.emplace(std::move(state.acceptor), state.node_record.secret, state.member.stopped,
                      [&state](PeerConnection& connection) {
                        answer_peer(state.member, state.commands, connection);
                      });
  state.cluster.start(std::bind_front(&State::keep_own_roster, &state));
  state.lease_thread =
      std::jthread([&state](const std::stop_token& left) { state.keep_lease(left); });
  state.house_thread = std::jthread(&State::keep_house, &state);
}

// The lease of this volume's last process may have to run out first.
void Node::await_ready() const {
  const auto deadline = Clock::now() + std::chrono::seconds(state_->settings.lease_seconds + 2);
  while (!state_->ready && !state_->stop.stop_requested() &&
         (state_->opening || Clock::now() < deadline)) {
    std::this_thread::sleep_for(milliseconds(5));
  }
}

bool Node::made_default_world() const { return state_->made_default_world; }

void Node::stop() {
  if (state_->settings.stop_drain_seconds > 0 && state_->ready) state_->drain_in_time();
  state_->draining = true;
  state_->stop.request_stop();
  state_->reconciler.stop();
}

void Node::leave() {
  state_->cluster.stop();
  state_->house_thread = {};
  state_->peers.reset();
  state_->lease_thread = {};
  state_->presence.leave();
}

}  // namespace busbar::cluster
