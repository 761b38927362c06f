#include "compiler/backend/airflow/python.h"

#include <algorithm>

#include <absl/strings/str_join.h>
#include <fmt/core.h>
#include <utf8proc.h>

#include "runtime/support/utf8.h"

namespace pwc::backend::airflow {
namespace {

// The width leaves room for the indentation that is added later.
constexpr std::size_t max_inline_width = 72;

bool is_visible(utf8proc_int32_t code) {
  const utf8proc_category_t category = utf8proc_category(code);
  return category != UTF8PROC_CATEGORY_CN && category < UTF8PROC_CATEGORY_ZL;
}

std::string escape_of(utf8proc_int32_t code) {
  switch (code) {
    case '\n':
      return "\\n";
    case '\t':
      return "\\t";
    case '\r':
      return "\\r";
    default:
      return code > 0xffff ? fmt::format("\\U{:08x}", code) : fmt::format("\\u{:04x}", code);
  }
}

}  // namespace

void append_all(Codes& codes, const Codes& more) {
  codes.insert(codes.end(), more.begin(), more.end());
}

std::string escaped(std::string_view text) {
  std::string out;

  while (!text.empty()) {
    const auto [bytes, code] = support::take_character(text);

    if (!code) {
      out += fmt::format("\\udc{:02x}", static_cast<unsigned char>(bytes.front()));
    } else if (bytes == "\"" || bytes == "\\") {
      out += {'\\', bytes.front()};
    } else if (is_visible(*code)) {
      out += bytes;
    } else {
      out += escape_of(*code);
    }
  }
  return out;
}

std::string string_literal(std::string_view text) {
  return '"' + escaped(text) + '"';
}

Codes string_literals(const std::vector<std::string>& texts) {
  Codes literals;
  std::ranges::transform(texts, std::back_inserter(literals), string_literal);
  return literals;
}

std::string instant_literal(time::Instant time) {
  return string_literal(time::format_wall_time(time) + "Z");
}

std::string comment(std::string_view text) {
  return "# " + escaped(text) + "\n";
}

std::string indented(std::string_view code) {
  std::string out;
  bool starts_line = true;

  for (const char byte : code) {
    if (starts_line && byte != '\n') {
      out += "    ";
    }
    out += byte;
    starts_line = byte == '\n';
  }
  return out;
}

std::string bracketed(std::string_view open, const Codes& items, std::string_view close) {
  const std::string line = absl::StrJoin(items, ", ");
  if (open.size() + line.size() <= max_inline_width && line.find('\n') == std::string::npos) {
    return fmt::format("{}{}{}", open, line, close);
  }
  return fmt::format("{}\n{},\n{}", open, indented(absl::StrJoin(items, ",\n")), close);
}

std::string packed_list(const Codes& items) {
  Codes lines;
  for (const std::string& item : items) {
    if (lines.empty() || lines.back().size() + item.size() > max_inline_width) {
      lines.push_back(item);
    } else {
      lines.back() += ", " + item;
    }
  }
  return list_of(lines);
}

std::string list_of(const Codes& items) {
  return bracketed("[", items, "]");
}

std::string call_of(std::string_view function, const Codes& arguments) {
  return bracketed(fmt::format("{}(", function), arguments, ")");
}

std::string of_run(std::string_view code) {
  return fmt::format("lambda run: {}", code);
}

}  // namespace pwc::backend::airflow
