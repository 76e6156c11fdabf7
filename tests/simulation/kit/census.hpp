#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace busbar {

// Counts the cases that a random test meets, so that it fails once it no longer meets one.
class Census {
 public:
  void count(std::string_view name, bool occurs = true) { counts_[std::string(name)] += occurs; }

  [[nodiscard]] int of(const std::string& name) const { return counts_.at(name); }

  // Those of the cases that occurred less often than that.
  [[nodiscard]] std::vector<std::string> rarer_than(int least) const {
    std::vector<std::string> rare;
    for (const auto& [name, count] : counts_) {
      if (count < least) rare.push_back(name + ": " + std::to_string(count));
    }
    return rare;
  }

 private:
  std::map<std::string, int> counts_;
};

}  // namespace busbar
