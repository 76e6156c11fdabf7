#include "server/cluster/membership/identity.hpp"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>

#include "common/text.hpp"

namespace busbar::cluster {
namespace {

// Whoever else wrote the same name has held the very lock that this process holds, and so is dead.
Result<std::string> identify_lock(const std::filesystem::path& data) {
  const std::string boot = TRY(read_file("/proc/sys/kernel/random/boot_id", 64));
  struct stat lock{};
  if (stat((data / "lock").c_str(), &lock) != 0)
    return fail(ErrorCode::unavailable, fmt::format("{} has lost its lock", data.string()));
  return fmt::format("{}/{}/{}", boot.substr(0, boot.find('\n')), lock.st_dev, lock.st_ino);
}

Result<Endpoint> given_or_own(const std::string& given, const std::string& bind) {
  if (!given.empty()) return parse_endpoint(given);
  if (bind != "0.0.0.0" && bind != "::") return Endpoint{bind};
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  return Endpoint{lower_case(name.data())};
}

}  // namespace

Result<NodeRecord> draft_node_record(const ClusterConfig& settings, const net::NetConfig& net,
                                     const std::filesystem::path& data) {
  if (settings.node.empty()) return invalid("a node of a cluster needs a name: --node NAME");
  TRY(check_name(settings.node, "a node's name"));
  const Endpoint game = TRY(given_or_own(settings.public_address, net.bind));
  NodeRecord node_record{.address = {settings.node, game.address, static_cast<uint16_t>(game.port)},
                         .secret = host::random_hex(32)};
  node_record.volume = TRY(storage::read_volume_id(data)).value_or(host::random_hex(8));
  node_record.lock = TRY(identify_lock(data));
  node_record.peer_address = TRY(given_or_own(settings.peer_address, net.bind));
  if (!settings.public_url.empty())
    node_record.address.url = to_string(TRY(parse_url(settings.public_url)));
  return node_record;
}

void fill_in_ports(NodeRecord& node_record, net::Ports ports, bool tls) {
  host::NodeAddress& address = node_record.address;
  if (address.port == 0) address.port = ports.game;
  if (address.url.empty() && ports.http)
    address.url = to_string(Url{tls, {address.host, *ports.http}});
}

}  // namespace busbar::cluster
