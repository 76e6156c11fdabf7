#include "server/cluster/node.hpp"

#include <spdlog/spdlog.h>

#include "server/cluster/commands.hpp"
#include "server/cluster/directory.hpp"
#include "server/cluster/membership/identity.hpp"
#include "server/cluster/membership/roster_keys.hpp"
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

}  // namespace

struct Node::State {
  State(host::Host& its_host, const console::Registry& its_commands, Settings its_settings,
        std::unique_ptr<Etcd> its_etcd, Advert its_advert, Acceptor its_acceptor)
      : host(its_host),
        commands(its_commands),
        settings(std::move(its_settings)),
        etcd(std::move(its_etcd)),
        advert(std::move(its_advert)),
        acceptor(std::move(its_acceptor)) {}

  [[nodiscard]] Advert describe() const {
    Advert now = advert;
    now.players = server->player_count();
    now.draining = draining;
    for (const auto& [name, hosted] : host.list()) now.worlds[name] = hosted != nullptr;
    return now;
  }

  // A server that was by itself until now may have accounts that the cluster lacks.
  void keep_own_roster(const host::Roster& clusters) {
    const auto own = host.accounts().roster();
    if (!is_new_volume || *own == host::Roster{} || *own == clusters) return;
    const std::filesystem::path copy =
        data / storage::aside_folder_name / fmt::format("accounts.{}.db", advert.volume);
    Result<> kept = storage::make_folder(copy.parent_path());
    if (kept) kept = host.accounts().copy_to(copy);
    spdlog::warn("the cluster's accounts replace this folder's; {}",
                 kept ? "those are kept in " + copy.string() : kept.error().message);
  }

  Result<> beat() {
    // Not before etcd has answered, so that a start that never joins leaves the folder as it was.
    if (board.view()->revision == 0) return board.check_fresh();
    if (!has_volume_file) TRY(storage::write_volume_id(data, advert.volume));
    has_volume_file = true;
    return presence.beat();
  }

  void keep_lease(const std::stop_token& left) {
    std::ignore = board.await([](const View& view) { return view.revision > 0; },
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
    if (board.view()->roster_revision != 0 || *host.accounts().roster() == host::Roster{})
      return {};
    return board.change_roster([](host::Roster& /*as it is*/) { return Result<>(); });
  }

  Result<> become_ready() {
    if (is_new_volume && !find_world(*board.view(), {}) &&
        !steward.has_copy(host::default_world_name)) {
      const Result<> made = steward.create(std::string(host::default_world_name));
      if (!made && made.error().code != ErrorCode::invalid)
        return made;  // Or another node was first.
      made_default_world = made.has_value();
    }
    const Revision advertised = TRY(presence.advertise());
    TRY(board.await_revision(advertised));
    ready = true;
    spdlog::info("ready, with {} of the cluster's worlds", host.list().size());
    return {};
  }

  void keep_house() {
    while (!member.stopped.stop_requested()) {
      const std::shared_ptr<const View> seen = board.view();
      const bool in_touch =
          presence.standing() == Presence::Standing::present && board.check_fresh();
      opening = in_touch;
      steward.settle_all();
      if (in_touch) {
        std::ignore = bring_own_roster();
        if (!ready) std::ignore = become_ready();
        if (advertised_worlds() != host.list().size()) std::ignore = presence.advertise();
      }
      opening = false;
      std::ignore = board.await([&](const View& view) { return &view != seen.get(); },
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

  [[nodiscard]] size_t advertised_worlds() const {
    const std::shared_ptr<const View> view = board.view();
    const auto own = view->nodes.find(advert.volume);
    return own != view->nodes.end() ? own->second.worlds.size() : 0;
  }

  host::Host& host;
  const console::Registry& commands;
  const Settings settings;
  const std::filesystem::path data = host.settings().data;
  const std::unique_ptr<Etcd> etcd;
  Advert advert;  // The part that stays.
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

  Board board{*etcd, host.accounts()};
  Presence presence{*etcd, settings.lease_seconds, [this] { return describe(); }};
  Steward steward{host, board, presence, advert.volume, settings.node};
  const Member member{settings, advert.volume, host,  board,           presence,
                      steward,  draining,      ready, stop.get_token()};
  const std::unique_ptr<host::Directory> directory = cluster_directory(member);

  std::optional<PeerServer> peers;
  std::jthread lease_thread;
  std::jthread house_thread;
};

Node::Node(std::unique_ptr<State> state) : state_(std::move(state)) {}

Node::~Node() = default;

Result<std::unique_ptr<Node>> Node::create(host::Host& host, console::Registry& commands,
                                           const Settings& settings, const net::Settings& net) {
  const std::filesystem::path& data = host.settings().data;
  Advert advert = TRY(draft_advert(settings, net, data));
  std::unique_ptr<Etcd> etcd = TRY(Etcd::create(settings));
  if (const auto probe = etcd->get(std::string(roster_guard_key));
      !probe && probe.error().code == ErrorCode::not_allowed) {
    return std::unexpected(probe.error());
  }
  Acceptor acceptor = TRY(Acceptor::listen({net.bind, advert.peer_address.port}));
  advert.peer_address.port = acceptor.port();

  auto state = std::make_unique<State>(host, commands, settings, std::move(etcd), std::move(advert),
                                       std::move(acceptor));
  state->tls = !net.tls_key.empty();
  state->has_volume_file = TRY(storage::read_volume_id(data)).has_value();
  state->is_new_volume = !state->has_volume_file;
  TRY(storage::clear_partial_worlds(data));
  TRY(state->steward.scan());
  host.set_directory(*state->directory);
  host.accounts().delegate(std::bind_front(&Board::change_roster, &state->board));
  add_commands(commands, &state->member);
  return std::unique_ptr<Node>(new Node(std::move(state)));
}

void Node::join(const net::Server& server, net::Ports ports) {
  State& state = *state_;
  state.server = &server;
  fill_in_ports(state.advert, ports, state.tls);
  spdlog::info("other nodes reach this one at {}", to_string(state.advert.peer_address));
  state.peers.emplace(
      std::move(state.acceptor), state.advert.secret, state.member.stopped,
      [&state](PeerLink& link) { answer_peer(state.member, state.commands, link); });
  state.board.start(std::bind_front(&State::keep_own_roster, &state));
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
  state_->steward.stop();
}

void Node::leave() {
  state_->board.stop();
  state_->house_thread = {};
  state_->peers.reset();
  state_->lease_thread = {};
  state_->presence.leave();
}

}  // namespace busbar::cluster
