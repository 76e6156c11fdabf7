#pragma once

#include <string_view>

namespace busbar::bench {

void print_networks_table(std::string_view filter);
void print_grid_table(std::string_view filter);
void print_paces_table(std::string_view filter);
void print_poles_table(std::string_view filter);
void print_chain_table(std::string_view filter);

}  // namespace busbar::bench
