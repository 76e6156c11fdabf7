#include <spdlog/pattern_formatter.h>
#include <spdlog/sinks/base_sink.h>
#include <spdlog/spdlog.h>

#include <unistd.h>
#include <array>
#include <condition_variable>
#include <nlohmann/json.hpp>
#include <thread>

#include "common/text.hpp"
#include "server/app/engine.hpp"

namespace busbar::app {
namespace {

constexpr size_t max_unwritten_bytes = size_t{1} << 20;
constexpr std::chrono::seconds longest_flush(1);

// The lines on their way to standard error.
struct Backlog {
  std::mutex mutex;
  std::condition_variable changed;
  std::string text;
  bool writing = false;
};

void write_forever(Backlog& backlog, const console::Wakeup* redraw) {
  std::unique_lock lock(backlog.mutex);
  while (true) {
    backlog.changed.wait(lock, [&] { return !backlog.text.empty(); });
    const std::string text =
        (redraw != nullptr ? "\r\x1b[K" : "") + std::exchange(backlog.text, {});
    backlog.writing = true;
    lock.unlock();
    // Not by stdio, whose locks the exit would wait for.
    for (std::string_view rest = text; !rest.empty();) {
      const ssize_t written = write(STDERR_FILENO, rest.data(), rest.size());
      rest.remove_prefix(written > 0 ? static_cast<size_t>(written) : rest.size());
    }
    if (redraw != nullptr) redraw->ring();
    lock.lock();
    backlog.writing = false;
    backlog.changed.notify_all();
  }
}

// Drops and counts the lines that its reader has no time for. spdlog's own queue would do that too,
// but would not let the process end while the reader is stuck.
class QueuedSink : public spdlog::sinks::base_sink<std::mutex> {
 public:
  explicit QueuedSink(std::shared_ptr<const console::Wakeup> redraw) {
    std::thread([backlog = backlog_, redraw = std::move(redraw)] {
      write_forever(*backlog, redraw.get());
    }).detach();
  }

 private:
  void sink_it_(const spdlog::details::log_msg& message) override {
    const std::scoped_lock lock(backlog_->mutex);
    if (backlog_->text.size() > max_unwritten_bytes) {
      ++dropped_;
      return;
    }
    spdlog::memory_buf_t lines;
    if (dropped_ > 0) {
      const std::string warning = fmt::format(
          "{} lines were dropped, as the log was not being read", std::exchange(dropped_, 0));
      formatter_->format({message.logger_name, spdlog::level::warn, warning}, lines);
    }
    formatter_->format(message, lines);
    backlog_->text.append(lines.data(), lines.size());
    backlog_->changed.notify_all();
  }

  void flush_() override {
    std::unique_lock lock(backlog_->mutex);
    backlog_->changed.wait_for(lock, longest_flush,
                               [&] { return backlog_->text.empty() && !backlog_->writing; });
  }

  std::shared_ptr<Backlog> backlog_ = std::make_shared<Backlog>();
  size_t dropped_ = 0;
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

void start_log(LogFormat format, std::shared_ptr<const console::Wakeup> redraw) {
  spdlog::default_logger()->sinks() = {std::make_shared<QueuedSink>(std::move(redraw))};
  if (format == LogFormat::text) return spdlog::set_pattern("%Y-%m-%d %H:%M:%S.%e %l: %v");
  auto formatter = std::make_unique<spdlog::pattern_formatter>(spdlog::pattern_time_type::utc);
  formatter->add_flag<JsonMessage>('*').set_pattern(
      R"({"time":"%Y-%m-%dT%H:%M:%S.%eZ","level":"%l","message":%*})");
  spdlog::set_formatter(std::move(formatter));
}

}  // namespace busbar::app
