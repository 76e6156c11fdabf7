#include "server/cluster/membership/records.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "common/text.hpp"

namespace busbar::cluster {
namespace {

template <typename Record, typename Read>
Result<Record> parse_value(const Entry& entry, Read read) try {
  return read(nlohmann::json::parse(entry.value.value_or("")));
} catch (const nlohmann::json::exception& error) {
  return fail(ErrorCode::malformed, fmt::format("etcd's key {} cannot be read: {}",
                                                quote(entry.key), printable(error.what())));
}

}  // namespace

Ownership owned_by(Ownership record, std::string volume, std::string node, int64_t epoch) {
  record.volume = std::move(volume);
  record.node = std::move(node);
  record.epoch = epoch;
  record.last_epoch = std::max(record.last_epoch, epoch);
  return without_move(std::move(record));
}

Ownership handed_over(const Ownership& record) {
  return owned_by(record, record.next_volume, record.next_node, record.last_epoch);
}

Ownership without_move(Ownership record) {
  record.next_volume.clear();
  record.next_node.clear();
  return record;
}

Ownership deleted(const Ownership& record) { return owned_by(record, "", "", record.epoch); }

std::string to_value(const NodeRecord& node_record) {
  return nlohmann::json{{"node", node_record.address.name},
                        {"volume", node_record.volume},
                        {"lock", node_record.lock},
                        {"host", node_record.address.host},
                        {"port", node_record.address.port},
                        {"url", node_record.address.url},
                        {"peer_host", node_record.peer_address.address},
                        {"peer_port", node_record.peer_address.port},
                        {"secret", node_record.secret},
                        {"players", node_record.players},
                        {"draining", node_record.draining},
                        {"worlds", node_record.worlds}}
      .dump();
}

Result<NodeRecord> parse_node_record(const Entry& entry) {
  return parse_value<NodeRecord>(entry, [](const nlohmann::json& value) {
    return NodeRecord{value.at("volume"),
                      value.at("lock"),
                      {value.at("node"), value.at("host"), value.at("port"), value.at("url")},
                      {value.at("peer_host"), value.at("peer_port")},
                      value.at("secret"),
                      value.at("players"),
                      value.at("draining"),
                      value.at("worlds")};
  });
}

std::string to_value(const Ownership& record) {
  return nlohmann::json{{"name", record.name},
                        {"volume", record.volume},
                        {"node", record.node},
                        {"epoch", record.epoch},
                        {"last_epoch", record.last_epoch},
                        {"next_volume", record.next_volume},
                        {"next_node", record.next_node},
                        {"first_epoch", record.first_epoch}}
      .dump();
}

Result<Ownership> parse_ownership(const Entry& entry) {
  return parse_value<Ownership>(entry, [&](const nlohmann::json& value) {
    return Ownership{value.at("name"),      value.at("volume"),      value.at("node"),
                     value.at("epoch"),     value.at("last_epoch"),  value.at("next_volume"),
                     value.at("next_node"), value.at("first_epoch"), entry.revision};
  });
}

}  // namespace busbar::cluster
