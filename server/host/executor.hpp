#pragma once

#include <chrono>
#include <functional>
#include <future>
#include <memory>

#include "common/error.hpp"

namespace busbar::host {

using Action = std::move_only_function<void()>;
using Clock = std::chrono::steady_clock;

inline int64_t unix_seconds_now() {
  return std::chrono::system_clock::to_time_t(std::chrono::system_clock::now());
}

template <typename T = void>
using Done = std::move_only_function<void(Result<T>)>;

// Calls `start` with a `Done`, and blocks until that is called or dropped.
template <typename T = void, typename Start>
Result<T> await(Start&& start) {
  std::promise<Result<T>> promise;
  std::future<Result<T>> future = promise.get_future();
  std::forward<Start>(start)(Done<T>([promise = std::move(promise)](Result<T> result) mutable {
    promise.set_value(std::move(result));
  }));
  try {
    return future.get();
  } catch (const std::future_error&) {
    return fail(ErrorCode::unavailable, "the world was closed");
  }
}

// A pool of threads. It finishes all that was posted before it goes.
class Executor {
 public:
  // Low ones give way to all others when the cores are busy.
  enum class Priority : uint8_t { normal, low };

  explicit Executor(unsigned threads, Priority priority = Priority::normal);
  ~Executor();

  void finish();

 private:
  friend class Strand;
  struct Pool;
  std::unique_ptr<Pool> pool_;
};

// Runs actions one at a time, in order, on an executor's threads.
class Strand {
 public:
  explicit Strand(Executor& executor);
  ~Strand();

  void post(Action action);

  // Both only from the strand itself. It has one alarm, so setting it drops the one before.
  void set_alarm(Clock::time_point time, Action action);
  void cancel_alarm();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace busbar::host
