#pragma once

// What the programs busbar-client and busbar-bot share: flags, and how they end.

#include <CLI/CLI.hpp>
#include <array>
#include <cstdlib>
#include <exception>
#include <functional>
#include <iostream>
#include <string>

#include "common/text.hpp"
#include "sdk/cpp/connection.hpp"

namespace busbar {

template <typename T>
void add_number(CLI::App& app, const char* flag, T& value, const char* help,
                std::array<T, 2> range) {
  app.add_option(flag, value, help)
      ->type_name("N")
      ->check(CLI::Range(+range[0], +range[1]).description(""));
}

inline void add_server_flags(CLI::App& app, client::Login& login, std::string& world) {
  app.option_defaults()->always_capture_default();
  app.add_option("--host", login.host, "The server's name or address");
  add_number(app, "--port", login.port, "The server's port", {1, 65535});
  CLI::Option* tls = app.add_flag("--tls", login.tls, "Connect with TLS");
  app.add_option("--ca-file", login.ca_file, "PEM certificates to trust, if not the system's")
      ->needs(tls);
  app.footer("An account's token goes in the environment, as BUSBAR_TOKEN.");
  // Not a flag, which other users could read in the list of processes.
  if (const char* token = secure_getenv("BUSBAR_TOKEN")) login.token = token;
  app.add_option("--world", world, "The world to join, if not the server's default");
}

inline int report_failure(const char* program, std::string_view why) {
  std::cerr << program << ": " << printable(why) << '\n';
  return 1;
}

// Runs `body`, which parses the flags with the given app, and gives the exit status.
inline int run_program(const char* name, const std::function<Result<>(CLI::App&)>& body) try {
  constexpr int wrong_call = 2;
  CLI::App app("", name);
  try {
    const Result<> outcome = body(app);
    return outcome ? 0 : report_failure(name, outcome.error().message);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : wrong_call;
  }
} catch (const std::exception& error) {
  return report_failure(name, error.what());
}

}  // namespace busbar
