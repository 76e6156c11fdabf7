#pragma once

// `busbar serve`, `busbar run` and `busbar check`. Each gives its exit status, or the error that
// kept it from starting.

#include <filesystem>
#include <string>

#include "server/app/config.hpp"

namespace busbar::app {

struct ServeOptions {
  bool json = false;
  bool demo = false;
};

Result<int> serve(const Config& config, ServeOptions options);

// "-" is standard input.
Result<int> run_script(Config config, const std::string& script, bool json);

Result<int> check(const std::filesystem::path& data, bool json);

}  // namespace busbar::app
