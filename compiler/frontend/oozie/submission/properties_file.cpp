#include "compiler/frontend/oozie/submission/properties_file.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

#include <utf8proc.h>

#include "compiler/frontend/oozie/xml/element.h"

namespace pwc::frontend::oozie {
namespace {

constexpr std::string_view blanks = " \t\f";

std::string encode_character(std::int32_t code) {
  constexpr std::int32_t replacement = 0xFFFD;

  std::array<utf8proc_uint8_t, 4> bytes{};
  const auto length =
      utf8proc_encode_char(utf8proc_codepoint_valid(code) ? code : replacement, bytes.data());
  return {bytes.begin(), bytes.begin() + length};
}

class PropertiesParser {
 public:
  PropertiesParser(std::string_view text, source::FileId file) : text_(text), file_(file) {}

  PropertiesFile parse() {
    for (skip_blanks(); position_ < text_.size(); skip_blanks()) {
      if (is_at("#!")) {
        position_ = std::min(text_.find('\n', position_), text_.size());
      } else if (is_at("\n")) {
        ++position_;
      } else if (result_.lines.size() == max_properties) {
        result_.first_excess = span_from(position_);
        break;
      } else {
        read_line();
      }
    }
    return std::move(result_);
  }

 private:
  void read_line() {
    PropertyLine line;

    const std::size_t key_start = position_;
    line.key = read_until("=: \t\f\n");
    line.key_span = span_from(key_start);

    skip_blanks();
    position_ += is_at("=:") ? 1 : 0;
    skip_blanks();

    const std::size_t value_start = position_;
    line.value = xml::trimmed(read_until("\n"));
    line.value_span = span_from(value_start);

    result_.lines.push_back(std::move(line));
  }

  std::string read_until(std::string_view stops) {
    std::string out;

    for (skip_continuations(); position_ < text_.size() && !is_at(stops); skip_continuations()) {
      const char byte = text_[position_++];
      if (byte != '\\') {
        out += byte;
      } else if (position_ < text_.size()) {
        out += read_escape();
      }
    }
    return out;
  }

  std::string read_escape() {
    const char letter = text_[position_++];
    if (letter != 'u') {
      const std::size_t known = std::string_view("tnrf").find(letter);
      return {known == std::string_view::npos ? letter : "\t\n\r\f"[known]};
    }

    std::int32_t code = read_code_unit();
    if (code >= 0xD800 && code < 0xDC00 && text_.substr(position_).starts_with("\\u")) {
      const std::size_t after_first = std::exchange(position_, position_ + 2);
      const std::int32_t second = read_code_unit();

      if (second >= 0xDC00 && second < 0xE000) {
        code = 0x10000 + ((code - 0xD800) << 10) + (second - 0xDC00);
      } else {
        position_ = after_first;
      }
    }
    return encode_character(code);
  }

  std::int32_t read_code_unit() {
    const std::string_view digits = text_.substr(position_, 4);
    std::uint16_t unit = 0;

    if (std::from_chars(digits.begin(), digits.end(), unit, 16).ptr - digits.begin() != 4) {
      result_.bad_escape = result_.bad_escape.value_or(span_from(position_ - 2));
      return '?';
    }
    position_ += 4;
    return unit;
  }

  void skip_continuations() {
    while (text_.substr(position_).starts_with("\\\n")) {
      position_ = std::min(text_.find_first_not_of(blanks, position_ + 2), text_.size());
    }
  }

  void skip_blanks() {
    for (skip_continuations(); is_at(blanks); skip_continuations()) {
      ++position_;
    }
  }

  bool is_at(std::string_view bytes) const {
    return position_ < text_.size() && bytes.find(text_[position_]) != std::string_view::npos;
  }

  source::Span span_from(std::size_t start) const {
    const std::size_t length = xml::trimmed(text_.substr(start, position_ - start)).size();
    return {file_, static_cast<std::uint32_t>(start), static_cast<std::uint32_t>(start + length)};
  }

  std::string_view text_;
  source::FileId file_;
  std::size_t position_ = 0;
  PropertiesFile result_;
};

}  // namespace

PropertiesFile parse_properties(std::string_view text, source::FileId file) {
  return PropertiesParser(text, file).parse();
}

}  // namespace pwc::frontend::oozie
