#pragma once

// What the system tells of a process, and what it can do bare.

#include <sys/types.h>

#include <chrono>
#include <filesystem>
#include <string_view>

namespace busbar::bench {

double seconds_since(std::chrono::steady_clock::time_point start);

// Of the threads with that name, or of all.
double cpu_seconds_of(pid_t process, std::string_view thread = "");
double resident_mebibytes(pid_t process);

// The sender's CPU time for one write, to each of many loopback sockets in turn, while another
// thread waits for them and reads.
double bare_write_seconds(size_t sockets, size_t bytes);
// The time to append a few bytes to a file in that folder, and have them on the disk.
double bare_sync_seconds(const std::filesystem::path& folder);

}  // namespace busbar::bench
