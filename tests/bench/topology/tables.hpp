#pragma once

#include <string_view>

namespace busbar::bench {

// Each prints one Markdown table, of the rows whose name contains `filter`.
void print_edit_table(std::string_view filter);
void print_bulk_table(std::string_view filter);
void print_query_table(std::string_view filter);

}  // namespace busbar::bench
