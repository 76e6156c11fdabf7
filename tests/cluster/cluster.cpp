#include "tests/cluster/cluster.hpp"

#include <fmt/core.h>

#include <set>
#include <thread>

#include "sdk/cpp/requests.hpp"
#include "tests/integration/raw_socket.hpp"

namespace busbar::test {
namespace {

// The port at which a client who asks this node ends up, or 0 if it is refused.
uint16_t port_given_by(const Server& server, const std::string& world) {
  RawSocket socket(server);
  socket.send(hello_frame() + request_frame(1, client::request::join(world)));
  while (true) {
    const v1::ServerMessage message = socket.receive();
    if (message.has_disconnect()) return message.disconnect().redirect().port();
    if (message.has_reply()) return message.reply().has_joined() ? server.port() : 0;
  }
}

}  // namespace

Server& Cluster::launch(size_t node, const Environment& environment) {
  kill(node);
  std::vector<std::string> flags = configured(
      volume(node), fmt::format("{}\n[cluster]\n{}\n", config_.general, config_.cluster));
  flags.insert(flags.end(), {"--etcd", etcd_.urls(), "--node", fmt::format("n{}", node)});
  Server& server = nodes_.at(node).emplace(volume(node), flags, "", environment);
  ports_.at(node) = server.port();
  return server;
}

Server& Cluster::start(size_t node, const Environment& environment) {
  Server& server = launch(node, environment);
  server.process().await_log("ready, with");
  return server;
}

void Cluster::start_all(const std::array<Environment, size>& environments) {
  for (size_t node = 0; node < size; ++node) start(node, environments.at(node));
  for (size_t node = 0; node < size; ++node) {
    await_that("each node knows all",
               [&] { return (*this)[node].command("cluster status")["nodes"].size() == size; });
  }
}

void Cluster::stop_all() {
  for (size_t node = 0; node < size; ++node) {
    if (!nodes_.at(node)) continue;
    (*this)[node].stop();
    kill(node);
    Process check({program("busbar"), "check", volume(node).path()});
    if (check.await_exit() != 0) throw std::runtime_error(check.output() + check.log());
  }
}

bool Cluster::has_copy(size_t node, const std::string& world) const {
  return exists(volume(node).path() / "worlds" / world);
}

std::string Cluster::refusal(size_t node, const std::string& line) {
  Process& process = (*this)[node].process();
  process.write(line + "\n");
  const nlohmann::json answer = nlohmann::json::parse(process.read_line());
  if (answer.at("ok") == true) throw std::runtime_error(line + " succeeded: " + answer.dump());
  return answer.at("error");
}

nlohmann::json Cluster::listing(size_t node, const std::string& world) {
  for (const nlohmann::json& row : (*this)[node].command("world list")) {
    if (row.at("name") == world) return row;
  }
  return nullptr;
}

size_t Cluster::sole_owner(const std::string& world) {
  std::set<std::string> owners;
  await_that("the nodes agree on an owner", [&] {
    owners.clear();
    for (size_t node = 0; node < size; ++node) {
      if (!nodes_.at(node)) continue;
      const nlohmann::json status = (*this)[node].command("cluster status");
      nlohmann::json row = listing(node, world);
      if (!status.at("moves").empty() || row["loaded"] != true) return false;
      const std::string address =
          fmt::format("127.0.0.1:{}", port(row.at("node").get<std::string>().back() - '0'));
      if (!status.at("nodes").dump().contains(address)) return false;  // It has just restarted.
      owners.insert(row.at("node"));
    }
    return owners.size() == 1;
  });
  const size_t owner = owners.begin()->back() - '0';
  for (size_t node = 0; node < size; ++node) {
    if (nodes_.at(node) && port_given_by((*this)[node], world) != port(owner))
      throw std::runtime_error(fmt::format("n{} does not send clients to n{}", node, owner));
  }
  return owner;
}

}  // namespace busbar::test
