#include "server/format/message.hpp"

#include <array>
#include <bit>
#include <cstring>
#include <protozero/buffer_string.hpp>
#include <protozero/varint.hpp>

#include "common/text.hpp"

namespace busbar::format {
namespace {

static_assert(std::endian::native == std::endian::little, "a fixed64 is copied as it stands");

using WireType = protozero::pbf_wire_type;

// Opening a world spends much of its time in these four, so they are inlined.

[[gnu::always_inline]] inline uint64_t take_varint(std::string_view& bytes) {
  if (!bytes.empty() && static_cast<uint8_t>(bytes[0]) < 0x80) {
    const auto value = static_cast<uint8_t>(bytes[0]);
    bytes.remove_prefix(1);
    return value;
  }
  const char* next = bytes.data();
  const uint64_t value = protozero::decode_varint(&next, bytes.data() + bytes.size());
  bytes.remove_prefix(next - bytes.data());
  return value;
}

[[gnu::always_inline]] inline std::string_view take_bytes(std::string_view& bytes, uint64_t count) {
  if (count > bytes.size()) throw protozero::end_of_buffer_exception();
  const std::string_view taken = bytes.substr(0, static_cast<size_t>(count));
  bytes.remove_prefix(taken.size());
  return taken;
}

// A varint's value is its bytes, as those of the other types are.
[[gnu::always_inline]] inline std::string_view take_value(std::string_view& bytes, WireType type) {
  if (type == WireType::varint) {
    size_t last = 0;
    while (last < bytes.size() && static_cast<uint8_t>(bytes[last]) >= 0x80) ++last;
    return take_bytes(bytes, last + 1);
  }
  if (type == WireType::length_delimited) return take_bytes(bytes, take_varint(bytes));
  if (type == WireType::fixed64) return take_bytes(bytes, sizeof(uint64_t));
  if (type == WireType::fixed32) return take_bytes(bytes, sizeof(uint32_t));
  throw protozero::unknown_pbf_wire_type_exception();
}

// Calls `visit(type, value)` each time that the field occurs.
[[gnu::always_inline]] inline void for_each_value(std::string_view message, Field field,
                                                  const auto& visit) {
  while (!message.empty()) {
    const uint64_t key = take_varint(message);
    if (key >> 3 == 0) throw protozero::invalid_tag_exception();
    const auto type = static_cast<WireType>(key & 7);
    const std::string_view value = take_value(message, type);
    if (key >> 3 == field) visit(type, value);
  }
}

std::optional<std::string_view> last_value(std::string_view message, Field field, WireType wanted) {
  std::optional<std::string_view> last;
  for_each_value(message, field, [&](WireType type, std::string_view value) {
    if (type == wanted) last = value;
  });
  return last;
}

}  // namespace

void Writer::add_key(Field field, WireType type) {
  protozero::add_varint_to_buffer(&bytes_, protozero::tag_and_type(field, type));
}

void Writer::number(Field field, uint64_t value) {
  if (value != 0) optional_number(field, value);
}

void Writer::optional_number(Field field, uint64_t value) {
  add_key(field, WireType::varint);
  protozero::add_varint_to_buffer(&bytes_, value);
}

void Writer::signed_number(Field field, int64_t value) {
  number(field, protozero::encode_zigzag64(value));
}

void Writer::fixed64(Field field, uint64_t value) {
  if (value == 0) return;
  add_key(field, WireType::fixed64);
  bytes_.append(std::bit_cast<std::array<char, sizeof value>>(value).data(), sizeof value);
}

void Writer::numbers(Field field, std::span<const uint32_t> values) {
  if (values.empty()) return;
  const size_t start = begin_message(field);
  for (const uint32_t value : values) protozero::add_varint_to_buffer(&bytes_, value);
  end_message(start);
}

void Writer::signed_numbers(Field field, std::span<const int64_t> values) {
  if (values.empty()) return;
  const size_t start = begin_message(field);
  for (const int64_t value : values)
    protozero::add_varint_to_buffer(&bytes_, protozero::encode_zigzag64(value));
  end_message(start);
}

void Writer::text(Field field, std::string_view value) {
  if (!value.empty()) optional_text(field, value);
}

void Writer::optional_text(Field field, std::string_view value) {
  const size_t start = begin_message(field);
  bytes_.append(value);
  end_message(start);
}

// It leaves one byte for the length, which is enough for most.
size_t Writer::begin_message(Field field) {
  add_key(field, WireType::length_delimited);
  bytes_.push_back('\0');
  return bytes_.size();
}

void Writer::end_message(size_t start) {
  const size_t length = bytes_.size() - start;
  if (const int more = protozero::length_of_varint(length) - 1; more > 0)
    bytes_.insert(start, more, '\0');
  protozero::add_varint_to_buffer(&bytes_[start - 1], length);
}

std::optional<uint64_t> Reader::optional_number(Field field) const {
  std::optional<std::string_view> value = last_value(bytes_, field, WireType::varint);
  return value ? std::optional(take_varint(*value)) : std::nullopt;
}

int32_t Reader::sint32(Field field) const {
  return protozero::decode_zigzag32(static_cast<uint32_t>(number(field)));
}

int64_t Reader::sint64(Field field) const { return protozero::decode_zigzag64(number(field)); }

uint64_t Reader::fixed64(Field field) const {
  uint64_t number = 0;
  if (const auto value = last_value(bytes_, field, WireType::fixed64))
    std::memcpy(&number, value->data(), sizeof number);
  return number;
}

// They may be packed or not.
std::vector<uint64_t> Reader::numbers(Field field) const {
  std::vector<uint64_t> numbers;
  for_each_value(bytes_, field, [&](WireType type, std::string_view value) {
    if (type != WireType::varint && type != WireType::length_delimited) return;
    while (!value.empty()) numbers.push_back(take_varint(value));
  });
  return numbers;
}

std::vector<int64_t> Reader::signed_numbers(Field field) const {
  std::vector<int64_t> values;
  for (const uint64_t number : numbers(field)) values.push_back(protozero::decode_zigzag64(number));
  return values;
}

std::string Reader::text(Field field) const { return printable(bytes(field)); }

std::vector<std::string> Reader::texts(Field field) const {
  std::vector<std::string> texts;
  for (const Reader item : messages(field)) texts.push_back(printable(item.bytes_));
  return texts;
}

std::optional<Reader> Reader::optional_message(Field field) const {
  const auto value = last_value(bytes_, field, WireType::length_delimited);
  return value ? std::optional(Reader(*value)) : std::nullopt;
}

std::vector<Reader> Reader::messages(Field field) const {
  std::vector<Reader> messages;
  for_each_value(bytes_, field, [&](WireType type, std::string_view value) {
    if (type == WireType::length_delimited) messages.emplace_back(value);
  });
  return messages;
}

}  // namespace busbar::format
