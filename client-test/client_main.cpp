#include <clocale>

#include "client-test/program.hpp"
#include "client-test/terminal/commands.hpp"

int main(int argc, char** argv) {
  // NOLINTNEXTLINE(concurrency-mt-unsafe): there is no other thread yet.
  std::setlocale(LC_CTYPE, "");  // For the line editor.
  return busbar::run_program("busbar-client", [&](CLI::App& app) {
    busbar::client::Login login{.name = "player"};
    std::string world;
    app.description("Plays on a Busbar server from the terminal. Type help for the commands.");
    busbar::add_server_flags(app, login, world);
    app.add_option("--name", login.name, "The name that other players see");
    app.parse(argc, argv);
    return busbar::terminal::play(login, world);
  });
}
