#include <spdlog/pattern_formatter.h>
#include <spdlog/sinks/base_sink.h>
#include <spdlog/spdlog.h>

#include <array>
#include <nlohmann/json.hpp>

#include "common/text.hpp"
#include "server/app/engine.hpp"

namespace busbar::app {
namespace {

// Writes a log line over the prompt, and has the prompt drawn again below it.
class PromptSink : public spdlog::sinks::base_sink<std::mutex> {
 public:
  explicit PromptSink(std::shared_ptr<const console::Wakeup> wakeup) : wakeup_(std::move(wakeup)) {}

 private:
  void sink_it_(const spdlog::details::log_msg& message) override {
    spdlog::memory_buf_t line;
    formatter_->format(message, line);
    std::ignore = std::fputs(("\r\x1b[K" + fmt::to_string(line)).c_str(), stderr);
    wakeup_->ring();
  }
  void flush_() override {}

  std::shared_ptr<const console::Wakeup> wakeup_;
};

// The flag of a pattern that writes the message as a JSON string.
class JsonMessage : public spdlog::custom_flag_formatter {
 public:
  void format(const spdlog::details::log_msg& message, const std::tm& /*time*/,
              spdlog::memory_buf_t& line) override {
    const nlohmann::json text = std::string_view(message.payload.data(), message.payload.size());
    line.append(text.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
  }
  [[nodiscard]] std::unique_ptr<custom_flag_formatter> clone() const override {
    return std::make_unique<JsonMessage>();
  }
};

}  // namespace

Result<LogFormat> parse_log_format(std::string_view word) {
  constexpr std::array<std::string_view, 2> names{"text", "json"};
  return static_cast<LogFormat>(TRY(find_name("log format", word, names)));
}

void log_over_prompt(std::shared_ptr<const console::Wakeup> redraw) {
  spdlog::default_logger()->sinks() = {std::make_shared<PromptSink>(std::move(redraw))};
}

void set_log_format(LogFormat format) {
  if (format == LogFormat::text) return spdlog::set_pattern("%Y-%m-%d %H:%M:%S.%e %l: %v");
  auto formatter = std::make_unique<spdlog::pattern_formatter>(spdlog::pattern_time_type::utc);
  formatter->add_flag<JsonMessage>('*').set_pattern(
      R"({"time":"%Y-%m-%dT%H:%M:%S.%eZ","level":"%l","message":%*})");
  spdlog::set_formatter(std::move(formatter));
}

}  // namespace busbar::app
