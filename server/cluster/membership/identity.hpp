#pragma once

// Who a node is, and where others reach it.

#include <filesystem>

#include "server/cluster/membership/records.hpp"
#include "server/net/server.hpp"

namespace busbar::cluster {

// Its node record, with port 0 and no URL where they are to follow from the ports that it gets.
Result<NodeRecord> draft_node_record(const ClusterConfig& settings, const net::NetConfig& net,
                                     const std::filesystem::path& data);

void fill_in_ports(NodeRecord& node_record, net::Ports ports, bool tls);

}  // namespace busbar::cluster
