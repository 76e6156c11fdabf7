// A game drives one grid of 10^5 machines through the C library. It prints one Markdown table.
//
//   library_bench [FILTER]    only the rows whose name contains FILTER
//
// It needs only busbar.h and tests/baseline/sharing.cpp, so that it builds for WebAssembly too.

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <functional>
#include <random>
#include <span>
#include <string_view>
#include <vector>

#include "sdk/c/include/busbar.h"
#include "tests/baseline/sharing.hpp"

namespace busbar::bench {
namespace {

constexpr int32_t row_length = 400;
constexpr int32_t cable_count = 125;
constexpr size_t machine_count = size_t{2} * row_length * cable_count;

// Of the inputs in a tick. Unless it is random, they come chunk by chunk.
enum class Order : uint8_t { same, from_a_new_start, random };

struct Workload {
  const char* name;
  bool has_surplus = false;
  size_t changes = machine_count;  // In each tick.
  Order order = Order::same;
  int32_t figure = BUSBAR_PACE;
};

constexpr std::array workloads{
    Workload{"every pace, in a shortage"},
    Workload{"every pace, with power to spare", true},
    Workload{"1% of the paces, with power to spare", true, machine_count / 100},
    Workload{"every pace, from a new start", false, machine_count, Order::from_a_new_start},
    Workload{"every pace, in a new random order", false, machine_count, Order::random},
    Workload{"every budget", false, machine_count, Order::same, BUSBAR_BUDGET},
};

constexpr auto chunk_of = [](const auto& item) {
  return std::pair(item.position.x >> 4, item.position.z >> 4);
};

void sort_by_chunk(auto& items) { std::ranges::stable_sort(items, {}, chunk_of); }

// A quarter of the machines are generators. Each figure is from half to the whole of its highest.
class Game {
 public:
  explicit Game(const Workload& workload) : workload_(workload) {
    check(busbar_create(&world_));
    build();
    sort_by_chunk(machines_);
    if (workload.order == Order::random) std::ranges::shuffle(machines_, random_);
    // The first tick gives each machine a figure, and the second changes that.
    for (int repeat = 0; repeat < 2; ++repeat) tick(machine_count);
  }
  Game(const Game&) = delete;
  Game& operator=(const Game&) = delete;
  ~Game() { busbar_destroy(world_); }

