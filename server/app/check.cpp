#include "server/storage/check.hpp"

#include <fmt/format.h>

#include "server/app/engine.hpp"

namespace busbar::app {
namespace {

Result<> check_accounts(const std::filesystem::path& data) {
  const std::filesystem::path path = data / storage::account_file_name;
  if (std::error_code absent; !std::filesystem::exists(path, absent)) return {};
  storage::Database file = TRY(storage::open_account_file(path, storage::Access::read));
  TRY(file.check_integrity());
  TRY(read_roster(file));
  return {};
}

}  // namespace

Result<int> check(const std::filesystem::path& data, bool json) {
  const auto names = storage::list_worlds(data).value_or(std::vector<std::string>());
  // A node of a cluster may have only the accounts.
  if (std::error_code absent; names.empty() && !exists(data / storage::account_file_name, absent))
    return invalid(fmt::format("{} is not a data folder: it has no worlds", data.string()));

  console::Json worlds = console::Json::array();
  std::vector<std::string> lines;
  std::vector<std::string> problems;
  for (const std::string& name : names) {
    const storage::WorldReport report = storage::check_world(storage::world_folder(data, name));
    worlds.push_back({{"name", name},
                      {"tick", report.tick},
                      {"chunks", report.chunks},
                      {"batches", report.batches}});
    for (const std::string& problem : report.problems)
      problems.push_back(fmt::format("{}: {}", name, problem));
    if (!report.problems.empty()) continue;
    lines.push_back(fmt::format("{}: ok, at tick {}, with {} chunks and {} batches in the journal",
                                name, report.tick, report.chunks, report.batches));
  }
  if (names.empty()) lines.emplace_back("it has no worlds");
  if (const Result<> accounts = check_accounts(data); !accounts)
    problems.push_back(accounts.error().message);

  if (json && !problems.empty()) {
    print_answer(invalid(fmt::format("{}", fmt::join(problems, "\n"))), true);
  } else {
    lines.insert(lines.end(), problems.begin(), problems.end());
    print_answer(console::Answer{worlds, fmt::format("{}", fmt::join(lines, "\n"))}, json);
  }
  return problems.empty() ? 0 : 1;
}

}  // namespace busbar::app
