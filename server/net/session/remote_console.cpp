#include "server/net/session/remote_console.hpp"

#include "server/console/world/command.hpp"

namespace busbar::net {
namespace {

Result<v1::CommandOutput> execute(const console::Registry& commands, console::Session& session,
                                  std::string_view line) {
  v1::CommandOutput output;
  if (const auto outcome = commands.execute(session, line)) {
    const console::Answer answer = TRY(*outcome);
    output.set_text(console::render_text(answer));
    output.set_json(answer.value.dump(-1, ' ', false, console::Json::error_handler_t::replace));
  }
  return output;
}

}  // namespace

void RemoteConsole::run(std::shared_ptr<console::Session> session, std::string line,
                        host::Done<v1::CommandOutput> done) {
  host::Strand(executor_).post([this, session = std::move(session), line = std::move(line),
                                done = std::move(done)]() mutable {
    Result<v1::CommandOutput> output = execute(commands_, *session, line);
    reactor_.post([this, stop = session->stop_asked, output = std::move(output),
                   done = std::move(done)]() mutable {
      done(std::move(output));
      if (stop) stop_();
    });
  });
}

}  // namespace busbar::net
