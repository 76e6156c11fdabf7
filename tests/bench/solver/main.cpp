#include <benchmark/benchmark.h>

#include <algorithm>
#include <vector>

#include "server/simulation/flow/solver.hpp"
#include "tests/bench/solver/islands.hpp"

namespace busbar::flow {
namespace {

// Solves several islands of one kind in turn, so that the branch predictor cannot learn them.
void solve(benchmark::State& state, const Island& island) {
  const auto networks = static_cast<uint32_t>(state.range(0));
  std::vector<Problem> problems(std::max(3U, 300 / networks));
  for (size_t seed = 0; seed < problems.size(); ++seed) {
    problems[seed] = make_problem(island, networks, seed);
  }

  Solver solver;
  Solution solution;
  size_t turn = 0;
  size_t parties = 0;
  for ([[maybe_unused]] auto iteration : state) {
    const Problem& problem = problems[turn++ % problems.size()];
    solver.solve(problem, solution);
    benchmark::DoNotOptimize(solution.parties.data());
    parties += problem.parties.size();
  }
  using benchmark::Counter;
  state.counters["per_party"] =
      Counter(static_cast<double>(parties), Counter::kIsRate | Counter::kInvert);
}

auto* add(const char* name, const Island& island) {
  return benchmark::RegisterBenchmark(name, solve, island)->ArgName("networks");
}

void add_small_islands() {
  const auto add_network = [](const char* name, int supply_percent, int priorities) {
    add(name,
        {.machines_per_network = 100, .supply_percent = supply_percent, .priorities = priorities})
        ->Arg(1);
  };
  add_network("plenty", 200, 1);
  add_network("shortage", 50, 1);
  add_network("shortage_3_priorities", 50, 3);
  add("layers", {.shape = Shape::apart, .priorities = 1})->Arg(3);
  add("few", {.priorities = 1})->Arg(2)->Arg(5);
}

void add_large_islands() {
  const auto add_large = [](const char* name, const Island& island) {
    add(name, island)->Arg(1000)->Arg(10'000)->Unit(benchmark::kMillisecond);
  };
  add_large("mesh", {});
  add_large("mesh_thin", {.rate_percent = 10, .priorities = 1});
  add_large("mesh_central", {.supply = Supply::central, .rate_percent = 2000, .priorities = 1});
  add_large("mesh_2001_priorities", {.rate_percent = 10, .priorities = 2001});
  add_large("chain", {.shape = Shape::chain});
  add_large("chain_thick", {.shape = Shape::chain, .rate_percent = 5000});
  add_large("chain_central",
            {.shape = Shape::chain, .supply = Supply::central, .rate_percent = 500'000});
  add_large("grid", {.shape = Shape::grid, .rate_percent = 25});
  add_large("grid_central",
            {.shape = Shape::grid, .supply = Supply::central, .rate_percent = 5000});
  add_large("star", {.shape = Shape::star});
  add_large("comb", {.shape = Shape::comb, .supply = Supply::central, .supply_percent = 150});
  add_large("tangle", {.shape = Shape::tangle});
}

}  // namespace
}  // namespace busbar::flow

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 1;
  busbar::flow::add_small_islands();
  busbar::flow::add_large_islands();
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
}
