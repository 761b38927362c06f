#include "compiler/backend/airflow/python.h"

#include <algorithm>

#include <absl/strings/str_join.h>
#include <fmt/core.h>
#include <utf8proc.h>

namespace pwc::backend::airflow {
namespace {

// Leaves room for the indentation that is added later.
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

std::string escaped(std::string_view text) {
  std::string out;

  while (!text.empty()) {
    utf8proc_int32_t code = 0;
    const utf8proc_ssize_t size = utf8proc_iterate(
        reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &code);

    if (size < 0) {
      out += fmt::format("\\udc{:02x}", static_cast<unsigned char>(text.front()));
    } else if (code == '"' || code == '\\') {
      out += {'\\', text.front()};
    } else if (is_visible(code)) {
      out += text.substr(0, size);
    } else {
      out += escape_of(code);
    }
    text.remove_prefix(std::max<utf8proc_ssize_t>(size, 1));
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
