#include "tests/integration/server.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <stdexcept>

namespace busbar::test {
namespace {

std::vector<std::string> serve(const TemporaryFolder& data, const std::vector<std::string>& flags,
                               const std::string& rcon_password,
                               const std::vector<std::string>& environment) {
  std::vector<std::string> words{"/usr/bin/env", "BUSBAR_RCON_PASSWORD=" + rcon_password};
  words.insert(words.end(), environment.begin(), environment.end());
  words.insert(words.end(), {program("busbar"), "serve"});
  words.insert(words.end(), {"--data", data.path(), "--json", "--http-port", "0"});
  if (std::ranges::count(flags, "--port") == 0) words.insert(words.end(), {"--port", "0"});
  if (!rcon_password.empty()) words.insert(words.end(), {"--rcon-port", "0"});
  words.insert(words.end(), flags.begin(), flags.end());
  return words;
}

}  // namespace

std::string program(std::string_view name) { return std::filesystem::path(BUSBAR_BIN_DIR) / name; }

TemporaryFolder::TemporaryFolder() {
  std::string name = std::filesystem::temp_directory_path() / "busbar-test-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::system_error(errno, std::system_category(), name);
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::vector<std::string> configured(const TemporaryFolder& folder, std::string_view toml) {
  const std::string path = folder.path() / "config.toml";
  std::ofstream(path) << toml;
  return {"--config", path};
}

std::string make_certificate(const TemporaryFolder& folder, const std::string& address) {
  std::string certificate = folder.path() / "certificate.pem";
  Process openssl({"/usr/bin/env", "openssl", "req", "-x509", "-newkey", "ed25519", "-nodes",
                   "-subj", "/CN=test", "-addext", "subjectAltName=IP:" + address, "-out",
                   certificate, "-keyout", folder.path() / "key.pem"});
  if (openssl.await_exit() != 0) throw std::runtime_error(openssl.log());
  return certificate;
}

Server::Server(const TemporaryFolder& data, const std::vector<std::string>& flags,
               const std::string& rcon_password, const std::vector<std::string>& environment)
    : process_(serve(data, flags, rcon_password, environment)),
      port_(await_port("listening on 127.0.0.1:")),
      http_port_(await_port("://127.0.0.1:")),
      rcon_port_(rcon_password.empty() ? 0 : await_port("RCON is on 127.0.0.1:")) {}

uint16_t Server::await_port(std::string_view text) {
  const std::string line = process_.await_log(text);
  return static_cast<uint16_t>(std::stoi(line.substr(line.find(text) + text.size())));
}

nlohmann::json Server::command(const std::string& line) {
  process_.write(line + "\n");
  const std::string answer = process_.read_line();
  nlohmann::json parsed = nlohmann::json::parse(answer);
  if (parsed.at("ok") != true) throw std::runtime_error(fmt::format("{}: {}", line, answer));
  return std::move(parsed["value"]);
}

void Server::await_clean_exit() {
  if (const int status = process_.await_exit(); status != 0) {
    throw std::runtime_error(fmt::format("the server exited with {}:\n{}", status, process_.log()));
  }
}

void Server::stop() {
  process_.write("stop\n");
  await_clean_exit();
}

}  // namespace busbar::test
