#pragma once

// What a save knows of its own right to be served, when other nodes may hold copies of it.

#include <array>
#include <cstdint>
#include <filesystem>
#include <string_view>

#include "server/storage/save_file.hpp"

namespace busbar::storage {

struct CopyStatus {
  // A copy passes through them in this order.
  enum class State : uint8_t {
    arriving,  // A move is filling it.
    complete,  // It has all that the move's source has.
    held,      // The only state in which it is served.
    given_up,  // A complete copy is on another volume.
  };

  int64_t epoch = 0;  // 0 if it has never been in a cluster.
  State state = State::held;
};

inline constexpr std::array<std::string_view, 4> copy_state_names{"arriving", "complete", "held",
                                                                  "given_up"};

Result<CopyStatus> read_copy_status(SaveFile& save);
Result<> write_copy_status(SaveFile& save, CopyStatus status);

// The same for the folder of a world that is not open.
Result<CopyStatus> read_copy_status(const std::filesystem::path& folder);
Result<> write_copy_status(const std::filesystem::path& folder, CopyStatus status);

// Fails, and tells why, unless the copy is held.
Result<> check_held(SaveFile& save);

}  // namespace busbar::storage
