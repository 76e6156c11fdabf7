#pragma once

// Protobuf's wire format without generated code, so that it builds wherever the simulation does.
//
// This is not protozero's own reader and writer. That writer leaves out an empty message, which in
// a list is an item, and that reader overruns its bytes if a length passes 2^31 on a 32-bit target.

#include <cstdint>
#include <optional>
#include <protozero/exception.hpp>
#include <protozero/types.hpp>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "common/error.hpp"
#include "server/format/fields.hpp"

namespace busbar::format {

// As in proto3, a zero or an empty text is left out, unless its field is optional or in a list.
class Writer {
 public:
  void number(Field field, uint64_t value);
  void optional_number(Field field, uint64_t value);
  void signed_number(Field field, int64_t value);
  void fixed64(Field field, uint64_t value);
  void numbers(Field field, std::span<const uint32_t> values);
  void signed_numbers(Field field, std::span<const int64_t> values);
  void text(Field field, std::string_view value);
  void optional_text(Field field, std::string_view value);

  void texts(Field field, const auto& values) {
    for (const std::string_view value : values) optional_text(field, value);
  }

  // Its fields are those that `write(writer, arguments...)` adds.
  void message(Field field, const auto& write, auto&&... arguments) {
    const size_t start = begin_message(field);
    write(*this, arguments...);
    end_message(start);
  }

  void messages(Field field, const auto& write, const auto& items) {
    for (const auto& item : items) message(field, write, item);
  }

  std::string take() && { return std::move(bytes_); }

 private:
  void add_key(Field field, protozero::pbf_wire_type type);
  size_t begin_message(Field field);
  void end_message(size_t start);

  std::string bytes_;
};

// A view of one message. Each call scans its fields, which are few but for the items of lists. An
// absent field reads as zero or empty. Broken bytes throw, so a reader is used only under `parse`.
class Reader {
 public:
  explicit Reader(std::string_view bytes) : bytes_(bytes) {}

  [[nodiscard]] uint64_t number(Field field) const { return optional_number(field).value_or(0); }
  [[nodiscard]] std::optional<uint64_t> optional_number(Field field) const;
  [[nodiscard]] bool flag(Field field) const { return number(field) != 0; }
  [[nodiscard]] int32_t sint32(Field field) const;
  [[nodiscard]] int64_t sint64(Field field) const;
  [[nodiscard]] uint64_t fixed64(Field field) const;
  [[nodiscard]] std::vector<uint64_t> numbers(Field field) const;
  [[nodiscard]] std::vector<int64_t> signed_numbers(Field field) const;

  // Busbar saves only printable text. Any other comes back escaped, so it is safe to show and send.
  [[nodiscard]] std::string text(Field field) const;
  [[nodiscard]] std::vector<std::string> texts(Field field) const;
  [[nodiscard]] std::string_view bytes(Field field) const { return message(field).bytes_; }

  [[nodiscard]] Reader message(Field field) const {
    return optional_message(field).value_or(Reader({}));
  }
  [[nodiscard]] std::optional<Reader> optional_message(Field field) const;
  [[nodiscard]] std::vector<Reader> messages(Field field) const;

  // What `read(message, arguments...)` makes of each in a list, or its first error.
  template <typename Read, typename... Arguments>
  [[nodiscard]] auto
  list(Field field, const Read& read, const Arguments&... arguments) const -> Result<
      std::vector<typename std::invoke_result_t<Read&, Reader, const Arguments&...>::value_type>> {
    decltype(list(field, read, arguments...)) items;
    for (const Reader item : messages(field)) items->push_back(TRY(read(item, arguments...)));
    return items;
  }

 private:
  std::string_view bytes_;
};

inline std::unexpected<Error> malformed(std::string_view why) {
  return fail(ErrorCode::malformed, std::string(why));
}

// The message that `write(writer, arguments...)` makes.
std::string serialize(const auto& write, const auto&... arguments) {
  Writer writer;
  write(writer, arguments...);
  return std::move(writer).take();
}

// The result of `read(reader, arguments...)`, or an error if the bytes are no message.
template <typename Read, typename... Arguments>
auto parse(std::string_view bytes, const Read& read, Arguments&&... arguments)
    -> std::invoke_result_t<const Read&, Reader, Arguments...> {
  try {
    return read(Reader(bytes), std::forward<Arguments>(arguments)...);
  } catch (const protozero::exception&) {
    return malformed("it cannot be unpacked");
  }
}

}  // namespace busbar::format
