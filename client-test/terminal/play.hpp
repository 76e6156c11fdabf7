#pragma once

#include <string>

#include "sdk/cpp/connection.hpp"

namespace busbar::terminal {

// Runs commands from standard input until it ends or says quit. Fails if the connection does, or,
// once it is through, if a command from a pipe or a file did.
Result<> play(const client::Login& login, const std::string& world);

}  // namespace busbar::terminal
