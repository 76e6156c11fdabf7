#include "server/host/executor.hpp"

#include <utility>  // Asio needs it first.

#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/strand.hpp>
#include <boost/asio/thread_pool.hpp>

#include <sys/resource.h>
#include <unistd.h>

#include <latch>

namespace busbar::host {

namespace asio = boost::asio;

struct Executor::Pool : asio::thread_pool {
  using asio::thread_pool::thread_pool;
};

struct Strand::State {
  explicit State(asio::thread_pool& pool) : strand(pool.get_executor()), alarm(strand) {}

  asio::strand<asio::thread_pool::executor_type> strand;
  asio::steady_timer alarm;
};

Executor::Executor(unsigned threads, Priority priority) : pool_(std::make_unique<Pool>(threads)) {
  if (priority == Priority::normal) return;
  // Each thread takes one of these, since none returns before all have begun.
  const auto all_begun = std::make_shared<std::latch>(threads);
  for (unsigned i = 0; i < threads; ++i) {
    asio::post(*pool_, [all_begun] {
      setpriority(PRIO_PROCESS, gettid(), std::min(getpriority(PRIO_PROCESS, 0) + 10, 19));
      all_begun->arrive_and_wait();
    });
  }
}

Executor::~Executor() { finish(); }

void Executor::finish() { pool_->join(); }

Strand::Strand(Executor& executor) : state_(std::make_unique<State>(*executor.pool_)) {}

Strand::~Strand() = default;

void Strand::post(Action action) {
  // A copy, since the action may end this object's life before `post` returns.
  const auto strand = state_->strand;
  asio::post(strand, std::move(action));
}

void Strand::set_alarm(Clock::time_point time, Action action) {
  state_->alarm.expires_at(time);
  state_->alarm.async_wait([action = std::move(action)](boost::system::error_code error) mutable {
    if (!error) action();
  });
}

void Strand::cancel_alarm() { state_->alarm.cancel(); }

}  // namespace busbar::host
