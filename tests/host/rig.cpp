#include "tests/host/rig.hpp"

#include <spdlog/sinks/base_sink.h>
#include <spdlog/spdlog.h>

#include <condition_variable>
#include <stdexcept>

#include "server/console/registry.hpp"
#include "server/storage/check.hpp"

namespace busbar::test {

namespace fs = std::filesystem;

class Rig::Log : public spdlog::sinks::base_sink<std::mutex> {
 public:
  std::string text() {
    const std::scoped_lock lock(mutex_);
    return text_;
  }

  bool await(std::string_view part) {
    std::unique_lock lock(mutex_);
    return grown_.wait_for(lock, std::chrono::minutes(2), [&] { return text_.contains(part); });
  }

 private:
  void sink_it_(const spdlog::details::log_msg& message) override {
    text_.append(message.payload.data(), message.payload.size()) += '\n';
    grown_.notify_all();
  }
  void flush_() override {}

  std::string text_;
  std::condition_variable grown_;
};

Rig::Rig() : log_(std::make_shared<Log>()), commands_(std::make_unique<console::Registry>()) {
  spdlog::default_logger()->sinks() = {log_};
}

Rig::~Rig() = default;

void Rig::start() {
  auto opened = host::Host::open(settings);
  if (!opened) throw std::runtime_error(opened.error().message);
  host = *std::move(opened);
}

void Rig::stop() {
  if (const Result<> closed = host->close(); !closed) {
    throw std::runtime_error(closed.error().message);
  }
  host.reset();
}

void Rig::crash() {
  const fs::path remains = scratch.path / "remains";
  fs::copy(data, remains, fs::copy_options::recursive);
  host.reset();
  fs::remove_all(data);
  fs::rename(remains, data);
}

std::string Rig::refusal() {
  const auto opened = host::Host::open(settings);
  return opened ? "it started" : opened.error().message;
}

std::string Rig::run(std::string_view line) {
  console::Session session{*host};
  const Result<console::Answer> answer = commands_->execute(session, line).value();
  if (!answer) return "error: " + answer.error().message;
  return answer->value.is_string() ? answer->value.get<std::string>() : answer->value.dump();
}

void Rig::run_all(std::initializer_list<std::string_view> lines) {
  for (const std::string_view line : lines) EXPECT_THAT(run(line), succeeds()) << line;
}

std::string Rig::log() const { return log_->text(); }

void Rig::await_log(std::string_view text) const {
  EXPECT_TRUE(log_->await(text)) << "the log never said '" << text << "':\n" << log();
}

std::vector<std::string> Rig::problems_in(const fs::path& folder) {
  return storage::check_world(storage::world_folder(folder, "world")).problems;
}

}  // namespace busbar::test