  // Changes one machine in each of that many equal runs of them, steps, and reads the flows.
  void tick(size_t changes) {
    const size_t run = machine_count / changes;
    size_t next = random_() % (workload_.order == Order::same ? run : machine_count);
    const uint32_t salt = random_();
    inputs_.resize(changes);
    for (size_t i = 0; i < changes; ++i) {
      const auto& [position, highest] = machines_[next];
      next += run;
      if (next >= machine_count) next -= machine_count;
      const auto noise = static_cast<uint32_t>((i + salt) * 2'654'435'761U) >> 16U;
      inputs_[i] = {position, workload_.figure, highest - (highest * noise >> 17U)};
    }
    busbar_skipped skipped{};
    check(busbar_drive(world_, inputs_.data(), inputs_.size(), &skipped));
    check(busbar_step(world_, 1));

    const busbar_flow* flows = nullptr;
    check(busbar_changed_flows(world_, &flows, &flows_read_));
    int64_t balance = 0;
    for (const busbar_flow& flow : std::span(flows, flows_read_)) balance += flow.amount;
    require(skipped.count == 0 && (changes < machine_count || balance == 0));
  }

  [[nodiscard]] size_t flows_read() const { return flows_read_; }

  void check_supply() const {
    busbar_network network{sizeof network};
    check(busbar_get_network(world_, 0, 0, 1, &network));
    require(network.flow > 0 && (network.satisfaction == unit) == workload_.has_surplus);
  }

 private:
  struct Machine {
    busbar_position position;
    int64_t highest = 0;
  };

  void require(bool holds) const {
    if (holds) return;
    std::ignore =
        std::fprintf(stderr, "%s went wrong: %s\n", workload_.name, busbar_message(world_));
    std::abort();
  }
  void check(busbar_result result) const { require(result == BUSBAR_OK); }

  int32_t define(const char* name, int32_t use, int64_t rate) {
    busbar_port port{.use = use, .rate = rate};
    int32_t type = 0;
    check(busbar_define_resource(world_, "energy", "FE", &port.resource));
    check(busbar_define_type(world_, name, &port, 1, nullptr, &type));
    return type;
  }

  // Machines stand side by side on both sides of each cable, and one more cable joins those.
  // The game loads them chunk by chunk.
  void build() {
    const int64_t demand = 400 * unit;
    const int64_t supply = (workload_.has_surplus ? 4 : 2) * demand;
    const int32_t cable = define("cable", BUSBAR_CONDUCTS, 32'000 * unit);
    const int32_t generator = define("generator", BUSBAR_PRODUCES, supply);
    const int32_t furnace = define("furnace", BUSBAR_CONSUMES, demand);
    std::vector<busbar_placement> placements;
    for (int32_t z = 0; z < 3 * cable_count; ++z) {
      placements.push_back({{-1, 0, z}, {cable}});
      for (int32_t x = 0; x < row_length; ++x) {
        const bool is_cable = z % 3 == 1;
        const bool produces = random_() % 4 == 0;
        placements.push_back({{x, 0, z}, {is_cable ? cable : produces ? generator : furnace}});
        if (!is_cable) machines_.push_back({{x, 0, z}, produces ? supply : demand});
      }
    }
    sort_by_chunk(placements);
    for (std::span rest = placements; !rest.empty();) {
      const size_t count =
          std::ranges::upper_bound(rest, chunk_of(rest[0]), {}, chunk_of) - rest.begin();
      check(busbar_place(world_, rest.data(), count));
      rest = rest.subspan(count);
    }
  }

  Workload workload_;
  busbar_world* world_ = nullptr;
  std::mt19937 random_;
  std::vector<Machine> machines_;
  std::vector<busbar_input> inputs_;
  size_t flows_read_ = 0;
};

class PlainLoop {
 public:
  PlainLoop() {
    std::mt19937 random;
    for (Amount& weight : weights_) weight = static_cast<Amount>(1 + random() % (400 * unit));
  }

  void tick() { sharing_.share(++total_, weights_, moved_); }

 private:
  std::vector<Amount> weights_ = std::vector<Amount>(machine_count);
  std::vector<Amount> moved_ = std::vector<Amount>(machine_count);
  Amount total_ = machine_count * 100 * unit;
  baseline::Sharing sharing_;
};

// Of processor time, over a tenth of a second or more.
double mean_milliseconds(const std::function<void()>& tick) {
  tick();
  const std::clock_t start = std::clock();
  int ticks = 0;
  for (; std::clock() - start < CLOCKS_PER_SEC / 10; ++ticks) tick();
  return 1000.0 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC / ticks;
}

// The two take turns, so that a change in the machine's speed affects both. Each gives its median.
void print_row(const Workload& workload) {
  Game game(workload);
  PlainLoop loop;
  std::array<double, 9> ours{};
  std::array<double, 9> plain{};
  for (size_t round = 0; round < ours.size(); ++round) {
    ours[round] = mean_milliseconds([&] { game.tick(workload.changes); });
    plain[round] = mean_milliseconds([&] { loop.tick(); });
  }
  game.check_supply();
  std::ranges::sort(ours);
  std::ranges::sort(plain);
  const size_t middle = ours.size() / 2;
  std::printf("| %s | %zu | %.3g ms | %.3g ms | %.2f |\n", workload.name, game.flows_read(),
              ours[middle], plain[middle], ours[middle] / plain[middle]);
}

}  // namespace
}  // namespace busbar::bench

int main(int argc, char** argv) {
  std::puts("| what changes in each tick | flows read | a tick | the plain loop | ratio |");
  std::puts("| --- | ---: | ---: | ---: | ---: |");
  for (const busbar::bench::Workload& workload : busbar::bench::workloads) {
    if (std::string_view(workload.name).contains(argc > 1 ? argv[1] : "")) print_row(workload);
  }
}
