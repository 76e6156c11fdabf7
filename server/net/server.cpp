#include "server/net/server.hpp"

#include <spdlog/spdlog.h>

#include <atomic>
#include <thread>

#include "common/text.hpp"
#include "server/net/admin/rcon.hpp"
#include "server/net/admin/site.hpp"
#include "server/net/session/gateway.hpp"

namespace busbar::net {
namespace {

using console::Answer;
using console::Json;
using console::Session;
using std::chrono::milliseconds;

constexpr milliseconds farewell_time(500);

void warn_of_exposure(const Admission& admission) {
  const std::optional<host::Role> guest = admission.guest_role();
  if (!guest) spdlog::info("clients need a token; 'token create NAME' makes one");
  if (admission.on_loopback()) return;
  if (guest) spdlog::warn("anyone who reaches this address is let in, as {}", name_of(*guest));
  if (admission.settings().tls_key.empty())
    spdlog::warn("without TLS, all that is sent can be read on the way");
}

// Whether edits would be taken now.
HttpResponse report_readiness(const host::Host& host, bool stopping) {
  if (stopping) return {HttpStatus::unavailable, "the server is stopping\n"};
  if (const Result<> ready = host.directory().check_ready(); !ready)
    return {HttpStatus::unavailable, ready.error().message + "\n"};
  for (const auto& [name, hosted, failure] : host.list()) {
    if (hosted && hosted->statistics().paused)
      return {HttpStatus::unavailable, fmt::format("the world {} waits for its disk\n", name)};
  }
  return {HttpStatus::ok, "ok\n"};
}

std::string page_url(Endpoint endpoint, bool tls) {
  // Browsers refuse the address that stands for all.
  if (endpoint.address == "0.0.0.0" || endpoint.address == "::") endpoint.address = "localhost";
  return fmt::format("{}://{}/", tls ? "https" : "http", to_string(endpoint));
}

}  // namespace

struct Server::State {
  State(host::Host& its_host, const console::Registry& commands, Admission its_admission)
      : host(its_host), admission(std::move(its_admission)), console(commands, reactor) {
    site.allowed_origins = admission.settings().allowed_origins;
    site.reports = {{"/healthz", [] { return HttpResponse{HttpStatus::ok, "ok\n"}; }},
                    {"/readyz", [this] { return report_readiness(host, stopping); }},
                    {"/metrics", [this] { return report_metrics(host, gateway.traffic()); }}};
  }

  // Runs `work` on the network thread and waits for it.
  template <typename T, typename Work>
  Result<T> ask(Work work) {
    return host::await<T>([&](host::Done<T> done) {
      reactor.post([&, done = std::move(done)]() mutable { done(work()); });
    });
  }

  // None is forgotten, since the pages of a node that has left are still open.
  void learn_node_urls() {
    for (const host::NodeAddress& node : host.directory().nodes()) {
      if (!node.url.empty()) site.node_urls.insert(node.url);
    }
  }

  HttpResponse answer(const HttpRequest& request) {
    learn_node_urls();
    return respond(site, request);
  }

  Result<Endpoint> listen_for_http() {
    const NetConfig& settings = admission.settings();
    return reactor.listen_for_http(
        {settings.bind, settings.http_port.value_or(default_http_port)},
        {.time_for_request = std::chrono::seconds(settings.handshake_seconds),
         .enter = [this](const Peer& from) { return http_admission.connect(from).has_value(); },
         .leave = [this](const Peer& from) { http_admission.disconnect(from); },
         .respond = std::bind_front(&State::answer, this),
         .identify =
             [this](const Peer& peer, HttpRequest request) {
               // A name leads to loopback only by way of a proxy.
               request.shows_proxy |= admission.on_loopback() && !is_direct_host(request.host);
               return identify(proxies, peer, request);
             },
         .upgraded = std::bind_front(&Gateway::accept, &gateway)});
  }

  Result<std::optional<Endpoint>> listen_for_rcon() {
    const NetConfig& settings = admission.settings();
    if (settings.rcon_password.empty()) {
      if (settings.rcon_port) spdlog::warn("RCON is off, as BUSBAR_RCON_PASSWORD is not set");
      return std::nullopt;
    }
    if (!admission.on_loopback()) spdlog::warn("RCON has no TLS; keep its port behind a firewall");
    return reactor.listen_without_tls(
        {settings.bind, settings.rcon_port.value_or(default_rcon_port)},
        std::bind_front(&Rcon::accept, &rcon));
  }

