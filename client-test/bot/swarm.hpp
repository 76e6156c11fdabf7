#pragma once

#include <functional>

#include "client-test/bot/bot.hpp"
#include "common/error.hpp"

namespace busbar::bot {

// Called as the play begins and as it ends.
using OnPlay = std::function<void(bool begins)>;

// Settles the bots, lets them play, and has each check its whole view, all on this thread. Progress
// goes to standard error. It fails if a bot cannot settle; later trouble is in the report.
Result<Report> run_swarm(const Options& options, OnPlay on_play = {});

}  // namespace busbar::bot
