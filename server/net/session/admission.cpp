#include "server/net/session/admission.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "server/net/transport/reactor.hpp"

namespace busbar::net {
namespace {

using host::Role;

constexpr size_t public_connections_per_address = 64;
constexpr size_t max_refusals_under_way = 256;
constexpr size_t backend_allowance_factor = 64;

constexpr size_t bytes_a_request = 1024;

std::unexpected<Error> busy(std::string message) {
  return fail(ErrorCode::busy, std::move(message));
}

}  // namespace

Result<Admission> Admission::from(const NetConfig& settings) {
  const bool local = TRY(is_loopback(settings.bind));
  if (settings.tls_certificate.empty() != settings.tls_key.empty()) {
    return invalid("TLS needs both a certificate and a key");
  }
  Admission admission;
  admission.settings_ = settings;
  admission.on_loopback_ = local;
  if (!settings.require_tokens.value_or(!local)) {
    admission.guest_role_ = settings.guest_role.value_or(local ? Role::admin : Role::builder);
  }
  return admission;
}

std::optional<Role> Admission::guest_role(const Peer& peer) const {
  if (!guest_role_ || peer.route == Peer::Route::direct) return guest_role_;
  return settings_.guest_role.value_or(Role::builder);
}

size_t Admission::max_connections_of(const Peer& peer) const {
  if (peer.route == Peer::Route::trusted_proxy) return settings_.max_connections;
  const bool is_local = on_loopback_ && peer.route != Peer::Route::forwarded;
  return settings_.max_connections_per_address.value_or(is_local ? settings_.max_connections
                                                                 : public_connections_per_address);
}

Result<> Admission::connect(const Peer& peer) {
  const size_t from_there = ++by_address_[peer.address];
  if (++connections_ > settings_.max_connections) {
    return busy(
        fmt::format("the server is at its limit of {} connections", settings_.max_connections));
  }
  if (from_there > max_connections_of(peer)) {
    return busy(
        fmt::format("your address is at its limit of {} connections", max_connections_of(peer)));
  }
  return {};
}

void Admission::disconnect(const Peer& peer) {
  --connections_;
  if (--by_address_.at(peer.address) == 0) by_address_.erase(peer.address);
}

bool Admission::is_swamped(const Peer& peer) const {
  return connections_ > settings_.max_connections + max_refusals_under_way ||
         by_address_.at(peer.address) > max_connections_of(peer) + max_refusals_under_way;
}

Result<> Admission::add_player() {
  if (players_ >= settings_.max_players) {
    return busy(fmt::format("the server is full, with {} players", settings_.max_players));
  }
  ++players_;
  return {};
}

RequestCost Admission::allowance(Role role) const {
  const size_t factor = role >= Role::backend ? backend_allowance_factor : 1;
  return {settings_.requests_per_tick * factor, settings_.edits_per_tick * factor};
}

v1::Welcome Admission::welcome(Role role) const {
  v1::Welcome welcome;
  welcome.set_version(protocol_version);
  welcome.set_server("Busbar " BUSBAR_VERSION);
  welcome.set_max_frame_bytes(settings_.max_frame_bytes);
  welcome.set_max_view_radius(settings_.max_view_radius);
  welcome.set_role(static_cast<v1::Role>(role));
  welcome.set_max_waiting_requests(allowance(role).requests);
  welcome.set_max_waiting_edits(allowance(role).edits);
  welcome.set_idle_seconds(settings_.idle_seconds);
  return welcome;
}

Result<RequestCost> Admission::weigh(const v1::Request& request, size_t bytes, Role role,
                                     RequestCost waiting) const {
  const RequestCost allowed = allowance(role);
  const RequestCost cost{std::max(TRY(kind_of(request))->weight, bytes / bytes_a_request),
                         static_cast<size_t>(request.edits().edits_size())};
  if (request.view().radius() > settings_.max_view_radius) {
    return fail(ErrorCode::too_large,
                fmt::format("a view's radius is at most {}", settings_.max_view_radius));
  }
  if (cost.edits > allowed.edits) {
    return fail(ErrorCode::too_large,
                fmt::format("a request holds at most {} edits", allowed.edits));
  }
  if (waiting.edits + cost.edits > allowed.edits) {
    return busy(fmt::format("more than {} edits in one tick", allowed.edits));
  }
  if (waiting.requests > 0 && waiting.requests + cost.requests > allowed.requests) {
    return busy(fmt::format("more than {} requests in one tick", allowed.requests));
  }
  return cost;
}

}  // namespace busbar::net
