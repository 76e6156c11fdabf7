#include <fmt/core.h>
#include <google/protobuf/stubs/logging.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include <absl/strings/str_split.h>
#include <CLI/CLI.hpp>
#include <clocale>
#include <csignal>
#include <cstdlib>
#include <optional>

#include "server/app/engine.hpp"

namespace busbar::app {
namespace {

constexpr int cannot_start = 2;

struct Flags {
  std::optional<std::string> config;
  std::optional<std::string> content;
  std::optional<std::string> data;
  std::optional<std::string> bind;
  std::optional<uint16_t> port;
  std::optional<uint16_t> http_port;
  std::optional<uint16_t> rcon_port;
  std::optional<std::string> log_format;
  std::vector<std::string> etcd;
  std::optional<std::string> node;
  std::optional<std::string> public_address;
  std::optional<std::string> public_url;
  std::optional<std::string> peer_address;
  std::string script;
  std::string snapshot;
  bool frozen = false;
  bool allow_guests = false;
  bool demo = false;
  bool json = false;
};

void declare_cluster(CLI::App& serve, Flags& flags) {
  const auto add = [&](const char* flag, auto& value, const char* type, const char* help) {
    return serve.add_option(flag, value, help)->type_name(type)->group("Cluster");
  };
  add("--etcd", flags.etcd, "URL", "Join the cluster of this etcd; commas separate endpoints")
      ->delimiter(',');
  add("--node", flags.node, "NAME", "This server's name in the cluster");
  add("--public-address", flags.public_address, "HOST[:PORT]", "Where game clients reach it");
  add("--public-url", flags.public_url, "URL", "Where browsers reach it");
  add("--peer-address", flags.peer_address, "HOST[:PORT]",
      "Where other nodes reach it; it listens on that port (default: any)");
}

std::string from_environment(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): no thread runs yet.
  return value != nullptr ? value : "";
}

void override_cluster(cluster::ClusterConfig& cluster, const Flags& flags) {
  if (!flags.etcd.empty()) cluster.etcd = flags.etcd;
  if (flags.node) cluster.node = *flags.node;
  if (flags.public_address) cluster.public_address = *flags.public_address;
  if (flags.public_url) cluster.public_url = *flags.public_url;
  if (flags.peer_address) cluster.peer_address = *flags.peer_address;
  cluster.etcd_password = from_environment("BUSBAR_ETCD_PASSWORD");
  cluster.halt_at = from_environment("BUSBAR_TEST_HALT_AT");
}

void declare(CLI::App& app, Flags& flags) {
  app.set_version_flag("--version", "Busbar " BUSBAR_VERSION);
  app.require_subcommand(1);
  CLI::App* serve =
      app.add_subcommand("serve", "Run the server, with its console on standard input");
  CLI::App* run =
      app.add_subcommand("run", "Run a script of console commands, with a frozen clock");
  CLI::App* check =
      app.add_subcommand("check", "Test a data folder's integrity, checksums and ledgers");
  app.add_subcommand("pack", "Print the content pack that a world's snapshot was written with")
      ->add_option("snapshot", flags.snapshot, "The snapshot's file")
      ->required();

  serve->add_option("--config", flags.config, "A TOML file of settings, which flags override")
      ->type_name("FILE");
  serve->add_option("--data", flags.data, "The folder of the worlds (default: data)")
      ->type_name("DIR");
  serve->add_option("--bind", flags.bind, "The IP address to listen on (default: 127.0.0.1)")
      ->type_name("ADDRESS");
  serve->add_option("--port", flags.port, "The TCP port, or 0 for any (default: 7420)")
      ->type_name("N");
  serve
      ->add_option("--http-port", flags.http_port,
                   "The port of the browser client and the metrics (default: 7421)")
      ->type_name("N");
  serve
      ->add_option("--rcon-port", flags.rcon_port,
                   "The port of RCON, which needs BUSBAR_RCON_PASSWORD (default: 25575)")
      ->type_name("N");
  serve->add_option("--log-format", flags.log_format, "text or json (default: text)")
      ->type_name("FORMAT");
  serve->add_flag("--frozen", flags.frozen, "Start with the clock stopped");
  serve->add_flag("--no-tokens", flags.allow_guests,
                  "Let clients in without a token on any address");
  declare_cluster(*serve, flags);
  run->add_option("script", flags.script, "The script, or - for standard input")->required();
  run->add_option("--data", flags.data, "Open this folder, and save to it at the end")
      ->type_name("DIR");
  check->add_option("folder,--data", flags.data, "The data folder (default: data)")
      ->type_name("DIR");
  for (CLI::App* command : {serve, run}) {
    command->add_option("--content", flags.content, "A TOML content pack (default: built in)")
        ->type_name("FILE");
  }
  serve->add_flag("--demo", flags.demo, "Build the demo in a new data folder")
      ->excludes("--content");
  for (CLI::App* command : {serve, run, check})
    command->add_flag("--json", flags.json, "Answer in lines of JSON");
}

Result<int> dispatch(const CLI::App& app, const Flags& flags) {
  if (app.got_subcommand("pack")) return print_pack(flags.snapshot);
  if (flags.data == "") return invalid("--data must name a folder");
  Config config = flags.config ? TRY(read_config(*flags.config)) : Config{};
  if (app.got_subcommand("run")) config.host.data.clear();
  if (flags.content) config.content = *flags.content;
  if (flags.data) config.host.data = *flags.data;
  if (flags.bind) config.net.bind = *flags.bind;
  if (flags.port) config.net.port = *flags.port;
  if (flags.http_port) config.net.http_port = *flags.http_port;
  if (flags.rcon_port) config.net.rcon_port = *flags.rcon_port;
  if (flags.log_format) config.log_format = TRY(parse_log_format(*flags.log_format));
  config.net.rcon_password = from_environment("BUSBAR_RCON_PASSWORD");
  override_cluster(config.cluster, flags);
  for (const auto folder :
       absl::StrSplit(from_environment("BUSBAR_VOLATILE_FOLDERS"), ':', absl::SkipEmpty()))
    config.host.volatile_folders.emplace_back(std::string(folder));
  if (flags.frozen) config.host.frozen = true;
  if (flags.allow_guests) config.net.require_tokens = false;

  if (app.got_subcommand("check")) return check(config.host.data, flags.json);
  block_watched_signals();
  if (app.got_subcommand("run")) return run_script(std::move(config), flags.script, flags.json);
  Result<int> status = serve(config, {flags.json, flags.demo});
  if (status || config.log_format == LogFormat::text) return status;
  spdlog::error("{}", status.error().message);
  return cannot_start;
}

int run(int argc, char** argv) {
  std::ignore =
      std::setlocale(LC_CTYPE, "C.UTF-8");  // NOLINT(concurrency-mt-unsafe): no thread runs yet.
  // A reader that has gone, or a limit on file size, is an error of one write and not the end.
  std::ignore = std::signal(SIGPIPE, SIG_IGN);
  std::ignore = std::signal(SIGXFSZ, SIG_IGN);
  spdlog::set_default_logger(spdlog::stderr_logger_mt("busbar"));
  // It would log each bad string that a client sends.
  google::protobuf::SetLogHandler(nullptr);

  CLI::App app("Busbar: a multiplayer server for wire and pipe networks", "busbar");
  Flags flags;
  declare(app, flags);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : cannot_start;
  }
  const Result<int> status = dispatch(app, flags);
  spdlog::default_logger()->flush();
  if (!status) fmt::print(stderr, "{}\n", status.error().message);
  return status.value_or(cannot_start);
}

}  // namespace
}  // namespace busbar::app

// NOLINTNEXTLINE(bugprone-exception-escape): what escapes is a bug, and should leave a core.
int main(int argc, char** argv) { return busbar::app::run(argc, argv); }
