#pragma once

#include "client-test/bot/options.hpp"
#include "client-test/bot/report.hpp"
#include "common/error.hpp"

namespace busbar::bot {

// Settles the bots, lets them play, and has each check its whole view, all on this thread. Progress
// goes to standard error. It fails if a bot cannot settle; later trouble is in the report.
Result<Report> run_swarm(const Options& options);

}  // namespace busbar::bot
