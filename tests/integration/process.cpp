#include "tests/integration/process.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <stdexcept>
#include <system_error>
#include <thread>
#include <utility>

namespace busbar::test {
namespace {

constexpr int roomy_pipe_bytes = 1 << 20;

struct Pipe {
  int reader = -1;
  int writer = -1;
};

Pipe make_pipe() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw std::system_error(errno, std::system_category());
  fcntl(ends[0], F_SETPIPE_SZ, roomy_pipe_bytes);
  return {ends[0], ends[1]};
}

void close_once(int& file) {
  if (file >= 0) close(std::exchange(file, -1));
}

}  // namespace

void await_that(std::string_view what, const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline)
      throw std::runtime_error(fmt::format("waited in vain until {}", what));
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
}

Process::Process(std::vector<std::string> words) : program_(words.at(0)) {
  std::vector<char*> argv;
  argv.reserve(words.size() + 1);
  for (std::string& word : words) argv.push_back(word.data());
  argv.push_back(nullptr);
  const Pipe in = make_pipe();
  const Pipe out = make_pipe();
  const Pipe err = make_pipe();

  pid_ = fork();
  if (pid_ < 0) throw std::system_error(errno, std::system_category());
  if (pid_ == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);  // A test that crashes leaves no server behind.
    dup2(in.reader, STDIN_FILENO);
    dup2(out.writer, STDOUT_FILENO);
    dup2(err.writer, STDERR_FILENO);
    execv(argv[0], argv.data());
    _exit(127);
  }
  close(out.writer);
  close(err.writer);
  input_ = in.writer;
  input_reader_ = in.reader;
  output_.pipe = out.reader;
  log_.pipe = err.reader;
}

Process::~Process() {
  signal(SIGKILL);
  if (!status_) waitpid(pid_, nullptr, 0);
  for (int* file : {&input_, &input_reader_, &output_.pipe, &log_.pipe}) close_once(*file);
}

void Process::write(std::string_view text) const {
  if (::write(input_, text.data(), text.size()) != std::ssize(text)) give_up("room for its input");
}

void Process::close_input() { close_once(input_); }

void Process::signal(int number) const {
  if (!status_) kill(pid_, number);  // Once it is reaped, the id may be another's.
}

std::string Process::read_line() { return await_line(output_, ""); }
std::string Process::await_output(std::string_view text) { return await_line(output_, text); }
std::string Process::await_log(std::string_view text) { return await_line(log_, text); }

void Process::await_halt() const {
  siginfo_t change{};
  waitid(P_PID, pid_, &change, WSTOPPED | WEXITED | WNOWAIT);
  if (change.si_code != CLD_STOPPED) give_up("its halt");
}

int Process::await_exit() {
  if (status_) return *status_;
  const Deadline deadline = std::chrono::steady_clock::now() + patience;
  while (output_.pipe >= 0 || log_.pipe >= 0) read_more(deadline, "its exit");
  int status = 0;
  waitpid(pid_, &status, 0);
  status_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  return *status_;
}

std::string Process::await_line(Stream& stream, std::string_view text) {
  const Deadline deadline = std::chrono::steady_clock::now() + patience;
  const std::string awaited = text.empty() ? "a line" : fmt::format("a line with '{}'", text);
  while (true) {
    const size_t end = stream.text.find('\n', stream.taken);
    if (end == std::string::npos) {
      read_more(deadline, awaited);
      continue;
    }
    const size_t start = std::exchange(stream.taken, end + 1);
    std::string line = stream.text.substr(start, end - start);
    if (line.contains(text)) return line;
  }
}

void Process::read_more(Deadline deadline, std::string_view awaited) {
  const std::array streams{&output_, &log_};
  std::array<pollfd, 2> pipes{{{output_.pipe, POLLIN}, {log_.pipe, POLLIN}}};
  const auto left =
      std::chrono::ceil<std::chrono::milliseconds>(deadline - std::chrono::steady_clock::now());
  if (left.count() <= 0 || (output_.pipe < 0 && log_.pipe < 0)) give_up(awaited);
  poll(pipes.data(), pipes.size(), static_cast<int>(left.count()));
  for (size_t i = 0; i < pipes.size(); ++i) {
    if (pipes[i].revents == 0) continue;
    std::array<char, 4096> buffer{};
    const ssize_t bytes = read(pipes[i].fd, buffer.data(), buffer.size());
    if (bytes > 0) {
      streams[i]->text.append(buffer.data(), static_cast<size_t>(bytes));
    } else {
      close_once(streams[i]->pipe);
    }
  }
}

void Process::give_up(std::string_view awaited) const {
  throw std::runtime_error(
      fmt::format("{}: waited in vain for {}\nstandard output:\n{}\nstandard error:\n{}", program_,
                  awaited, output_.text, log_.text));
}

}  // namespace busbar::test
