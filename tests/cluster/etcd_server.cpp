#include "tests/cluster/etcd_server.hpp"

#include <fmt/format.h>
#include <unistd.h>

namespace busbar::test {
namespace {

// etcd must come back on the same ports, so each test process has a loopback address of its own.
std::string own_address() {
  const pid_t id = getpid();
  return fmt::format("127.{}.{}.{}", 64 + (id >> 16), (id >> 8) & 255, id & 255);
}

std::string peer_url(size_t member) {
  return fmt::format("http://{}:{}", own_address(), 23'800 + member);
}

}  // namespace

EtcdServer::EtcdServer(Options options) : options_(options), members_(options_.members) {
  if (options_.tls) make_certificate(folder_, own_address());
  start();
}

std::string EtcdServer::client_url(size_t member) const {
  return fmt::format("{}://{}:{}", options_.tls ? "https" : "http", own_address(), 23'790 + member);
}

std::string EtcdServer::urls() const {
  std::vector<std::string> all(members_.size());
  for (size_t member = 0; member < all.size(); ++member) all[member] = client_url(member);
  return fmt::format("{}", fmt::join(all, ","));
}

std::vector<std::string> EtcdServer::command(size_t member) const {
  std::vector<std::string> peers(members_.size());
  for (size_t each = 0; each < peers.size(); ++each)
    peers[each] = fmt::format("{}={}", each, peer_url(each));
  std::vector<std::string> words{
      "/usr/bin/env",
      "etcd",
      "--bcrypt-cost=4",
      fmt::format("--quota-backend-bytes={}", options_.quota_bytes),
      fmt::format("--name={}", member),
      fmt::format("--data-dir={}/data/{}", folder_.path().string(), member),
      "--listen-client-urls=" + client_url(member),
      "--advertise-client-urls=" + client_url(member),
      "--listen-peer-urls=" + peer_url(member),
      "--initial-advertise-peer-urls=" + peer_url(member),
      fmt::format("--initial-cluster={}", fmt::join(peers, ","))};
  // Alone it has no rival, and starts sooner this way.
  if (members_.size() == 1)
    words.insert(words.end(), {"--heartbeat-interval=10", "--election-timeout=100"});
  if (options_.tls)
    words.insert(words.end(), {"--cert-file=" + certificate(), "--key-file=" + key()});
  if (options_.client_certificates)
    words.insert(words.end(), {"--client-cert-auth", "--trusted-ca-file=" + certificate()});
  return words;
}

void EtcdServer::start() {
  std::vector<Process*> started;
  for (size_t member = 0; member < members_.size(); ++member) {
    if (!members_[member]) started.push_back(&members_[member].emplace(command(member)));
  }
  for (Process* process : started) process->await_log("client requests on");
}

void EtcdServer::erase_data() { std::filesystem::remove_all(folder_.path() / "data"); }

std::string EtcdServer::control(const std::vector<std::string>& arguments) const {
  std::vector<std::string> words{"/usr/bin/env", "etcdctl", "--endpoints=" + urls()};
  if (options_.tls) words.push_back("--cacert=" + certificate());
  words.insert(words.end(), arguments.begin(), arguments.end());
  Process etcdctl(words);
  if (etcdctl.await_exit() != 0) throw std::runtime_error(etcdctl.log());
  return etcdctl.output();
}

}  // namespace busbar::test
