#include "compiler/frontend/oozie/workflow/options.h"

#include <algorithm>
#include <set>
#include <utility>
#include <variant>

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>

#include "compiler/frontend/oozie/el/symbolic.h"
#include "compiler/frontend/oozie/submission/secrets.h"
#include "compiler/ir/masked_text.h"
#include "runtime/el/calls.h"
#include "runtime/el/java_text.h"
#include "runtime/support/properties.h"

namespace pwc::frontend::oozie::workflow {
namespace {

bool is_key_byte(char byte) {
  return absl::ascii_isalnum(byte) || byte == '.';
}

// Oozie also finds options within a word and between quotes, which breaks the value.
std::size_t find_spark_option(std::string_view bytes, std::size_t from) {
  for (std::size_t at = from; at + 2 < bytes.size(); ++at) {
    const bool starts_word = at == 0 || absl::ascii_isspace(bytes[at - 1]);
    if (starts_word && bytes.substr(at, 2) == "--" && is_key_byte(bytes[at + 2])) {
      return at;
    }

    if (bytes[at] == '"') {
      const std::size_t closing = bytes.find('"', at + 1);
      at = closing == std::string_view::npos ? at : closing;
    }
  }
  return bytes.size();
}

ir::Text without_whole_quotes(const ir::Text& value) {
  const ir::MaskedText masked(value);
  const std::string_view bytes = masked.bytes();

  const std::size_t opening = bytes.find('"');
  if (opening == std::string_view::npos || bytes.find('"', opening + 1) != bytes.size() - 1) {
    return value;
  }

  const std::string_view key = bytes.substr(0, opening);
  const bool is_whole =
      key.empty() || (key.ends_with('=') && std::all_of(key.begin(), key.end() - 1, is_key_byte));
  return is_whole ? masked.slice(0, opening) + masked.slice(opening + 1, bytes.size() - 1) : value;
}

std::optional<ir::Text> spark_value_of(const ir::Text& text) {
  const ir::Text value = el::trim(text);
  return value == ir::Text() ? std::nullopt : std::optional(without_whole_quotes(value));
}

}  // namespace

Words split_like_a_shell(const ir::Text& text) {
  const ir::MaskedText masked(text);
  const std::string& bytes = masked.bytes();

  Words words;
  bool is_in_word = false;
  char open_quote = 0;

  const auto word = [&]() -> ir::Text& {
    return std::exchange(is_in_word, true) ? words.back() : words.emplace_back();
  };

  for (std::size_t at = 0; at < bytes.size(); ++at) {
    const char byte = bytes[at];

    if (byte == '\\' && open_quote != '\'') {
      ++at;
      word().append(masked.slice(at, at + 1));
    } else if (open_quote != 0 && byte == open_quote) {
      open_quote = 0;
    } else if (open_quote == 0 && (byte == '"' || byte == '\'')) {
      open_quote = byte;
      word();
    } else if (open_quote == 0 && absl::ascii_isspace(byte)) {
      is_in_word = false;
    } else {
      word().append(masked.slice(at, at + 1));
    }
  }
  return words;
}

std::vector<SparkOption> split_spark_options(const ir::Text& text) {
  const ir::MaskedText masked(text);
  const std::string& bytes = masked.bytes();

  std::vector<SparkOption> options;
  std::size_t begin = find_spark_option(bytes, 0);
  if (std::optional<ir::Text> stray = spark_value_of(masked.slice(0, begin))) {
    options.push_back({"", std::move(stray)});
  }

  while (begin < bytes.size()) {
    std::size_t name_end = begin;
    while (is_key_byte(bytes[name_end]) || bytes[name_end] == '-') {
      ++name_end;
    }

    const std::size_t value_begin = bytes[name_end] == '=' ? name_end + 1 : name_end;
    const std::size_t end = find_spark_option(bytes, value_begin);
    options.push_back(
        {bytes.substr(begin, name_end - begin), spark_value_of(masked.slice(value_begin, end))});
    begin = end;
  }
  return options;
}

bool depends_on_secret(const ir::Text& text, ir::Program& program) {
  std::vector<ir::Text> pending{text};

  // Calls may share an argument many times over.
  std::set<plan::TextId> seen;

  while (!pending.empty()) {
    const ir::Text next = std::move(pending.back());
    pending.pop_back();
    if (holds_secret(next)) {
      return true;
    }

    for (const ir::Text::Hole& hole : next.holes()) {
      const auto* call = std::get_if<plan::Call>(&hole.piece);
      const auto* choice = std::get_if<plan::Choice>(&hole.piece);
      if (call == nullptr && choice == nullptr) {
        continue;
      }

      const plan::OptionsId parts = call != nullptr ? call->arguments : choice->options;
      for (const plan::TextId part : program.plan().expressions.options[parts]) {
        if (seen.insert(part).second) {
          pending.push_back(program.texts().load(part));
        }
      }
    }
  }
  return false;
}

std::optional<Assignment> assignment_in(const ir::Text& word) {
  const std::string_view head = word.literal_before(0);
  const std::size_t sign = head.find('=');
  if (sign == 0 || sign == std::string_view::npos) {
    return std::nullopt;
  }
  return Assignment{std::string(head.substr(0, sign)), ir::MaskedText(word).slice(sign + 1)};
}

std::vector<Assignment> take_secrets(Words& words, std::initializer_list<std::string_view> options,
                                     ir::Program& program) {
  const auto is_option = [&](const ir::Text& word) {
    return word.is_constant() &&
           std::ranges::find(options, word.expect_constant()) != options.end();
  };

  std::vector<Assignment> secrets;
  Words kept;

  for (const ir::Text& word : words) {
    std::optional<Assignment> secret =
        depends_on_secret(word, program) ? assignment_in(word) : std::nullopt;

    if (secret && !kept.empty() && is_option(kept.back())) {
      kept.pop_back();
      secrets.push_back(std::move(*secret));
    } else if (secret && secret->name.starts_with("-D") && is_option("-D")) {
      secrets.push_back({secret->name.substr(2), secret->value});
    } else {
      kept.push_back(word);
    }
  }

  words = std::move(kept);
  return secrets;
}

ir::Text as_properties(const std::vector<Assignment>& assignments, ir::Program& program) {
  ir::Text lines;

  for (const auto& [name, value] : assignments) {
    const std::string key = absl::StrReplaceAll(support::properties_value(name),
                                                {{"=", "\\="}, {":", "\\:"}, {" ", "\\ "}});
    lines.append_literal(key + "=")
        .append(escaped(pwc::el::Function::PropertiesValue, value, program))
        .append_literal("\n");
  }
  return lines;
}

}  // namespace pwc::frontend::oozie::workflow
