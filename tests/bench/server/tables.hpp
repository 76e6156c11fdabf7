#pragma once

// Each prints one Markdown table.

#include <cstdint>

namespace busbar::bench {

// Bots in the large world, for that long.
void print_players_table(uint32_t seconds, uint32_t bots);
// Bots that all build on one network.
void print_one_grid_table();
// Other numbers of bots, and a crowd.
void print_sizing_table();
// Opening it, saving it, and watching it do nothing.
void print_large_world_table();
// An honest builder beside abusive ones, for that long.
void print_abuse_table(uint32_t seconds);
void print_idle_table();
void print_durable_table();
// A backend that sets every pace and reads every flow, in each tick.
void print_backend_table();
void print_worlds_table();
void print_line_table();
// In a cluster of three, with a real etcd.
void print_move_table();

}  // namespace busbar::bench
