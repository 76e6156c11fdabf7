#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tests/integration/server.hpp"

namespace busbar::test {

// An etcd of one or more members, which run once it is made. What fails throws.
class EtcdServer {
 public:
  struct Options {
    size_t members = 1;
    bool tls = false;
    bool client_certificates = false;  // They must show its own.
    size_t quota_bytes = 0;            // 0 is its default.
  };

  explicit EtcdServer(Options options);

  // Of all members, as `--etcd` takes them.
  [[nodiscard]] std::string urls() const;
  [[nodiscard]] std::string certificate() const { return folder_.path() / "certificate.pem"; }
  [[nodiscard]] std::string key() const { return folder_.path() / "key.pem"; }

  // Starts those that do not run.
  void start();
  void kill(size_t member = 0) { members_.at(member).reset(); }
  void erase_data();
  Process& process(size_t member = 0) { return members_.at(member).value(); }

  // Runs etcdctl, and gives its output.
  std::string control(const std::vector<std::string>& arguments) const;

 private:
  [[nodiscard]] std::string client_url(size_t member) const;
  [[nodiscard]] std::vector<std::string> command(size_t member) const;

  Options options_;
  TemporaryFolder folder_;
  std::vector<std::optional<Process>> members_;
};

}  // namespace busbar::test
