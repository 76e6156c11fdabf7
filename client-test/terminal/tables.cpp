#include "client-test/terminal/tables.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <tuple>
#include <vector>

#include "client-test/terminal/overhead.hpp"
#include "common/text.hpp"
#include "common/wire.hpp"

namespace busbar::terminal {
namespace {

using Row = std::vector<std::string>;

// The first `text_columns` are set to the left, and the numbers after them to the right.
std::string format_table(const std::vector<Row>& rows, size_t text_columns) {
  std::vector<size_t> widths;
  for (const Row& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (const Row& row : rows) {
    for (size_t i = 0; i < row.size(); ++i) {
      const std::string padding(widths[i] - row[i].size(), ' ');
      text += i < text_columns ? row[i] + padding + "  " : padding + row[i] + "  ";
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

// Without the zeros that end a fraction: "2.5", "1000".
std::string brief(Wide amount) {
  std::string text = format_amount(amount);
  text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return text;
}

std::string describe_port(const v1::Content& content, const v1::BlockType::Port& port) {
  const v1::Resource& resource = content.resources(static_cast<int>(port.resource()));
  const std::string units = printable(resource.unit().empty() ? resource.name() : resource.unit());
  const std::string rate = fmt::format("{} {}/t", brief(port.rate()), units);
  const std::string capacity = fmt::format("{} {}", brief(port.capacity()), units);
  switch (port.use()) {
    case v1::BlockType::Port::USE_CONDUCTS:
      return "carries " + rate + (port.capacity() > 0 ? ", holds " + capacity : "");
    case v1::BlockType::Port::USE_CONSUMES: return "takes " + rate;
    case v1::BlockType::Port::USE_PRODUCES: return "gives " + rate;
    case v1::BlockType::Port::USE_STORES: return "stores " + capacity + " at " + rate;
    default: return "handles " + rate;
  }
}

// The part of its demand that a network meets. Not in integers, as a server could send any two.
Amount satisfaction_of(const client::Network& network) {
  if (network.demand <= 0) return unit;
  const Wide met = network.demand - std::clamp<Wide>(network.unmet, 0, network.demand);
  return static_cast<Amount>(static_cast<long double>(met) * unit /
                             static_cast<long double>(network.demand));
}

std::string describe_links(const v1::Changes::Change& change) {
  std::vector<std::string> links;
  for (const v1::Position& to : change.linked())
    links.push_back("made to " + to_string(decode(to)));
  for (const v1::Position& to : change.unlinked())
    links.push_back("cut to " + to_string(decode(to)));
  return fmt::to_string(fmt::join(links, "; "));
}

std::string player_or_console(const std::string& name) {
  return name.empty() ? "(console)" : printable(name);
}

// A server could send any number, and not each is a date.
std::string format_time(int64_t unix_seconds) {
  constexpr int64_t end_of_9999 = 253'402'300'799;
  return fmt::format("{:%FT%TZ}", fmt::gmtime(std::clamp<int64_t>(unix_seconds, 0, end_of_9999)));
}

std::string source_of(const v1::Event& event) {
  if (event.has_block()) return " at " + to_string(decode(event.block()));
  if (event.has_network()) return " in the network at " + to_string(decode(event.network()));
  if (event.has_chunk()) return " in chunk " + to_string(decode(event.chunk()));
  return "";
}

}  // namespace

std::string list_networks(const client::Mirror& mirror, size_t limit) {
  std::vector<client::Network> networks = mirror.networks();
  if (networks.empty()) return "No network is in view.\n";
  std::ranges::sort(networks, [](const client::Network& a, const client::Network& b) {
    return std::tie(b.size, a.root) < std::tie(a.size, b.root);
  });
  const size_t left_out = networks.size() - std::min(limit, networks.size());
  networks.resize(networks.size() - left_out);

  std::vector<Row> rows{
      {"network", "root", "size", "pool", "of", "supply", "demand", "flow", "satisfaction"}};
  for (const client::Network& network : networks) {
    const v1::BlockType& type = mirror.content().types(network.type);
    // Unsigned, because a server could send any two numbers.
    const auto capacity = static_cast<__uint128_t>(type.ports(0).capacity()) * network.size;
    rows.push_back({printable(type.name()), to_string(network.root), std::to_string(network.size),
                    format_amount(network.pool.at(mirror.tick())),
                    brief(static_cast<Wide>(capacity)), format_amount(network.supply),
                    format_amount(network.demand), format_amount(network.flow),
                    format_amount(satisfaction_of(network))});
  }
  return format_table(rows, 2) + (left_out > 0 ? fmt::format("and {} more\n", left_out) : "");
}

std::string list_links(const client::Mirror& mirror) {
  const auto type_at = [&](Position end) -> std::string {
    if (!mirror.has_chunk(chunk_of(end))) return "(out of view)";
    return printable(mirror.content().types(mirror.block_at(end).type).name());
  };
  std::vector<Row> rows{{"from", "type", "to", "type", "length"}};
  for (const auto& [from, to] : links_in_view(mirror)) {
    const Position span = to - from;
    rows.push_back({to_string(from), type_at(from), to_string(to), type_at(to),
                    fmt::format("{:.1f}", std::hypot(span.x, span.y, span.z))});
  }
  return rows.size() > 1 ? format_table(rows, 4) : "No long link is in view.\n";
}

std::string describe_type(const v1::Content& content, const v1::BlockType& type) {
  std::vector<std::string> traits;
  for (const auto& port : type.ports()) traits.push_back(describe_port(content, port));
  if (type.reach() > 0) traits.push_back(fmt::format("reaches {}", type.reach()));
  if (type.covers() > 0) traits.push_back(fmt::format("covers {}", type.covers()));
  if (type.surplus()) traits.emplace_back("only of a surplus");
  if (type.tank() > 1) traits.push_back(fmt::format("has tanks of {} paces", type.tank()));
  for (const std::string& alias : type.aliases())
    traits.push_back("also called " + printable(alias));
  return fmt::to_string(fmt::join(traits, ", "));
}

std::string list_types(const v1::Content& content) {
  std::vector<Row> rows;
  for (int id = air + 1; id < content.types_size(); ++id) {
    if (content.types(id).missing()) continue;
    rows.push_back(
        {printable(content.types(id).name()), describe_type(content, content.types(id))});
  }
  return format_table(rows, 2);
}

std::string list_properties(const v1::Properties& properties) {
  std::vector<Row> rows;
  for (const v1::Property& property : properties.properties()) {
    rows.push_back({printable(property.name()), printable(property.value())});
  }
  return format_table(rows, 2);
}

std::string list_history(const v1::History& history) {
  if (history.samples().empty()) return "The network has no history at this step yet.\n";
  std::vector<Row> rows{{"tick", "supply", "demand", "flow", "pool"}};
  for (const v1::History::Sample& sample : history.samples()) {
    rows.push_back({std::to_string(sample.tick()), format_amount(decode(sample.supply())),
                    format_amount(decode(sample.demand())), format_amount(decode(sample.flow())),
                    format_amount(decode(sample.pool()))});
  }
  return format_table(rows, 0);
}

std::string list_changes(const v1::Changes& changes) {
  if (changes.changes().empty()) return "No change of it is on record.\n";
  std::vector<Row> rows{{"time", "player", "cause", "before", "after", "links", "tick"}};
  for (const v1::Changes::Change& change : changes.changes()) {
    rows.push_back({format_time(change.unix_seconds()), player_or_console(change.player()),
                    printable(change.cause()), printable(change.before()),
                    printable(change.after()), describe_links(change),
                    std::to_string(change.tick())});
  }
  return format_table(rows, 6);
}

std::string list_blueprints(const v1::Blueprints& blueprints) {
  if (blueprints.blueprints().empty()) return "You have no blueprints.\n";
  std::vector<Row> rows{{"blueprint", "owner", "size", "blocks"}};
  for (const v1::Blueprints::Blueprint& blueprint : blueprints.blueprints()) {
    rows.push_back({printable(blueprint.name()), player_or_console(blueprint.owner()),
                    to_string(decode(blueprint.size())), std::to_string(blueprint.blocks())});
  }
  return format_table(rows, 3);
}

std::string list_triggers(const v1::Triggers& triggers) {
  if (triggers.triggers().empty()) return "You have no triggers.\n";
  std::vector<Row> rows{{"trigger", "state", "fired", "rule"}};
  for (const v1::Triggers::Trigger& trigger : triggers.triggers()) {
    rows.push_back({printable(trigger.name()), printable(trigger.state()),
                    std::to_string(trigger.fired()), printable(trigger.text())});
    if (!trigger.error().empty())
      rows.push_back({"", "", "", "last failed: " + printable(trigger.error())});
  }
  return format_table(rows, 4);
}

std::string list_events(const v1::Events& events) {
  std::string text;
  for (const v1::Event& event : events.events()) {
    text += fmt::format("[tick {}] {}{}", event.tick(), printable(event.name()), source_of(event));
    for (const v1::Property& argument : event.arguments())
      text += fmt::format(" {}={}", printable(argument.name()), printable(argument.value()));
    text += '\n';
  }
  if (events.dropped() > 0) text += fmt::format("[and {} more events]\n", events.dropped());
  return text;
}

}  // namespace busbar::terminal
