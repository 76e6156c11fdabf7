#pragma once

#include "server/format/message.hpp"
#include "server/simulation/history.hpp"

namespace busbar::format {

// A page names its types and resources.
void write_history_page(Writer& out, const Content& content, const HistoryPage& page);
Result<HistoryPage> read_history_page(Reader in, const Content& content);

}  // namespace busbar::format
