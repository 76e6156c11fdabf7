#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>

#include "sdk/cpp/connection.hpp"

namespace busbar::client {

Result<> check_redirect(const v1::Redirect& redirect);

// The search for the node that has a world: where to try next, when, and for how long.
class Search {
 public:
  struct Attempt {
    Login login;
    std::chrono::milliseconds delay;
  };

  Search(Login home, std::chrono::milliseconds patience)
      : home_(std::move(home)), patience_(patience) {}

  // Each ends an attempt, and plans the next. Until there is a redirect, all attempts go home.
  Attempt after_redirect(const v1::Redirect& redirect);
  Attempt after_failure(const Error& failure);

  // Time is counted in beats, so a program that was busy elsewhere has not used up its patience.
  [[nodiscard]] std::chrono::milliseconds beat_interval() const;
  void beat();
  [[nodiscard]] bool is_attempt_overdue() const;
  [[nodiscard]] bool is_overdue() const;
  [[nodiscard]] Error defeat() const;

 private:
  Attempt plan(bool goes_home);

  Login home_;
  std::chrono::milliseconds patience_;
  std::optional<v1::Redirect> lead_;  // The latest.
  std::string trouble_ = "the nodes keep redirecting";
  uint32_t attempts_ = 0;
  uint32_t attempts_away_ = 0;  // Since the last at home.
  uint32_t beats_ = 0;
  uint32_t beats_of_attempt_ = 0;
};

}  // namespace busbar::client
