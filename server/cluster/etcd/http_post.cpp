#include <utility>  // Asio needs it first.

#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>
#include <sstream>

#include "server/cluster/etcd/channel.hpp"

namespace busbar::cluster {
namespace {

namespace http = boost::beast::http;

constexpr size_t max_unread_bytes = size_t{1} << 30;

std::string serialise(const Endpoint& server, const HttpPost& post) {
  http::request<http::empty_body> head(http::verb::post, post.path, 11);
  head.set(http::field::host, to_string(server));
  head.set(http::field::content_type, "application/json");
  // A member that is cut off from the others then fails, rather than hangs or stays silent.
  head.set("Grpc-Metadata-Hasleader", "true");
  if (!post.authorization.empty()) head.set(http::field::authorization, post.authorization);
  head.content_length(post.json.size());
  std::ostringstream bytes;
  bytes << head.base() << post.json;
  return std::move(bytes).str();
}

// Those that end at or after `from`.
Result<> take_lines(std::string& body, size_t from, const HttpPost& request) {
  size_t start = 0;
  for (size_t end = body.find('\n', from); end != std::string::npos; end = body.find('\n', start)) {
    TRY(request.on_line(std::string_view(body).substr(start, end - start)));
    start = end + 1;
  }
  body.erase(0, start);
  return {};
}

}  // namespace

Result<std::string> post(Channel& channel, const Endpoint& server, const HttpPost& request,
                         const WaitLimit& wait_limit) {
  TRY(channel.write(serialise(server, request), wait_limit));
  http::response_parser<http::string_body> parser;
  parser.eager(true);
  parser.body_limit(request.on_line ? UINT64_MAX : max_unread_bytes);
  std::string& body = parser.get().body();
  for (std::string input; !parser.is_done();) {
    input += TRY(channel.read(wait_limit));
    const size_t known = body.size();
    boost::system::error_code error;
    input.erase(0, parser.put(boost::asio::buffer(input), error));
    if ((error && error != http::error::need_more) || body.size() > max_unread_bytes)
      return fail(ErrorCode::unavailable, "its answer is not HTTP, or too large");
    if (request.on_line) TRY(take_lines(body, known, request));
  }
  return std::move(body);
}

}  // namespace busbar::cluster
