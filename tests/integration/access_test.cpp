// Tokens, roles, bans and TLS.

#include <fstream>

#include "tests/integration/fixture.hpp"

namespace busbar::test {
namespace {

namespace edit = client::edit;
namespace request = client::request;
using client::Client;
using testing::HasSubstr;
using testing::Not;

constexpr Position near{1, 0, 1};
constexpr Position far{500, 0, 500};

struct Access : testing::Test {
  TemporaryFolder data;
  Server server{data, configured(data, "require_tokens = true")};

  std::string token_for(const std::string& name, const std::string& role = "builder") {
    server.command("account set " + name + " " + role);
    return server.command("token create " + name).at("token");
  }

  Result<Client> connect(const std::string& name, const std::string& token) const {
    return Client::connect({.port = server.port(), .name = name, .token = token}, {}, patience);
  }

  Client joined_as(const std::string& role) {
    Client client = must(connect(role, token_for(role, role)));
    must(client.call(request::join()));
    must(client.call(request::view({0, 0}, 1)));
    return client;
  }

  void TearDown() override { server.stop(); }
};

TEST_F(Access, ATokenOpensOnlyItsOwnAccount) {
  const std::string token = token_for("alice");
  token_for("bob", "admin");
  EXPECT_EQ(must(connect("Alice", token)).connection().welcome()->role(), v1::ROLE_BUILDER);
  EXPECT_EQ(refusal(connect("bob", token)).code, ErrorCode::not_allowed);
  EXPECT_EQ(refusal(connect("alice", token + "0")).code, ErrorCode::not_allowed);
  EXPECT_THAT(refusal(connect("alice", "")).message, HasSubstr("needs a token"));
}

TEST_F(Access, RevokingATokenEndsItsConnectionsAndNoOthers) {
  const nlohmann::json first = server.command("token create alice");
  Client revoked = must(connect("alice", first.at("token")));
  Client kept = must(connect("alice", token_for("alice")));
  server.command("token revoke " + first.at("id").get<std::string>());
  EXPECT_THAT(refusal(revoked.wait(patience)).message, HasSubstr("revoked"));
  EXPECT_FALSE(connect("alice", first.at("token")));
  EXPECT_TRUE(kept.call(request::ping()));
}

TEST_F(Access, BansAndTheWhitelistHoldAtOnce) {
  const std::string token = token_for("alice");
  Client alice = must(connect("alice", token));
  server.command("ban ALICE too many lamps");
  EXPECT_THAT(refusal(alice.wait(patience)).message, HasSubstr("too many lamps"));
  EXPECT_FALSE(connect("alice", token));
  server.command("pardon alice");

  alice = must(connect("alice", token));
  server.command("whitelist on");
  EXPECT_THAT(refusal(alice.wait(patience)).message, HasSubstr("whitelist"));
  EXPECT_TRUE(connect("root", token_for("root", "admin")));
  server.command("whitelist add alice");
  EXPECT_TRUE(connect("alice", token));
}

TEST_F(Access, ASpectatorOnlyLooks) {
  Client spectator = joined_as("spectator");
  EXPECT_TRUE(spectator.call(request::block(near)));
  EXPECT_EQ(refusal(spectator.edit(edit::place(near, "wire"))).code, ErrorCode::not_allowed);
}

TEST_F(Access, ABuilderStaysWithinItsView) {
  server.command("setblock 500 0 500 wire");
  Client builder = joined_as("builder");
  EXPECT_TRUE(builder.edit(edit::place(near, "wire")));
  EXPECT_EQ(refusal(builder.edit(edit::remove(far))).code, ErrorCode::not_allowed);
  EXPECT_EQ(refusal(builder.call(request::block(far))).code, ErrorCode::not_allowed);
}

TEST_F(Access, OnlyBackendsAndAdminsMakeSomethingFromNothing) {
  server.command("setblock 1 0 1 battery");
  server.command("setblock 2 0 1 generator");
  v1::Edit scale;
  scale.mutable_scale()->set_type("lamp");
  const std::vector conjuring{edit::insert(near, {1}),
                              edit::set(near, {"STORED.energy", "5"}),
                              edit::set({2, 0, 1}, {"load", "2"}),
                              edit::set({2, 0, 1}, {"budget", "none"}),
                              edit::replace(near, "battery", {{"stored", "1"}}),
                              scale};
  Client builder = joined_as("builder");
  Client backend = joined_as("backend");
  for (const v1::Edit& each : conjuring) {
    EXPECT_EQ(refusal(builder.edit(each)).code, ErrorCode::not_allowed);
    EXPECT_TRUE(backend.edit(each));
  }
  server.command("op builder");
  EXPECT_TRUE(builder.edit(conjuring[0]));
  server.command("deop builder");
  EXPECT_FALSE(builder.edit(conjuring[0]));
}

TEST_F(Access, ABackendEditsAnywhereAndForAnyone) {
  v1::Request for_alice = request::edits({edit::place(far, "wire")});
  for_alice.mutable_edits()->set_player("alice");
  EXPECT_EQ(refusal(joined_as("builder").call(for_alice)).code, ErrorCode::not_allowed);

  Client backend = joined_as("backend");
  EXPECT_EQ(must(backend.call(for_alice)).edits().results(0).changed(), 1);
  EXPECT_EQ(must(backend.call(request::block(far, "block"))).block().properties(0).value(), "wire");
  for (const nlohmann::json& chunk : server.command("chunk list")) EXPECT_LE(chunk.at("x"), 1);
}

TEST_F(Access, AWorldCanBeForBackendsOnly) {
  server.command("world option backends_only true");
  EXPECT_EQ(refusal(joined_as("builder").edit(edit::place(near, "wire"))).code,
            ErrorCode::not_allowed);
  EXPECT_TRUE(joined_as("backend").edit(edit::place(near, "wire")));
}

TEST_F(Access, ChatCannotForgeALogLineOrSteerATerminal) {
  Client builder = joined_as("builder");
  must(builder.call(request::say("hi\nerror: forged\x1b[2J")));
  EXPECT_THAT(server.process().await_log("<builder>"), HasSubstr(R"(hi\nerror: forged\x1b[2J)"));
  EXPECT_FALSE(connect("../world", ""));
}

TEST(Secrets, SurviveARestartAndAreNeitherLoggedNorStored) {
  const TemporaryFolder data;
  std::string token;
  for (int start = 0; start < 2; ++start) {
    Server server(data);
    if (token.empty()) token = server.command("token create alice").at("token");
    EXPECT_TRUE(Client::connect({.port = server.port(), .name = "alice", .token = token}));
    EXPECT_FALSE(Client::connect({.port = server.port(), .name = "mallory", .token = token}));
    EXPECT_FALSE(Client::connect({.port = server.port(), .name = "alice"}))
        << "a guest took the name";
    server.stop();
    EXPECT_THAT(server.process().log(), Not(HasSubstr(token)));
  }
  std::ifstream file(data.path() / "accounts.db");
  const std::string stored(std::istreambuf_iterator<char>(file), {});
  EXPECT_THAT(stored, HasSubstr("alice"));
  EXPECT_THAT(stored, Not(HasSubstr(token.substr(token.size() - 16))));
}

TEST(Tls, CarriesTheGameToThoseWhoTrustTheCertificate) {
  const TemporaryFolder data;
  const std::string certificate = make_certificate(data);
  Server server(data, configured(data, tls_config));
  const client::Login login{
      .port = server.port(), .name = "alice", .tls = true, .ca_file = certificate};

  Client alice = must(Client::connect(login));
  must(alice.call(request::join()));
  must(alice.call(request::view({0, 0}, 8)));
  must(alice.call(request::edits(power_line_to("lamp"))));
  EXPECT_EQ(alice.mirror().network_at(middle_wire)->size, 20);

  client::Login other = login;
  other.ca_file.clear();
  EXPECT_THAT(refusal(Client::connect(other)).message, HasSubstr("certificate"));
  other.tls = false;
  EXPECT_FALSE(Client::connect(other));
  other = login;
  other.host = "localhost";
  EXPECT_THAT(refusal(Client::connect(other)).message, HasSubstr("certificate"));

  server.command("kick alice bye");
  EXPECT_EQ(refusal(alice.wait(patience)).message, "bye");
  server.stop();
}

}  // namespace
}  // namespace busbar::test
