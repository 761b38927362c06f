#include "compiler/frontend/oozie/outline.h"

#include <algorithm>
#include <array>
#include <string>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <fmt/format.h>

#include "compiler/frontend/oozie/written_texts.h"
#include "runtime/support/text.h"

namespace pwc::frontend::oozie {
namespace {

constexpr auto operator_words = std::to_array<std::string_view>(
    {"and", "or", "not", "eq", "ne", "lt", "le", "gt", "ge", "div", "mod", "empty", "true", "false",
     "null", "amp", "quot", "apos"});

source::Location place_in(const source::File& file, std::string_view part) {
  const auto begin = static_cast<std::uint32_t>(part.data() - file.text.data());
  return {file.id, begin, begin + static_cast<std::uint32_t>(part.size())};
}

bool is_identifier_byte(char byte) {
  return absl::ascii_isalnum(byte) || byte == '_' || static_cast<unsigned char>(byte) >= 0x80;
}

// Each `${` starts an expression. One that is not closed ends at the next, or with the text.
std::vector<std::string_view> expressions_in(std::string_view text) {
  std::vector<std::string_view> found;

  for (std::size_t start = text.find("${"); start != std::string_view::npos;) {
    const std::size_t begin = start + 2;
    start = text.find("${", begin);

    const std::string_view rest = text.substr(begin, start - begin);
    std::size_t size = 0;
    for (bool is_quoted = false; size < rest.size() && (is_quoted || rest[size] != '}'); ++size) {
      is_quoted = is_quoted != (rest[size] == '\'');
    }
    found.push_back(rest.substr(0, size));
  }
  return found;
}

// The first argument of some functions is a name.
std::optional<ir::Name::Kind> kind_of_argument(std::string_view function) {
  if (function.ends_with(":conf") && function != "hadoop:conf") {
    return ir::Name::Kind::Property;
  }
  if (function.starts_with("coord:data") || function.starts_with("coord:table")) {
    return function.find("Out") != std::string_view::npos ? ir::Name::Kind::Output
                                                          : ir::Name::Kind::Input;
  }
  if (function.starts_with("wf:action") || function.starts_with("wf:error") ||
      function == "wf:transition" || function == "hadoop:counters") {
    return ir::Name::Kind::Node;
  }
  return std::nullopt;
}

// A token is a name or a string of an expression. A string has a kind only if it is a name too.
struct ExpressionToken {
  std::string_view text;
  std::optional<ir::Name::Kind> kind;
  bool is_string = false;
};

std::size_t identifier_size(std::string_view text, std::size_t from = 0) {
  return std::find_if_not(text.begin() + from, text.end(), is_identifier_byte) - text.begin();
}

bool opens_call(std::string_view rest) {
  return support::trimmed(rest.substr(0, rest.find_first_not_of(" \t\n") + 1)) == "(";
}

// A colon belongs to a name only in a call, since `a ? b:c` has one too.
ExpressionToken name_at_start(std::string_view text) {
  std::size_t size = identifier_size(text);
  if (text.substr(size).starts_with(':') &&
      opens_call(text.substr(identifier_size(text, size + 1)))) {
    size = identifier_size(text, size + 1);
  }

  const std::string_view name = text.substr(0, size);
  if (absl::ascii_isdigit(name.front()) || std::ranges::count(operator_words, name) > 0) {
    return {name};
  }
  return {name,
          opens_call(text.substr(size)) ? ir::Name::Kind::Function : ir::Name::Kind::Property};
}

std::vector<ExpressionToken> tokens_of(std::string_view expression) {
  std::vector<ExpressionToken> tokens;

  for (std::string_view rest = expression; !rest.empty();) {
    const char first = rest.front();

    if (first == '\'' || first == '"') {
      const bool is_argument = !tokens.empty() && tokens.back().kind == ir::Name::Kind::Function;
      const auto kind = is_argument ? kind_of_argument(tokens.back().text) : std::nullopt;

      rest.remove_prefix(1);
      tokens.push_back({support::take_until(rest, std::string_view(&first, 1)), kind, true});
    } else if (is_identifier_byte(first)) {
      tokens.push_back(name_at_start(rest));
      rest.remove_prefix(tokens.back().text.size());
    } else {
      // What follows a dot is a member.
      rest.remove_prefix(first == '.' ? identifier_size(rest, 1) : 1);
    }
  }
  return tokens;
}

bool is_dotted(std::string_view text) {
  return text.find('.') != std::string_view::npos && std::ranges::all_of(text, [](char byte) {
           return is_identifier_byte(byte) || byte == '.' || byte == '-';
         });
}

void add_name(const source::File& file, ir::Name::Kind kind, std::string_view text,
              ir::Outline& outline) {
  ir::Name& name =
      outline.names.emplace_back(ir::Name{kind, std::string(text), place_in(file, text)});

  if (kind == ir::Name::Kind::Input || kind == ir::Name::Kind::Output ||
      kind == ir::Name::Kind::Node) {
    name.scope = place_in(file, file.text);
  }
}

void add_names(const source::File& file, const WrittenText& written, ir::Outline& outline) {
  if (const std::string_view text = support::trimmed(written.text); written.kind && !text.empty()) {
    add_name(file, *written.kind, text, outline);

    if (!written.definition.empty()) {
      outline.names.back().definition = place_in(file, written.definition);
    }
    if (written.is_for_own_file) {
      outline.names.back().scope = place_in(file, file.text);
    }
  }

  for (const std::string_view expression : expressions_in(written.text)) {
    // A properties file may hold an expression for a later step to evaluate, and an application a
    // dotted name for Maven to fill in.
    if (written.phase ? is_dotted(expression) : expression.find('(') == std::string_view::npos) {
      add_name(file, ir::Name::Kind::Property, expression, outline);
      continue;
    }

    for (const ExpressionToken& token : tokens_of(expression)) {
      if (token.kind) {
        add_name(file, *token.kind, token.text, outline);
      }
    }
  }
}

ir::Word word_of(const el::Signature& signature) {
  std::vector<std::string_view> types;
  for (const char letter : signature.parameters) {
    types.emplace_back(letter == 'i' ? "integer" : (letter == 's' ? "string" : "value"));
  }
  return {ir::Name::Kind::Function, std::string(signature.name),
          fmt::format("{}({})", signature.name, fmt::join(types, ", "))};
}

std::vector<ir::Word> words_for(const WrittenText& written, const project::Settings& settings) {
  std::vector<ir::Word> words;
  const auto add_constants = [&](std::initializer_list<const char*> names) {
    for (const char* name : names) {
      words.push_back({ir::Name::Kind::Variable, name, "a constant of Oozie's"});
    }
  };

  if (written.is_uri_template) {
    add_constants({"YEAR", "MONTH", "DAY", "HOUR", "MINUTE"});
  }
  if (written.phase == el::Phase::Workflow) {
    add_constants({"KB", "MB", "GB", "TB", "PB"});
  }
  if (written.phase == el::Phase::Workflow || written.phase == el::Phase::Sla) {
    add_constants({"MINUTES", "HOURS", "DAYS"});
  }
  if (!written.phase) {
    return words;
  }

  for (const el::Signature& signature : el::all_signatures()) {
    if ((signature.phases >> static_cast<unsigned>(*written.phase) & 1U) != 0) {
      words.push_back(word_of(signature));
    }
  }
  for (const auto& [name, value] : settings.server.constants) {
    words.push_back({ir::Name::Kind::Variable, name, "a constant of your server"});
  }
  for (const std::string& name : settings.server.functions) {
    if (!absl::StrContains(name, '*')) {
      words.push_back({ir::Name::Kind::Function, name, "a function of your server"});
    }
  }
  return words;
}

// The expression is cut off at the cursor.
ir::Expectation expectation_in(const source::File& file, const WrittenText& written,
                               std::string_view expression, const project::Settings& settings) {
  const std::vector<ExpressionToken> tokens = tokens_of(expression);

  if (!tokens.empty() && tokens.back().is_string && tokens.back().text.end() == expression.end()) {
    const ExpressionToken& string = tokens.back();
    return string.kind ? ir::Expectation{place_in(file, string.text), {*string.kind}}
                       : ir::Expectation();
  }

  const std::string_view joiners = written.phase ? ":" : ".-";
  std::size_t start = expression.size();
  while (start > 0 && (is_identifier_byte(expression[start - 1]) ||
                       joiners.find(expression[start - 1]) != std::string_view::npos)) {
    --start;
  }

  // Where there are expressions, a name with a dot or a dash is no variable.
  return {place_in(file, expression.substr(start)),
          {written.phase ? ir::Name::Kind::Variable : ir::Name::Kind::Property},
          words_for(written, settings)};
}

}  // namespace

ir::Outline outline_of(const source::File& file) {
  const WrittenTexts written = written_texts_of(file);
  ir::Outline outline;

  for (const WrittenText& text : written.texts) {
    add_names(file, text, outline);
  }
  for (const std::string_view event : written.events) {
    outline.lists.push_back(place_in(file, event));
  }
  for (const std::string_view part : written.verbatim) {
    outline.verbatim.push_back(place_in(file, part));
  }
  return outline;
}

ir::Expectation expectation_at(const source::File& file, std::uint32_t offset,
                               const project::Settings& settings) {
  const source::Location cursor{file.id, offset, offset};
  const auto typed_part = [&](std::string_view part) {
    return part.substr(0, offset - place_in(file, part).begin);
  };

  for (const WrittenText& written : written_texts_of(file).texts) {
    if (!ir::holds(place_in(file, written.text), cursor)) {
      continue;
    }

    for (const std::string_view expression : expressions_in(written.text)) {
      if (ir::holds(place_in(file, expression), cursor)) {
        return expectation_in(file, written, typed_part(expression), settings);
      }
    }
    if (written.kind && written.definition.empty()) {
      return {place_in(file, typed_part(written.text)), {*written.kind}};
    }
  }
  return {};
}

}  // namespace pwc::frontend::oozie
