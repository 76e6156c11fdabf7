#pragma once

#include <cstdint>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "tests/integration/process.hpp"

namespace busbar::test {

// The path of one of the project's programs.
std::string program(std::string_view name);

// A new folder, which goes with all that is in it.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

// Writes a config file into the folder, and gives the flags that name it.
std::vector<std::string> configured(const TemporaryFolder& folder, std::string_view toml);

// Writes a certificate and its key, for `tls_config`. Gives the certificate's path.
std::string make_certificate(const TemporaryFolder& folder,
                             const std::string& address = "127.0.0.1");
inline constexpr std::string_view tls_config =
    "[tls]\ncertificate = 'certificate.pem'\nkey = 'key.pem'";

// `busbar serve` on free loopback ports, ready for clients.
class Server {
 public:
  explicit Server(const TemporaryFolder& data, const std::vector<std::string>& flags = {},
                  const std::string& rcon_password = "",
                  const std::vector<std::string>& environment = {});

  [[nodiscard]] uint16_t port() const { return port_; }
  [[nodiscard]] uint16_t http_port() const { return http_port_; }
  [[nodiscard]] uint16_t rcon_port() const { return rcon_port_; }
  Process& process() { return process_; }

  // Runs a console command and gives its value. Throws if it fails.
  nlohmann::json command(const std::string& line);

  // Throws unless it exits with 0, which a sanitizer's finding prevents.
  void await_clean_exit();
  void stop();

 private:
  // The number that follows `text` in the next line of the log that has it.
  uint16_t await_port(std::string_view text);

  Process process_;
  uint16_t port_;
  uint16_t http_port_;
  uint16_t rcon_port_;
};

}  // namespace busbar::test
