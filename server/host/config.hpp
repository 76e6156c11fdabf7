#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "server/simulation/content.hpp"
#include "server/simulation/editor.hpp"
#include "server/storage/account_file.hpp"
#include "server/storage/world_files.hpp"

namespace busbar::host {

// docs/configuration.md explains each.
struct HostConfig {
  std::filesystem::path data;  // Empty: worlds are kept in memory.
  Content content;
  std::optional<storage::Role> guest_role = storage::Role::admin;  // As admission gives it.
  bool clustered = false;  // The cluster says which of the folder's worlds run.
  bool frozen = false;
  bool journal = true;
  size_t autosave_seconds = 60;  // 0: never.
  size_t max_loaded_chunks = 250'000;
  size_t max_uncommitted_batches = 100;
  size_t max_journal_effects = 1'000'000;
  size_t max_unpacked_bytes = storage::default_max_unpacked_bytes;
  size_t blocks_per_tick = 8192;
  size_t triggers_per_player = 256;
  size_t blueprints_per_player = 64;
  size_t history_days = 7;
  size_t history_entries = 1'000'000;
  size_t world_bytes = size_t{4} << 30;
  size_t work_ms_per_tick = 10;
  size_t blocks_per_builder = 4'000'000;
  size_t machines_per_builder = 250'000;
  size_t chunks_per_builder = 20'000;
  size_t history_entries_per_builder = 200'000;
  size_t blueprint_bytes_per_builder = size_t{4} << 20;
  size_t max_view_radius = 8;                           // As the network's settings have it.
  std::vector<std::filesystem::path> volatile_folders;  // They are emptied when the server stops.
};

inline Limits limits_of(const HostConfig& config) {
  return {config.max_loaded_chunks,
          config.triggers_per_player,
          config.blueprints_per_player,
          config.max_unpacked_bytes / 2,
          config.world_bytes,
          config.blocks_per_builder,
          config.machines_per_builder,
          config.chunks_per_builder,
          config.history_entries_per_builder,
          config.blueprint_bytes_per_builder,
          static_cast<int32_t>(16 * (2 * config.max_view_radius + 1))};
}

// The console, or the server acting by itself.
inline Editor host_editor(const HostConfig& config) {
  return {.trust = Trust::host, .limits = limits_of(config)};
}

}  // namespace busbar::host
