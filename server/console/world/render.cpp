#include "server/console/world/command.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

namespace busbar::console {
namespace {

using Row = std::vector<std::string>;

bool is_table(const Json& value) {
  return value.is_array() && !value.empty() && value[0].is_object();
}

std::string cell(const Json& value) {
  if (value.is_string()) return value.get<std::string>();
  if (!value.is_array()) return value.dump();
  Row items;
  for (const Json& item : value) items.push_back(cell(item));
  return items.empty() ? "none"
                       : fmt::format("{}", fmt::join(items, value[0].is_array() ? " " : ","));
}

std::string align(const std::vector<Row>& rows) {
  std::vector<size_t> widths(rows.front().size());
  for (const Row& row : rows) {
    for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  Row lines;
  for (const Row& row : rows) {
    std::string& line = lines.emplace_back();
    for (size_t i = 0; i + 1 < row.size(); ++i) line += fmt::format("{:<{}}  ", row[i], widths[i]);
    line += row.back();
  }
  return fmt::format("{}", fmt::join(lines, "\n"));
}

// Each item is an object with the same keys. Items of an object go by their own key too.
std::string table(const Json& items) {
  std::vector<Row> rows(1);
  if (items.is_object()) rows[0].emplace_back();
  for (const auto& field : items.front().items()) rows[0].push_back(field.key());
  for (const auto& item : items.items()) {
    Row& row = rows.emplace_back();
    if (items.is_object()) row.push_back(item.key());
    for (const Json& value : item.value()) row.push_back(cell(value));
  }
  return align(rows);
}

std::string fields(const Json& object) {
  std::vector<Row> rows;
  std::string tables;
  for (const auto& field : object.items()) {
    if (is_table(field.value())) {
      tables += fmt::format("\n{}:\n{}", field.key(), table(field.value()));
    } else {
      rows.push_back({field.key(), cell(field.value())});
    }
  }
  return align(rows) + tables;
}

std::string layout(const Json& value) {
  if (value.is_structured() && value.empty()) return "none";
  if (value.is_structured() && value.front().is_object()) return table(value);
  return value.is_object() ? fields(value) : cell(value);
}

std::string one_line(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace

std::string render_json(const Result<Answer>& answer) {
  if (!answer) return one_line({{"ok", false}, {"error", answer.error().message}});
  Json line{{"ok", true}, {"value", answer->value}};
  if (!answer->note.empty()) line["note"] = answer->note;
  return one_line(line);
}

std::string render_event_json(const Answer& event) { return one_line({{"event", event.value}}); }

std::string render_text(const Answer& answer) {
  const std::string text = answer.text.empty() ? layout(answer.value) : answer.text;
  return answer.note.empty() ? text : text + "; " + answer.note;
}

}  // namespace busbar::console
