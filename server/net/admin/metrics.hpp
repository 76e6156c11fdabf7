#pragma once

#include "server/host/host.hpp"
#include "server/net/session/gateway.hpp"
#include "server/net/transport/http.hpp"

namespace busbar::net {

// In Prometheus's text format. It waits for no world, and not for the disk.
HttpResponse report_metrics(const host::Host& host, const Traffic& traffic);

}  // namespace busbar::net
