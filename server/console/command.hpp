#pragma once

#include <functional>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

#include "common/arguments.hpp"
#include "server/host/host.hpp"

namespace busbar::console {

using Json = nlohmann::ordered_json;

struct Answer {
  Json value;
  std::string text;  // For people. If empty, the value is laid out for them.
  std::string note;  // What the value leaves out, for people and programs alike.
};

// One place where commands are typed. They run on its thread, one at a time.
struct Session {
  host::Host& host;
  std::string world;  // Empty for the default.
  bool stop_asked = false;
  bool forwarded = false;     // Its lines come from another node, and must not go on to a third.
  bool missed_world = false;  // The last command found its world gone, and so did nothing.
  // Shows an event, if this place can. Any thread may call it, also after the session has ended.
  std::function<void(const Answer&)> notify;
  std::vector<std::shared_ptr<void>> watches;  // Each ends as it is dropped.
};

struct Command {
  std::string_view name;   // One word or several.
  std::string_view usage;  // Its arguments have as many words as this allows.
  std::string_view help;
  std::function<Result<Answer>(Session&, Arguments&)> run;
};

}  // namespace busbar::console
