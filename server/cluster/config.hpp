#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace busbar::cluster {

// docs/cluster.md explains each, and what holds where one is empty.
struct ClusterConfig {
  std::vector<std::string> etcd;  // Empty: no cluster.
  std::string etcd_ca;
  std::string etcd_certificate;
  std::string etcd_key;
  std::string etcd_user;
  std::string etcd_password;
  std::string prefix = "/busbar/";

  std::string node;
  std::string public_address;
  std::string public_url;
  std::string peer_address;
  size_t lease_seconds = 5;
  size_t stop_drain_seconds = 0;

  std::string halt_at;  // For tests: the step of a move at which the process sends itself SIGSTOP.
};

}  // namespace busbar::cluster
