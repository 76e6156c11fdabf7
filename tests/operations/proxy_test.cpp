// A server behind Debian's nginx, its certificates, and its log.

#include <fmt/core.h>

#include <csignal>
#include <deque>
#include <fstream>
#include <thread>

#include "tests/integration/fixture.hpp"
#include "tests/integration/raw_socket.hpp"
#include "tests/operations/clients.hpp"

namespace busbar::test {
namespace {

namespace fs = std::filesystem;

// It listens on a Unix socket, with TLS. Its clients have no address, so it takes one from them.
Process start_nginx(const TemporaryFolder& folder, const Server& server) {
  make_certificate(folder);
  std::ofstream(folder.path() / "nginx.conf")
      << fmt::format(R"(
daemon off; master_process off; pid nginx.pid; error_log stderr notice;
events {{}}
http {{
  access_log off;
  client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp;
  uwsgi_temp_path temp; scgi_temp_path temp;
  server {{
    listen unix:{0}/nginx.sock ssl;
    ssl_certificate certificate.pem; ssl_certificate_key key.pem; ssl_protocols TLSv1.3;
    location / {{
      proxy_pass http://127.0.0.1:{1};
      proxy_http_version 1.1;
      proxy_set_header Host $http_host;
      proxy_set_header Upgrade $http_upgrade;
      proxy_set_header Connection upgrade;
      proxy_set_header X-Forwarded-For $http_x_test_address;
    }}
  }}
}})",
                     folder.path().string(), server.http_port());
  return Process(
      {"/usr/bin/env", "nginx", "-e", "stderr", "-p", folder.path(), "-c", "nginx.conf"});
}

// Logs in over wss, and gives the player's row of `list`.
nlohmann::json visit_through_nginx(std::string_view config) {
  const TemporaryFolder data;
  Server server(data,
                configured(data, fmt::format("allowed_hosts = ['game.example']\n{}", config)));
  const Process nginx = start_nginx(data, server);
  await_that("nginx listens", [&] { return exists(data.path() / "nginx.sock"); });

  Process browser(
      {"/usr/bin/env", "openssl", "s_client", "-quiet", "-unix", data.path() / "nginx.sock"});
  browser.write(
      fmt::format("GET /ws HTTP/1.1\r\nHost: game.example\r\nOrigin: "
                  "https://game.example\r\nX-Test-Address: 192.0.2.7\r\n{}\r\n",
                  upgrade));
  browser.await_output("HTTP/1.1 101");
  browser.write(binary_message(hello_frame("visitor")));
  server.process().await_log("visitor connected");
  nlohmann::json row = server.command("list").at(0);
  server.stop();
  return row;
}

TEST(Nginx, AGuestBehindItIsNoAdmin) {
  const nlohmann::json visitor = visit_through_nginx("");
  EXPECT_EQ(visitor["role"], "builder");
  EXPECT_EQ(visitor["address"], "127.0.0.1");
}

TEST(Nginx, IfItIsTrustedItNamesTheClient) {
  const nlohmann::json visitor = visit_through_nginx("trusted_proxies = ['127.0.0.1']");
  EXPECT_EQ(visitor["role"], "builder");
  EXPECT_EQ(visitor["address"], "192.0.2.7");
}

TEST(TrustedProxy, ItsClientsCountByTheirOwnAddresses) {
  const TemporaryFolder data;
  Server server(
      data,
      configured(data, "trusted_proxies = ['127.0.0.0/8']\nlimits.connections_per_address = 1"));
  std::deque<RawSocket> clients;
  const auto is_welcome = [&](int host) {
    clients.emplace_back(server).send(fmt::format("PROXY TCP4 192.0.2.{} 127.0.0.1 5 6\r\n", host) +
                                      hello_frame());
    return clients.back().receive().has_welcome();
  };
  for (int host = 1; host <= 65; ++host) EXPECT_TRUE(is_welcome(host));
  EXPECT_FALSE(is_welcome(1));
  clients.clear();
  server.stop();
}

TEST(AllowedOrigins, LetTheirPagesConnect) {
  const TemporaryFolder data;
  Server server(data, configured(data, "allowed_origins = ['https://Game.example/']"));
  const auto status_for = [&](std::string_view origin) {
    return get(server, "/", fmt::format("{}Origin: {}\r\n", own_host, origin)).status;
  };
  EXPECT_EQ(status_for("https://game.example"), 200);
  EXPECT_EQ(status_for("http://game.example"), 403);
  server.stop();
}

TEST(Certificate, IsRenewedUnderLoadAndABadOneLeavesTheOld) {
  const TemporaryFolder data;
  const std::string certificate = make_certificate(data);
  Server server(data, configured(data, tls_config));
  const std::string old = data.path() / "old.pem";
  fs::copy(certificate, old);
  const auto connect = [&](const std::string& trusted) {
    return client::Client::connect(
        {.port = server.port(), .name = "ada", .tls = true, .ca_file = trusted});
  };
  client::Client player = must(connect(old));
  must(player.call(client::request::join()));
  std::jthread load([&](const std::stop_token& stopped) {
    while (!stopped.stop_requested()) EXPECT_TRUE(player.edit(client::edit::replace({}, "wire")));
  });

  make_certificate(data);
  server.process().signal(SIGHUP);
  server.process().await_log("new connections get the certificate");
  EXPECT_TRUE(connect(certificate));
  EXPECT_FALSE(connect(old));

  const TemporaryFolder other;
  make_certificate(other);
  fs::copy(other.path() / "key.pem", data.path(), fs::copy_options::overwrite_existing);
  server.process().signal(SIGHUP);
  server.process().await_log("key.pem: this is not the key of the certificate");
  fs::remove(data.path() / "key.pem");
  server.process().signal(SIGHUP);
  server.process().await_log("key.pem: No such file");
  EXPECT_TRUE(connect(certificate));
  load = {};
  server.stop();
}

TEST(Certificate, ItsConnectionsEndWithCloseNotify) {
  const TemporaryFolder data;
  make_certificate(data);
  Server server(data, configured(data, tls_config));
  for (const uint16_t port : {server.port(), server.http_port()}) {
    Process client({"/usr/bin/env", "openssl", "s_client", "-quiet", "-connect",
                    fmt::format("127.0.0.1:{}", port)});
    client.write("GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n");
    EXPECT_EQ(client.await_exit(), 0) << client.log();
  }
  server.stop();
}

using Log = WithServer;

TEST_F(Log, ThatNobodyReadsHoldsUpNobodyAndCountsWhatItDrops) {
  Player player(server, "player");
  const std::string line(250, 'x');
  for (int i = 0; i < 100; ++i) {
    player.edit({client::edit::add_trigger(
        fmt::format("t{}", i), "when 0 0 0 block = air until 0 0 0 block = air do say " + line)});
  }
  must(player.client().call(client::request::command("tick step 300")));
  player.edit({client::edit::place({}, "wire")});

  // The count comes with the next line that finds room.
  std::jthread more_lines([&](const std::stop_token& stopped) {
    await_that("it is heard", [&] {
      server.process().signal(SIGHUP);
      return stopped.stop_requested();
    });
  });
  EXPECT_THAT(server.process().await_log("lines were dropped"), testing::HasSubstr("warning"));
}

}  // namespace
}  // namespace busbar::test