  host::Host& host;
  const Admission admission;
  Admission http_admission =
      admission;  // It counts apart, so that a full server still answers its monitors.
  Site site{admission.settings().allowed_hosts, admission.on_loopback()};
  std::vector<AddressRange> proxies;
  Reactor reactor;
  RemoteConsole console;
  ThrottledLog log;
  Gateway gateway{host, admission, reactor, console, log};
  Rcon rcon{host, admission, console, log};
  std::atomic<bool> stopping = false;
};

Server::Server(std::unique_ptr<State> state) : state_(std::move(state)) {
  state_->host.accounts().set_listener([this] {
    std::ignore = state_->ask<void>([this] {
      state_->gateway.readmit();
      return Result<>();
    });
  });
}

Result<std::unique_ptr<Server>> Server::create(host::Host& host, console::Registry& commands,
                                               const NetConfig& settings) {
  auto state = std::make_unique<State>(host, commands, TRY(Admission::from(settings)));
  std::unique_ptr<Server> server(new Server(std::move(state)));
  server->add_commands(commands);
  return server;
}

Server::~Server() {
  state_->console.finish();
  state_->host.accounts().set_listener(nullptr);
  const auto dismiss = [this] {
    state_->gateway.dismiss_all({ErrorCode::unavailable, "the server is stopping"});
    state_->rcon.dismiss_all();
    return state_->gateway.connection_count() + state_->rcon.connection_count();
  };
  const auto deadline = host::Clock::now() + farewell_time;
  while (state_->ask<size_t>(dismiss).value_or(0) > 0 && host::Clock::now() < deadline) {
    std::this_thread::sleep_for(milliseconds(10));
  }
  state_->reactor.stop();
}

Result<Ports> Server::listen(std::function<void()> stop) {
  const NetConfig& settings = state_->admission.settings();
  Reactor& reactor = state_->reactor;
  Gateway& gateway = state_->gateway;
  const bool tls = !settings.tls_key.empty();
  if (tls) TRY(reactor.use_tls(settings.tls_certificate, settings.tls_key));
  for (const std::string& range : settings.trusted_proxies)
    state_->proxies.push_back(TRY(parse_address_range(range)));
  reactor.trust(state_->proxies);
  state_->console.on_stop(std::move(stop));
  reactor.every(milliseconds(1000 / ticks_per_second), [this] {
    state_->gateway.beat();
    state_->rcon.keep_deadlines();
    state_->learn_node_urls();
  });

  const Endpoint game = TRY(
      reactor.listen({settings.bind, settings.port}, std::bind_front(&Gateway::accept, &gateway)));
  const Result<Endpoint> http = state_->listen_for_http();
  if (!http && settings.http_port) return std::unexpected(http.error());
  const std::optional<Endpoint> rcon = TRY(state_->listen_for_rcon());

  warn_of_exposure(state_->admission);
  spdlog::info("listening on {}", to_string(game));
  if (http) {
    spdlog::info("play in a browser at {}", page_url(*http, tls));
  } else {
    spdlog::warn("no browser client or metrics: {}; choose a port with --http-port",
                 http.error().message);
  }
  if (rcon) spdlog::info("RCON is on {}", to_string(*rcon));
  Ports ports{static_cast<uint16_t>(game.port)};
  if (http) ports.http = static_cast<uint16_t>(http->port);
  return ports;
}

void Server::reload_certificate() {
  const NetConfig& settings = state_->admission.settings();
  if (settings.tls_key.empty()) return spdlog::info("there is no certificate to read again");
  if (const Result<> read = state_->reactor.use_tls(settings.tls_certificate, settings.tls_key)) {
    spdlog::info("new connections get the certificate that is now on disk");
  } else {
    spdlog::error("the old certificate stays in use: {}", read.error().message);
  }
}

size_t Server::player_count() const {
  return state_->ask<size_t>([this] { return state_->gateway.traffic().players; }).value_or(0);
}

void Server::announce_stop() { state_->stopping = true; }

void Server::add_commands(console::Registry& registry) {
  State& state = *state_;
  registry.add(
      {"list", "", "lists the players", [&state](Session&, Arguments&) {
         return state.ask<Answer>([&] {
           Json rows = Json::array();
           for (const auto& [name, role, world, address] : state.gateway.players()) {
             rows.push_back(
                 {{"name", name}, {"role", name_of(role)}, {"world", world}, {"address", address}});
           }
           return Answer{std::move(rows)};
         });
       }});
  registry.add(
      {"kick", "NAME [REASON...]", "disconnects a player",
       [&state](Session&, Arguments& arguments) {
         return state.ask<Answer>([&]() -> Result<Answer> {
           const std::string_view name = arguments.word();
           const size_t kicked = state.gateway.kick(
               name, arguments.empty() ? "kicked by an admin" : printable(arguments.rest()));
           if (kicked == 0)
             return fail(ErrorCode::not_found, fmt::format("no player is named {}", quote(name)));
           return Answer{kicked, fmt::format("{} is disconnected", name)};
         });
       }});
  registry.add({"say", "TEXT...", "tells all players", [&state](Session&, Arguments& arguments) {
                  return state.ask<Answer>([&]() -> Result<Answer> {
                    const std::string_view text = arguments.rest();
                    TRY(state.gateway.say("", text));
                    return Answer{printable(text)};
                  });
                }});
}

}  // namespace busbar::net
