// Charges a battery on the server at the given port, and reads it back from the mirror.

#include <busbar/client.hpp>
#include <busbar/wire.hpp>
#include <iostream>

using namespace busbar;
using namespace busbar::client;

Result<> charge_a_battery(uint16_t port) {
  constexpr Position battery{2, 9, 0};
  Client client = TRY(Client::connect({.port = port, .name = "consumer"}));
  TRY(client.call(request::join()));
  TRY(client.call(request::view(chunk_of(battery), 0)));
  TRY(client.edit(edit::place(battery, "battery")));
  TRY(client.edit(edit::insert(battery, {.amount = 12'500})));

  const Machine machine = client.mirror().machine_at(battery).value();
  std::cout << format_amount(machine.ports[0].stored.at(client.mirror().tick())) << " at "
            << to_string(machine.low) << '\n';
  return {};
}

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  const Result<> charged = charge_a_battery(static_cast<uint16_t>(std::stoi(argv[1])));
  if (!charged) std::cerr << charged.error().message << '\n';
  return charged ? 0 : 1;
}
