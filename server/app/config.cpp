#include "server/app/config.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "common/text.hpp"
#include "common/toml_field.hpp"
#include "server/cluster/etcd/address.hpp"
#include "server/net/admin/site.hpp"
#include "server/net/transport/reactor.hpp"

namespace busbar::app {
namespace {

namespace fs = std::filesystem;

using Reader = std::function<Result<>(const TomlField&)>;

struct Key {
  std::string_view name;
  Reader read;
};

Reader table(std::vector<Key> keys) {
  return [keys = std::move(keys)](const TomlField& parent) -> Result<> {
    std::vector<std::string_view> names(keys.size());
    std::ranges::transform(keys, names.begin(), &Key::name);
    for (const TomlField& field : TRY(parent.fields(names))) {
      TRY(std::ranges::find(keys, field.key, &Key::name)->read(field));
    }
    return {};
  };
}

// Stores what `read`, given the field, gives.
template <typename Target, typename Read>
Reader into(Target& target, Read read) {
  return [&target, read = std::move(read)](const TomlField& field) -> Result<> {
    target = TRY(std::invoke(read, field));
    return {};
  };
}

template <typename Target>
Reader count(Target& target, int64_t min, int64_t max) {
  return into(target, [=](const TomlField& field) { return field.integer(min, max); });
}

template <typename Target>
Reader path(Target& target, const fs::path& base) {
  return into(target, [base](const TomlField& field) -> Result<fs::path> {
    const std::string text = TRY(field.text());
    if (text.empty()) return field.refuse(field.key + " must not be empty");
    return base / text;
  });
}

Result<host::Role> read_role(const TomlField& field) {
  return field.locate(storage::parse_role(TRY(field.text())));
}

Result<LogFormat> read_log_format(const TomlField& field) {
  return field.locate(parse_log_format(TRY(field.text())));
}

// Text that `check` gives no error for.
Reader checked(std::string& target, auto check) {
  return [&target, check](const TomlField& field) -> Result<> {
    target = TRY(field.text());
    TRY(field.locate(check(target)));
    return {};
  };
}

Reader texts(std::vector<std::string>& target, const std::string& what, const std::string& example,
             auto check) {
  return [=, &target](const TomlField& field) -> Result<> {
    const toml::array* list = field.node->as_array();
    if (list == nullptr)
      return field.refuse(fmt::format("{} must be a list, such as ['{}']", field.key, example));
    for (const toml::node& node : *list) TRY(checked(target.emplace_back(), check)({what, &node}));
    return {};
  };
}

Reader cluster_table(cluster::ClusterConfig& cluster, const fs::path& base) {
  const auto check_node = [](std::string_view name) { return check_name(name, "a node's name"); };
  return table({
      {"etcd", texts(cluster.etcd, "a URL", "http://10.0.0.1:2379", cluster::parse_url)},
      {"etcd_ca", path(cluster.etcd_ca, base)},
      {"etcd_certificate", path(cluster.etcd_certificate, base)},
      {"etcd_key", path(cluster.etcd_key, base)},
      {"etcd_user", into(cluster.etcd_user, &TomlField::text)},
      {"prefix", into(cluster.prefix, &TomlField::text)},
      {"node", checked(cluster.node, check_node)},
      {"public_address", checked(cluster.public_address, cluster::parse_endpoint)},
      {"public_url", checked(cluster.public_url, cluster::parse_url)},
      {"peer_address", checked(cluster.peer_address, cluster::parse_endpoint)},
      {"lease_seconds", count(cluster.lease_seconds, 2, 60)},
      {"stop_drain_seconds", count(cluster.stop_drain_seconds, 0, 86'400)},
  });
}

Reader limits(host::HostConfig& host, net::NetConfig& net) {
  constexpr int64_t million = 1'000'000;
  constexpr int64_t gibibyte = int64_t{1} << 30;
  constexpr int64_t day_seconds = 86'400;
  return table({
      {"frame_bytes", count(net.max_frame_bytes, 64, gibibyte)},
      {"unpacked_bytes", count(host.max_unpacked_bytes, 1024, gibibyte)},
      {"handshake_seconds", count(net.handshake_seconds, 1, day_seconds)},
      {"idle_seconds", count(net.idle_seconds, 1, day_seconds)},
      {"connections", count(net.max_connections, 1, million)},
      {"connections_per_address", count(net.max_connections_per_address, 1, million)},
      {"players", count(net.max_players, 1, million)},
      {"joins_per_tick", count(net.joins_per_tick, 1, million)},
      {"view_radius", count(net.max_view_radius, 0, 64)},
      {"requests_per_tick", count(net.requests_per_tick, 1, million)},
      {"edits_per_tick", count(net.edits_per_tick, 1, million)},
      {"blocks_per_tick", count(host.blocks_per_tick, 1, 1 << 24)},
      {"triggers_per_player", count(host.triggers_per_player, 0, million)},
      {"blueprints_per_player", count(host.blueprints_per_player, 0, million)},
      {"history_days", count(host.history_days, 1, 36'500)},
      {"history_entries", count(host.history_entries, 1, 1000 * million)},
      {"effort_per_tick", count(net.effort_per_tick, 1, 1000 * million)},
      {"work_ms_per_tick", count(host.work_ms_per_tick, 1, 1000)},
      {"blocks_per_builder", count(host.blocks_per_builder, 0, 1000 * million)},
      {"machines_per_builder", count(host.machines_per_builder, 0, 1000 * million)},
      {"chunks_per_builder", count(host.chunks_per_builder, 0, 1000 * million)},
      {"history_entries_per_builder", count(host.history_entries_per_builder, 1, 1000 * million)},
      {"blueprint_bytes_per_builder", count(host.blueprint_bytes_per_builder, 0, gibibyte)},
      {"world_bytes", count(host.world_bytes, 1 << 20, 1024 * gibibyte)},
      {"stall_seconds", count(net.stall_seconds, 1, day_seconds)},
      {"send_queue_bytes", count(net.max_send_queue_bytes, 1024, gibibyte)},
      {"send_total_bytes", count(net.max_send_total_bytes, 1024, 1024 * gibibyte)},
      {"loaded_chunks", count(host.max_loaded_chunks, 1, 100 * million)},
      {"uncommitted_batches", count(host.max_uncommitted_batches, 5, million)},
      {"journal_effects", count(host.max_journal_effects, 1, 100 * million)},
  });
}

}  // namespace

Result<Config> parse_config(std::string_view toml, const std::string& file) {
  const toml::table root = TRY(parse_toml(toml, file));
  const fs::path base = fs::path(file).parent_path();
  Config config;
  const Reader read = table({
      {"data", path(config.host.data, base)},
      {"content", path(config.content, base)},
      {"bind", checked(config.net.bind, net::is_loopback)},
      {"port", count(config.net.port, 0, UINT16_MAX)},
      {"http_port", count(config.net.http_port, 0, UINT16_MAX)},
      {"allowed_hosts",
       texts(config.net.allowed_hosts, "a host name", "game.example", net::check_host_name)},
      {"allowed_origins",
       texts(config.net.allowed_origins, "an origin", "https://game.example", net::check_origin)},
      {"trusted_proxies",
       texts(config.net.trusted_proxies, "an address", "10.0.0.0/8", net::parse_address_range)},
      {"rcon_port", count(config.net.rcon_port, 0, UINT16_MAX)},
      {"log_format", into(config.log_format, read_log_format)},
      {"frozen", into(config.host.frozen, &TomlField::flag)},
      {"autosave_seconds", count(config.host.autosave_seconds, 0, 86'400)},
      {"require_tokens", into(config.net.require_tokens, &TomlField::flag)},
      {"guest_role", into(config.net.guest_role, read_role)},
      {"tls", table({{"certificate", path(config.net.tls_certificate, base)},
                     {"key", path(config.net.tls_key, base)}})},
      {"cluster", cluster_table(config.cluster, base)},
      {"limits", limits(config.host, config.net)},
  });
  TRY(read({.node = &root}));
  return config;
}

Result<Config> read_config(const std::string& path) {
  return parse_config(TRY(read_file(path, max_toml_bytes)), path);
}

}  // namespace busbar::app
