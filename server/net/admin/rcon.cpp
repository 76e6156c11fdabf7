#include "server/net/admin/rcon.hpp"

#include <openssl/crypto.h>

#include "common/text.hpp"

namespace busbar::net {
namespace {

constexpr size_t max_wrong_passwords = 3;

// In a time that tells nothing of either.
bool same_secret(std::string_view given, std::string_view secret) {
  const std::string hash = host::hash_token(given);
  return CRYPTO_memcmp(hash.data(), host::hash_token(secret).data(), hash.size()) == 0;
}

}  // namespace

void Rcon::accept(std::shared_ptr<ByteStream> stream, const Peer& peer) {
  const auto client = std::make_shared<Client>(
      std::move(stream), peer.address, std::make_shared<console::Session>(host_),
      host::Clock::now() + std::chrono::seconds(admission_.settings().handshake_seconds));
  clients_.insert(client);
  // The link's handlers only borrow the client, which owns the link.
  const std::weak_ptr<Client> borrowed = client;
  client->stream->start(
      {.received = [this, borrowed](std::string_view bytes) { receive(borrowed.lock(), bytes); },
       .closed =
           [this, borrowed, peer] {
             admission_.disconnect(peer);
             clients_.erase(borrowed.lock());
           }});
  if (const Result<> admitted = admission_.connect(peer); !admitted) {
    dismiss(*client, admitted.error().message);
    client->stream->abort();
  }
}

void Rcon::receive(const SharedClient& client, std::string_view bytes) {
  client->reader.feed(bytes);
  serve(client);
  if (client->running && client->reader.unread_bytes() > admission_.settings().max_send_queue_bytes)
    dismiss(*client, "it sends too far ahead of its replies");
}

// It goes on after the client has hung up: scripts send `save-on` and don't wait.
void Rcon::serve(const SharedClient& client) {
  while (!client->running && !client->dismissed) {
    const auto next = client->reader.next(client->logged_in ? admission_.settings().max_frame_bytes
                                                            : rcon::max_body_bytes);
    if (!next) return dismiss(*client, next.error().message);
    if (!*next) return;

    const rcon::Packet& request = **next;
    if (request.type == rcon::Type::login) {
      log_in(*client, request);
    } else if (request.type != rcon::Type::command) {
      reply(*client, request.id,
            fmt::format("Unknown request {:x}", static_cast<uint32_t>(request.type)));
    } else if (client->logged_in) {
      run(client, request);
    } else {
      send(*client, {rcon::refused_id, rcon::Type::login_reply});
    }
  }
}

void Rcon::log_in(Client& client, const rcon::Packet& request) {
  client.logged_in = same_secret(request.body, admission_.settings().rcon_password);
  send(client, {client.logged_in ? request.id : rcon::refused_id, rcon::Type::login_reply});
  if (client.logged_in) return;
  log_.info("RCON from {} gave a wrong password", client.address);
  if (++client.wrong_passwords == max_wrong_passwords) dismiss(client, "too many wrong passwords");
}

void Rcon::run(const SharedClient& client, const rcon::Packet& request) {
  Result<rcon::PagedCommand> paged = rcon::parse_paged(request.body);
  if (!paged) return reply(*client, request.id, std::unexpected(paged.error()));
  if (!request.body.empty())
    log_.info("RCON from {} runs {}", client->address, quote(request.body));
  client->running = true;
  console_.run(
      client->session, std::move(paged->command),
      [this, client, id = request.id, page = paged->page](const Result<v1::CommandOutput>& output) {
        client->running = false;
        reply(*client, id,
              output ? rcon::page_of(output->text(), page) : std::unexpected(output.error()));
        serve(client);
      });
}

void Rcon::reply(Client& client, int32_t id, const Result<std::string>& text) {
  send(client, {id, rcon::Type::reply, text ? *text : "error: " + text.error().message});
}

void Rcon::send(Client& client, const rcon::Packet& packet) {
  const size_t limit =
      client.logged_in ? admission_.settings().max_send_queue_bytes : rcon::max_body_bytes;
  if (client.stream->unsent_bytes() > limit)
    return dismiss(client, "it does not read what it is sent");
  client.stream->send(rcon::encode(packet));
}

void Rcon::dismiss(Client& client, std::string_view why) {
  if (std::exchange(client.dismissed, true)) return;
  log_.info("RCON from {} ended: {}", client.address, why);
  client.deadline = host::Clock::now() + hang_up_time;
  client.stream->finish();
}

// One that is logged in may be silent for as long as its backup takes.
void Rcon::keep_deadlines() {
  const host::Clock::time_point now = host::Clock::now();
  for (const SharedClient& client : clients_) {
    if (now < client->deadline) continue;
    if (client->dismissed) {
      client->stream->abort();
    } else if (!client->logged_in) {
      dismiss(*client,
              fmt::format("no login within {} s", admission_.settings().handshake_seconds));
    }
  }
}

void Rcon::dismiss_all() {
  for (const SharedClient& client : clients_) dismiss(*client, "the server is stopping");
}

}  // namespace busbar::net
