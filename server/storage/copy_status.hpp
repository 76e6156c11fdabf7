#pragma once

// What a save knows of its own right to be served, when other nodes may hold copies of it.

#include <array>
#include <cstdint>
#include <filesystem>
#include <string_view>

#include "server/storage/save_file.hpp"

namespace busbar::storage {

struct Custody {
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

inline constexpr std::array<std::string_view, 4> custody_names{"arriving", "complete", "held",
                                                               "given_up"};

Result<Custody> read_custody(SaveFile& save);
Result<> write_custody(SaveFile& save, Custody custody);

// The same for the folder of a world that is not open.
Result<Custody> read_custody(const std::filesystem::path& folder);
Result<> write_custody(const std::filesystem::path& folder, Custody custody);

// Fails, and tells why, unless the copy is held.
Result<> check_held(SaveFile& save);

}  // namespace busbar::storage
