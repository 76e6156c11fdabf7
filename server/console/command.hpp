#pragma once

#include <functional>
#include <nlohmann/json.hpp>
#include <span>
#include <string>
#include <string_view>

#include "common/error.hpp"
#include "common/position.hpp"
#include "server/host/host.hpp"

namespace busbar::console {

using Json = nlohmann::ordered_json;

// One place where commands are typed. They run on its thread, one at a time.
struct Session {
  host::Host& host;
  std::string world;  // Empty for the default.
  bool stop_asked = false;
};

struct Answer {
  Json value;
  std::string text;  // For people. If empty, the value is laid out for them.
};

// The words after a command's name. There are as many as its usage allows.
class Arguments {
 public:
  explicit Arguments(std::span<const std::string_view> words) : words_(words) {}

  [[nodiscard]] bool empty() const { return words_.empty(); }
  // Empty if there is none left.
  std::string_view word();
  // All that is left, with its spacing.
  std::string_view rest();

  Result<int64_t> integer(std::string_view what, int64_t min, int64_t max);
  Result<Position> position();
  Result<ChunkPos> chunk();

 private:
  std::span<const std::string_view> words_;
};

struct Command {
  std::string_view name;   // One word or several.
  std::string_view usage;  // [Brackets] may be left out, and "..." takes any number of words.
  std::string_view help;
  std::function<Result<Answer>(Session&, Arguments&)> run;
};

}  // namespace busbar::console
