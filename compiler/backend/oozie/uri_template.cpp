#include "compiler/backend/oozie/uri_template.h"

#include <algorithm>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <fmt/core.h>
#include <utf8proc.h>

#include "runtime/support/escapes.h"
#include "runtime/support/utf8.h"

namespace pwc::backend::oozie {
namespace {

using lower::DateUnit;

// Java takes any character outside ASCII as it is, but for spaces and controls.
bool stands_in_uri(utf8proc_int32_t code, bool keeps_percent) {
  if (code < 0x80) {
    const auto byte = static_cast<char>(code);
    return absl::ascii_isalnum(byte) || absl::StrContains("-._~!&'()*+;=:@/", byte) ||
           (keeps_percent && byte == '%');
  }

  const utf8proc_category_t category = utf8proc_category(code);
  return UTF8PROC_CATEGORY_LU <= category && category < UTF8PROC_CATEGORY_ZS;
}

// Oozie parses a path as a URI, and decodes it when it looks for the data.
std::string uri_encoded(std::string_view path, bool keeps_percent) {
  std::string encoded;

  while (!path.empty()) {
    const auto [bytes, code] = support::take_character(path);
    const bool is_plain = code && stands_in_uri(*code, keeps_percent);
    encoded += is_plain ? bytes : support::percent_encoded(bytes, "");
  }
  return encoded;
}

struct DateField {
  plan::NumberId day{};
  DateUnit unit = DateUnit::Day;
  std::string expression;
};

// The template is evaluated twice, and the fields have their values only the second time.
std::string at_second_evaluation(std::string_view expression) {
  return fmt::format("${{'$'}}{{{}}}", expression);
}

std::optional<DateField> date_field(const plan::Expressions& expressions,
                                    const plan::Digits& digits) {
  const plan::Node& node = expressions.numbers[digits.number];
  const bool has_two_digits = digits.width == 2 && digits.pad == '0';

  if (node.op == plan::Op::Year && digits.width <= 4) {
    return DateField{node.left, DateUnit::Year, "${YEAR}"};
  }

  if ((node.op == plan::Op::Month || node.op == plan::Op::DayOfMonth) &&
      (has_two_digits || digits.width <= 1)) {
    const bool is_month = node.op == plan::Op::Month;
    const std::string name = is_month ? "MONTH" : "DAY";
    return DateField{node.left, is_month ? DateUnit::Month : DateUnit::Day,
                     has_two_digits ? "${" + name + "}" : at_second_evaluation(name + " + 0")};
  }

  if (node.op == plan::Op::Modulo && has_two_digits &&
      expressions.numbers[node.left].op == plan::Op::Year &&
      expressions.numbers[node.right] == plan::Node{.value = 100}) {
    return DateField{
        expressions.numbers[node.left].left, DateUnit::Year,
        at_second_evaluation("YEAR % 100 lt 10 ? '0' : ''") + at_second_evaluation("YEAR % 100")};
  }
  return std::nullopt;
}

}  // namespace

std::optional<UriTemplate> uri_template_of(const plan::Expressions& expressions, plan::TextId text,
                                           bool is_encoded) {
  UriTemplate path;

  for (const plan::Piece& piece : expressions.texts[text]) {
    if (const auto* written = std::get_if<plan::Literal>(&piece)) {
      path.text += uri_encoded(expressions.strings[written->string], is_encoded);
      continue;
    }

    const auto* digits = std::get_if<plan::Digits>(&piece);
    const auto field = digits == nullptr ? std::nullopt : date_field(expressions, *digits);
    if (!field || path.date.day.value_or(field->day) != field->day) {
      return std::nullopt;
    }

    path.date.unit = path.date.day ? std::min(path.date.unit, field->unit) : field->unit;
    path.date.day = field->day;
    path.text += field->expression;
  }
  return path;
}

}  // namespace pwc::backend::oozie
