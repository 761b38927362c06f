#include "compiler/frontend/pbc/recovery/name_patterns.h"

#include <algorithm>
#include <array>

#include "compiler/frontend/pbc/ruby/objects.h"
#include "runtime/plan/shape.h"

namespace pwc::frontend::pbc {
namespace {

std::string pattern_for_code(std::string_view code) {
  const bool is_one_call = code.find(')') + 1 == code.size();
  return pattern_for_word(is_one_call ? code.substr(0, code.find('(')) : code);
}

std::string pattern_for_string(const ir::Text& text) {
  std::string pattern;
  for (std::size_t index = 0; index < text.holes().size(); ++index) {
    pattern += text.literal_before(index);
    pattern +=
        std::holds_alternative<plan::Digits>(text.holes()[index].piece) ? plan::digits_hole : '*';
  }
  return pattern_for_text(pattern.append(text.literal_before(text.holes().size())));
}

}  // namespace

std::string pattern_for_word(std::string_view word) {
  constexpr auto dates = std::to_array<std::string_view>(
      {"_date_", "_month_", "_hour_", "_HH_", "$dt", "$month", "date_add", "date_sub"});
  return {std::ranges::find(dates, word) != dates.end() ? plan::digits_hole : '*'};
}

std::string pattern_for_text(std::string_view text) {
  std::string pattern;

  while (true) {
    // The text may be that of a template.
    const std::size_t opener = std::min(text.find("#{"), text.find("<%"));
    pattern += text.substr(0, opener);
    if (opener == text.npos) {
      return pattern;
    }

    const bool is_tag = text[opener] == '<';
    text.remove_prefix(opener + 2);
    const std::string_view code = text.substr(0, text.find(is_tag ? '>' : '}'));
    if (code.size() == text.size() || code.find('{') != code.npos) {
      return pattern + "*";
    }

    pattern += pattern_for_code(code);
    text.remove_prefix(code.size() + 1);
  }
}

NamePatterns patterns_for_value(const Value& value) {
  const auto* list = value.as<Array>();
  NamePatterns patterns;

  for (const Value& name : list != nullptr ? list->possible_items() : std::vector{value}) {
    if (const auto* string = name.as<String>()) {
      patterns.push_back(pattern_for_string(string->text));
    } else if (const auto* symbol = name.as<Symbol>()) {
      patterns.push_back(pattern_for_string(symbol->text));
    } else {
      patterns.emplace_back(1, name.is<Integer>() || name.is<Date>() ? plan::digits_hole : '*');
    }
  }
  return patterns;
}

}  // namespace pwc::frontend::pbc
