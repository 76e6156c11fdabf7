#include "sdk/cpp/search.hpp"

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <random>

#include "common/text.hpp"

namespace busbar::client {
namespace {

using std::chrono::milliseconds;

constexpr size_t max_host_bytes = 253;
constexpr milliseconds first_back_off{25};
constexpr uint32_t max_doublings = 6;
constexpr uint32_t max_attempts_away = 3;
constexpr uint32_t beats_of_patience = 30;
// By default 10 s, for a join may wait 5 s.
constexpr uint32_t max_beats_of_attempt = 10;

// The jitter keeps a world's players from coming all at once.
milliseconds back_off(uint32_t earlier_retries) {
  const milliseconds longest = first_back_off * (1 << std::min(earlier_retries, max_doublings));
  std::random_device random;
  return milliseconds(std::uniform_int_distribution(longest.count() / 2, longest.count())(random));
}

}  // namespace

Result<> check_redirect(const v1::Redirect& redirect) {
  const std::string& host = redirect.host();
  const auto fits_a_host = [](char letter) {
    return absl::ascii_isalnum(letter) || std::string_view(".-_:").contains(letter);
  };
  if (!host.empty() && host.size() <= max_host_bytes && std::ranges::all_of(host, fits_a_host) &&
      redirect.port() > 0 && redirect.port() <= std::numeric_limits<uint16_t>::max()) {
    return {};
  }
  return invalid(fmt::format("it redirects to host {} and port {}, which is no address",
                             quote(host), redirect.port()));
}

Search::Attempt Search::after_redirect(const v1::Redirect& redirect) {
  lead_ = redirect;
  return plan(attempts_away_ >= max_attempts_away);
}

Search::Attempt Search::after_failure(const Error& failure) {
  // Home has often just been shut down, and then its failure tells nothing.
  const bool was_away = attempts_away_ > 0;
  if (was_away || !lead_) trouble_ = failure.message;
  return plan(was_away);
}

Search::Attempt Search::plan(bool goes_home) {
  // Only a first redirect is followed at once, or a server that keeps hanging up would be flooded.
  const uint32_t retries = lead_ ? attempts_ : attempts_ + 1;
  Attempt attempt{home_, retries == 0 ? milliseconds(0) : back_off(retries - 1)};
  if (lead_ && !goes_home) {
    attempt.login.host = lead_->host();
    attempt.login.port = static_cast<uint16_t>(lead_->port());
    ++attempts_away_;
  } else {
    attempts_away_ = 0;
  }
  ++attempts_;
  beats_of_attempt_ = 0;
  return attempt;
}

milliseconds Search::beat_interval() const { return patience_ / beats_of_patience; }

void Search::beat() {
  ++beats_;
  ++beats_of_attempt_;
}

bool Search::is_attempt_overdue() const { return beats_of_attempt_ > max_beats_of_attempt; }
bool Search::is_overdue() const { return beats_ >= beats_of_patience; }

Error Search::defeat() const {
  const std::chrono::duration<double> patience = patience_;
  const std::string goal = lead_ ? "reach the world on node " + quote(lead_->node()) : "reconnect";
  return {ErrorCode::unavailable,
          fmt::format("could not {} in {:g} s: {}", goal, patience.count(), trouble_)};
}

}  // namespace busbar::client
