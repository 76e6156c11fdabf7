#include "server/cluster/etcd/etcd.hpp"

#include <absl/strings/escaping.h>
#include <fmt/core.h>

#include <spdlog/spdlog.h>
#include <nlohmann/json.hpp>

#include "common/text.hpp"

namespace busbar::cluster {
namespace {

using nlohmann::json;

constexpr std::chrono::seconds call_time(2);
constexpr std::chrono::milliseconds shortest_login_delay(500);
constexpr std::chrono::milliseconds longest_login_delay(30'000);

// gRPC's codes. etcd calls a wrong password an invalid argument.
constexpr int invalid_argument = 3;
constexpr int permission_denied = 7;
constexpr int failed_precondition = 9;
constexpr int unauthenticated = 16;

// The gateway leaves out each field that is zero, empty or false, and writes 64 bits as a string.
// These read anything else that is amiss as absent too.
const json& member(const json& object, const char* name) {
  static const json absent;
  const auto found = object.find(name);
  return found != object.end() ? *found : absent;
}

std::string text_of(const json& object, const char* name) {
  const json& value = member(object, name);
  return value.is_string() ? value.get<std::string>() : "";
}

int64_t number_of(const json& object, const char* name) {
  return parse_integer(text_of(object, name), name, INT64_MIN, INT64_MAX).value_or(0);
}

std::string bytes_in(const json& object, const char* name) {
  std::string bytes;
  absl::Base64Unescape(text_of(object, name), &bytes);
  return bytes;
}

Revision revision_of(const json& response) {
  return number_of(member(response, "header"), "revision");
}

// A call that streams wraps its responses and its errors.
Result<json> read_response(std::string_view body) {
  json response = json::parse(body, nullptr, /*allow_exceptions=*/false);
  if (response.contains("result")) return std::move(response["result"]);
  // Only the list of alarms has no header.
  if (response.contains("header") || response.contains("alarms") || response == json::object())
    return response;
  const json& error = member(response, "error").is_object() ? response["error"] : response;
  const std::string message = text_of(error, "message");
  if (message.empty())
    return fail(ErrorCode::unavailable, fmt::format("it answers {}", quote(body)));
  const json& code = member(error, error.contains("code") ? "code" : "grpc_code");
  const bool refused = code == invalid_argument || code == permission_denied ||
                       code == failed_precondition || code == unauthenticated;
  return fail(refused ? ErrorCode::not_allowed : ErrorCode::unavailable, printable(message));
}

Error at(const Url& url, const Error& error) {
  return {error.code, fmt::format("etcd at {}: {}", to_string(url), error.message)};
}

}  // namespace

Result<std::unique_ptr<Etcd>> Etcd::create(const ClusterConfig& settings) {
  if (settings.etcd_certificate.empty() != settings.etcd_key.empty())
    return invalid("etcd_certificate and etcd_key need each other");
  if (settings.etcd_user.empty() != settings.etcd_password.empty())
    return invalid("etcd_user and BUSBAR_ETCD_PASSWORD need each other");
  std::unique_ptr<Etcd> etcd(new Etcd);
  etcd->settings_ = settings;
  if (!settings.prefix.ends_with('/')) etcd->settings_.prefix += '/';
  for (const std::string& url : settings.etcd) etcd->endpoints_.push_back(TRY(parse_url(url)));
  if (std::ranges::any_of(etcd->endpoints_, &Url::tls)) {
    etcd->tls_ =
        TRY(tls_by_certificate(settings.etcd_ca, settings.etcd_certificate, settings.etcd_key));
  }
  return etcd;
}

Result<json> Etcd::exchange(const Url& url, const HttpPost& request, const WaitLimit& wait_limit) {
  Channel channel = TRY(
      Channel::connect(url.endpoint, url.tls ? tls_ : nullptr, {call_time, wait_limit.cancelled}));
  return read_response(TRY(post(channel, url.endpoint, request, wait_limit)));
}

std::optional<std::string> Etcd::token() const {
  const std::scoped_lock lock(token_mutex_);
  return token_;
}

Result<std::string> Etcd::log_in(const Url& url) {
  const auto now = std::chrono::steady_clock::now();
  if (const std::scoped_lock lock(token_mutex_); refusal_ && now < next_login_)
    return std::unexpected(*refusal_);

  const json login{{"name", settings_.etcd_user}, {"password", settings_.etcd_password}};
  const std::string body = login.dump(-1, ' ', false, json::error_handler_t::replace);
  const Result<json> response = exchange(url, {"/v3/auth/authenticate", "", body}, {call_time});

  const std::scoped_lock lock(token_mutex_);
  if (!response && !response.error().message.contains("authentication is not enabled")) {
    if (response.error().code == ErrorCode::not_allowed) {
      token_.reset();
      refusal_ = response.error();
      refusal_delay_ = std::clamp(2 * refusal_delay_, shortest_login_delay, longest_login_delay);
      next_login_ = now + refusal_delay_;
    }
    return std::unexpected(response.error());
  }
  if (!response && token_ != "")
    spdlog::warn("etcd has authentication off, so etcd_user protects nothing");
  refusal_.reset();
  refusal_delay_ = {};
  return token_.emplace(response ? text_of(*response, "token") : "");
}

// A token lapses with time, with a restart of etcd and with any change to its users.
Result<json> Etcd::call_as_user(const Url& url, HttpPost request) {
  if (settings_.etcd_user.empty()) return exchange(url, request, {call_time});
  if (const std::optional<std::string> last = token()) {
    request.authorization = *last;
    Result<json> response = exchange(url, request, {call_time});
    if (response) return response;
    if (response.error().code != ErrorCode::not_allowed) {
      // A new etcd never answers a token of the old one, so silence also calls for a new login.
      const std::scoped_lock lock(token_mutex_);
      if (token_ != "") token_.reset();
      return response;
    }
  }
  const std::string fresh = TRY(log_in(url));
  request.authorization = fresh;
  return exchange(url, request, {call_time});
}

Result<json> Etcd::call(std::string_view path, const json& request) {
  Result<json> response;
  const size_t first = failures_;
  for (size_t turn = first; turn < first + endpoints_.size(); ++turn) {
    const Url& url = endpoints_[turn % endpoints_.size()];
    response = call_as_user(url, {.path = path, .json = request.dump()});
    if (response) break;
    response = std::unexpected(at(url, response.error()));
    if (response.error().code == ErrorCode::not_allowed) break;
    size_t seen = turn;  // Other threads may have moved on already.
    failures_.compare_exchange_strong(seen, turn + 1);
  }
  return response;
}

json Etcd::whole_range() const {
  std::string end = settings_.prefix;
  ++end.back();
  return {{"key", absl::Base64Escape(settings_.prefix)}, {"range_end", absl::Base64Escape(end)}};
}

Entry Etcd::entry_from(const json& pair) const {
  return {bytes_in(pair, "key").erase(0, settings_.prefix.size()), bytes_in(pair, "value"),
          number_of(pair, "mod_revision")};
}

Result<Entry> Etcd::get(const std::string& key) {
  const json response =
      TRY(call("/v3/kv/range", {{"key", absl::Base64Escape(settings_.prefix + key)}}));
  const json& pairs = member(response, "kvs");
  return pairs.empty() ? Entry{key} : entry_from(pairs.front());
}

// In pages of one revision, since etcd is silent for too long over the accounts of a large game.
Result<Entries> Etcd::get_all() {
  json request = whole_range();
  request["limit"] = page_keys;
  Entries all;
  while (true) {
    const json page = TRY(call("/v3/kv/range", request));
    if (all.revision == 0) all.revision = revision_of(page);
    for (const json& pair : member(page, "kvs")) all.entries.push_back(entry_from(pair));
    if (member(page, "more") != true || all.entries.empty()) return all;
    request["revision"] = std::to_string(all.revision);
    request["key"] = absl::Base64Escape(settings_.prefix + all.entries.back().key + '\0');
  }
}

Result<std::optional<Revision>> Etcd::commit(const std::vector<Entry>& expected,
                                             const std::vector<Entry>& changes) {
  const auto about = [&](const Entry& entry, json more = json::object()) {
    more["key"] = absl::Base64Escape(settings_.prefix + entry.key);
    return more;
  };
  json transaction;
  for (const Entry& entry : expected) {
    transaction["compare"].push_back(
        about(entry, {{"target", "MOD"}, {"mod_revision", std::to_string(entry.revision)}}));
  }
  for (const Entry& entry : changes) {
    json& operation = transaction["success"].emplace_back();
    if (entry.value) {
      operation["request_put"] = about(entry, {{"value", absl::Base64Escape(*entry.value)},
                                               {"lease", std::to_string(entry.lease)}});
    } else {
      operation["request_delete_range"] = about(entry);
    }
  }
  transaction["failure"].push_back({{"request_range", about(changes.front())}});

  const json response = TRY(call("/v3/kv/txn", transaction));
  if (member(response, "succeeded") == true) return revision_of(response);
  for (const json& answer : member(response, "responses")) {
    for (const json& pair : member(member(answer, "response_range"), "kvs")) {
      if (const Entry now = entry_from(pair); now.value == changes.front().value)
        return now.revision;
    }
  }
  return std::nullopt;
}

Result<Lease> Etcd::grant(size_t seconds) {
  return number_of(TRY(call("/v3/lease/grant", {{"TTL", seconds}})), "ID");
}

// For a lease that has expired etcd answers success, without a time to live.
Result<bool> Etcd::renew(Lease lease) {
  return number_of(TRY(call("/v3/lease/keepalive", {{"ID", std::to_string(lease)}})), "TTL") > 0;
}

Result<> Etcd::revoke(Lease lease) {
  TRY(call("/v3/lease/revoke", {{"ID", std::to_string(lease)}}));
  return {};
}

Result<std::vector<std::string>> Etcd::alarms() {
  const json response = TRY(call("/v3/maintenance/alarm", {{"action", "GET"}}));
  std::vector<std::string> names;
  for (const json& alarm : member(response, "alarms"))
    names.push_back(printable(text_of(alarm, "alarm")));
  return names;
}

void Etcd::watch(Revision after, const WaitLimit& wait_limit,
                 const std::function<void(const Entries&)>& report) {
  const auto take_line = [&](std::string_view line) -> Result<> {
    const json response = TRY(read_response(line));
    if (member(response, "canceled") == true) return fail(ErrorCode::unavailable, "cancelled");
    Entries changes;
    for (const json& event : member(response, "events")) {
      Entry& entry = changes.entries.emplace_back(entry_from(member(event, "kv")));
      if (member(event, "type") == "DELETE") entry.value.reset();
      changes.revision = entry.revision;
    }
    if (!changes.entries.empty()) report(changes);
    return {};
  };
  json range = whole_range();
  range["start_revision"] = std::to_string(after + 1);
  const size_t turn = failures_;
  const Url& url = endpoints_[turn % endpoints_.size()];
  std::ignore = exchange(
      url, {"/v3/watch", token().value_or(""), json{{"create_request", range}}.dump(), take_line},
      {wait_limit.limit, [&] { return failures_ != turn || wait_limit.cancelled(); }});
}

}  // namespace busbar::cluster
