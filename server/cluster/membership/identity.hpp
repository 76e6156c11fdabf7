#pragma once

// Who a node is, and where others reach it.

#include <filesystem>

#include "server/cluster/membership/records.hpp"
#include "server/net/server.hpp"

namespace busbar::cluster {

// Its advert, with port 0 and no URL where they are to follow from the ports that it gets.
Result<Advert> draft_advert(const Settings& settings, const net::Settings& net,
                            const std::filesystem::path& data);

void fill_in_ports(Advert& advert, net::Ports ports, bool tls);

}  // namespace busbar::cluster
