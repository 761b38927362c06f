#include "compiler/secrets/commands.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>

#include "compiler/secrets/addresses.h"
#include "compiler/secrets/clients.h"
#include "compiler/secrets/files.h"
#include "runtime/support/text.h"

namespace pwc::secrets {
namespace {

// Options hold lists of options, but not without end.
constexpr int deepest_nesting = 4;

constexpr auto sql_verbs = std::to_array<std::string_view>(
    {"select", "insert", "update", "delete", "merge", "create", "alter", "drop", "grant", "with"});

// An option or property whose name ends in one of these words has a value in some language.
constexpr auto code_words =
    std::to_array<std::string_view>({"query", "sql", "hql", "where", "condition", "filter",
                                     "predicate", "statement", "execute", "eval", "expression"});

constexpr auto command_separators = std::to_array<std::string_view>({";", "|", "||", "&&", "&"});

// A property whose name ends in one of these words may hold Oracle's `scott/tiger@db`.
constexpr auto login_words =
    std::to_array<std::string_view>({"conn", "connect", "connection", "connstr", "str", "string",
                                     "dsn", "login", "logon", "userid", "credentials"});

bool is_name(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, [](char byte) {
    return absl::ascii_isalnum(byte) || byte == '.' || byte == '_' || byte == '-' || byte == ':';
  });
}

bool is_option(std::string_view word) {
  return word.starts_with('-') && is_name(word);
}

// The leading marks of `--db-password` and `-Ddb.password` are no part of the name.
std::string_view bare_name(std::string_view option) {
  return option.substr(
      option.starts_with("-D") ? 2 : std::min(option.find_first_not_of('-'), option.size()));
}

bool is_sql(std::string_view text) {
  const std::size_t end = text.find_first_of(blank_bytes);
  return end != std::string_view::npos &&
         is_among(absl::AsciiStrToLower(std::string(text.substr(0, end))), sql_verbs);
}

bool ends_in_word(std::string_view name, std::span<const std::string_view> last_words) {
  const std::vector<std::string> words = words_of(name);
  return !words.empty() && is_among(words.back(), last_words);
}

bool is_named_for_code(std::string_view name) {
  return ends_in_word(name, code_words);
}

// Sqoop's `--map-column-java password=String` is an example.
bool lists_columns(std::string_view word) {
  return word.starts_with("--") && word.substr(0, word.find('=')).find("column") != word.npos;
}

// A Kerberos principal looks much the same, but ends in its realm: `hive/host@EXAMPLE.ORG`.
bool is_oracle_login(std::string_view name, std::string_view value) {
  const std::size_t sign = value.rfind('@');
  if (sign == value.npos || value.find_first_of(blank_bytes) != value.npos) {
    return false;
  }

  const std::string_view server = value.substr(sign);
  const bool is_realm =
      server.find('.') != server.npos && std::ranges::none_of(server, absl::ascii_islower);
  return !is_realm && value.find("/_HOST@") == value.npos && ends_in_word(name, login_words);
}

bool starts_with_assignment(std::string_view text) {
  const auto end = std::ranges::find_if_not(
      text, [](char byte) { return absl::ascii_isalnum(byte) || byte == '_'; });
  return end != text.begin() && end != text.end() && *end == '=';
}

// A setting that is no secret, and holds none, nearly always lacks all of these.
bool can_hold_one(std::string_view value) {
  return value.find_first_of("=@ \t\n\"") != std::string_view::npos ||
         value.find("hook") != std::string_view::npos;
}

Finds marked_as_script(Finds finds) {
  for (Found& found : finds) {
    found.is_in_script = true;
  }
  return finds;
}

enum class Syntax : std::uint8_t { Words, ShellLine, ShellScript };

// The line is divided as by a shell, but the quotes stay in. The end of a command is the word `;`.
std::vector<std::string_view> words_in(std::string_view line, Syntax syntax) {
  const bool are_lines_commands = syntax == Syntax::ShellScript;
  std::vector<std::string_view> words;
  std::size_t start = 0;
  char quote = 0;

  for (std::size_t at = 0; at <= line.size(); ++at) {
    const char byte = at < line.size() ? line[at] : ' ';

    if (quote != 0 && at < line.size()) {
      quote = byte == quote ? '\0' : quote;
    } else if ((byte == '"' || byte == '\'') && line.find(byte, at + 1) != line.npos) {
      quote = byte;
    } else if (are_lines_commands && byte == '#' && at == start) {
      at = std::min(line.find('\n', at), line.size()) - 1;
      start = at + 1;
    } else if (blank_bytes.find(byte) != blank_bytes.npos) {
      const std::string_view word = line.substr(start, at - start);
      const bool has_end = syntax != Syntax::Words && word.ends_with(';');
      start = at + 1;

      if (!word.empty() && word != "\\") {
        words.push_back(word.substr(0, word.size() - (has_end ? 1 : 0)));
      }
      if (has_end || (are_lines_commands && byte == '\n' && word != "\\")) {
        words.emplace_back(";");
      }
    }
  }
  return words;
}

std::vector<std::string_view> words_in(std::span<const std::string_view> parts, Syntax syntax) {
  std::vector<std::string_view> words;
  for (const std::string_view part : parts) {
    const std::vector<std::string_view> more = words_in(part, syntax);
    words.insert(words.end(), more.begin(), more.end());
  }
  return words;
}

Finds search_setting(const Names& names, std::string_view name, std::string_view value, int depth);

// A command's words are read from left to right.
class CommandSearch {
 public:
  // Words that were cut from a line still have their quotes, and the line may be no command at all.
  // Only a shell takes `$name` for a variable.
  enum class Source { List, Line, Shell };

  CommandSearch(const Names& names, Source source, int depth)
      : names_(names),
        is_line_(source != Source::List),
        is_shell_(source == Source::Shell),
        depth_(depth) {}

  // Each `name=value` is then taken for a setting, as in the configuration of a JAAS login.
  void trust_assignments() { trusts_assignments_ = true; }

  Finds run(std::span<const std::string_view> words) {
    Finds finds;

    for (const std::string_view written : words) {
      const std::string_view word = is_line_ ? without_quotes(written) : written;

      for (const Found& found : find_in_word(word)) {
        const bool is_expanded =
            is_shell_ && !written.starts_with('\'') && found.value.find_first_of("$`") == 0;
        if (!is_expanded) {
          finds.push_back(found);
        }
      }
      pass(word);
    }
    return finds;
  }

 private:
  void pass(std::string_view word) {
    if (is_among(word, command_separators)) {
      client_ = "";
      expects_program_ = true;
    } else if (expects_program_ && word.find('=') == word.npos) {
      const std::string_view client = client_named(word);
      is_wrapped_ = runs_another(word) || (is_wrapped_ && client.empty());
      expects_program_ = is_wrapped_;
      client_ = client.empty() && !runs_another(word) ? client_ : client;
    }

    // What follows is for the program that `sshpass` runs.
    if (client_ == "sshpass" && (before_ == "-p" || (word.starts_with("-p") && word != "-p"))) {
      client_ = "";
    }
    before_ = word;
  }

  Finds find_in_word(std::string_view word) const {
    if (is_among(word, command_separators) || lists_columns(word) ||
        (is_option(before_) && lists_columns(before_) && !word.starts_with('-'))) {
      return {};
    }
    if (const auto password = client_password(client_, before_, word)) {
      const bool counts = is_spelt_out(*password) && !names_.is_excluded("password");
      return counts ? Finds{{"password", *password}} : Finds();
    }

    if (client_ == "sh" && before_.starts_with('-') && before_.ends_with('c')) {
      return depth_ < deepest_nesting ? marked_as_script(search_script(word)) : Finds();
    }
    if (is_code_next()) {
      return find_in_other_script(names_, word);
    }
    if (before_ == "-H" || before_ == "--header") {
      return find_in_header(word);
    }

    const bool is_value = is_option(before_) && !word.starts_with("--") &&
                          !(word.starts_with('-') && word.size() == 2);
    if (is_value && names_.is_secret(bare_name(before_), word) && !is_switch(client_, before_)) {
      return {{std::string(bare_name(before_)), word}};
    }
    return find_in_assignment(word);
  }

  Finds search_script(std::string_view script) const {
    return CommandSearch(names_, Source::Shell, depth_ + 1)
        .run(words_in(script, Syntax::ShellScript));
  }

  // After `docker` or `env`, `-e` sets a variable.
  bool is_code_next() const {
    return (before_ == "-e" && !is_wrapped_) || (before_ == "-c" && client_ == "psql") ||
           (before_ == "-q" && client_ == "impala-shell") ||
           (is_option(before_) && is_named_for_code(before_));
  }

  Finds find_in_header(std::string_view header) const {
    const std::size_t colon = std::min(header.find(':'), header.size());
    const std::string_view value =
        without_blanks(header.substr(std::min(colon + 1, header.size())));

    // The scheme, such as `Bearer`, stays.
    const std::string_view token = value.substr(value.rfind(' ') + 1);
    const bool counts = names_.is_secret(header.substr(0, colon), value) && is_spelt_out(token);
    return counts ? Finds{{std::string(header.substr(0, colon)), token}} : Finds();
  }

  Finds find_in_assignment(std::string_view word) const {
    const std::size_t sign = word.find('=');
    const std::string_view name = word.substr(0, sign);

    if (sign == std::string_view::npos || !is_name(name) || name.starts_with("jdbc:")) {
      return search_setting(names_, "", word, depth_ + 1);
    }
    if (Finds finds = find_in_connection_string(names_, word); !finds.empty()) {
      return finds;
    }

    // In a line, `password=x` alone could be a part of a sentence or of a condition.
    const bool is_variable = expects_program_ && std::ranges::none_of(name, absl::ascii_islower);
    const bool is_setting = !is_line_ || trusts_assignments_ || is_variable ||
                            name.starts_with('-') || is_option(before_);

    const std::string_view value = word.substr(sign + 1);
    return search_setting(names_, is_setting ? bare_name(name) : "",
                          is_line_ ? without_quotes(value) : value, depth_ + 1);
  }

  const Names& names_;
  bool is_line_;
  bool is_shell_;
  int depth_;
  bool trusts_assignments_ = false;

  std::string_view before_;
  std::string_view client_;
  bool expects_program_ = true;
  bool is_wrapped_ = false;
};

Finds search_value(const Names& names, std::string_view value, int depth) {
  if (value.starts_with('{')) {
    return find_in_json(names, value);
  }
  if (Finds finds = find_in_connection_string(names, value); !finds.empty()) {
    return finds;
  }

  if (depth >= deepest_nesting) {
    return find_in_urls(names, value);
  }
  if (value.find_first_of(blank_bytes) == std::string_view::npos && !value.starts_with('-')) {
    return find_in_address(names, value);
  }

  // The value may be meant for a shell. If it is not, the action that uses it shows that.
  CommandSearch search(names, CommandSearch::Source::Shell, depth);
  if (value.find("LoginModule") != std::string_view::npos) {
    search.trust_assignments();
  }
  return search.run(words_in(value, Syntax::ShellLine));
}

// Hadoop writes `A=1,B=2`, in which `$B` is a variable. Oozie's launcher has colons for the commas.
Finds search_environment(const Names& names, std::string_view list, std::string_view separator,
                         int depth) {
  Finds finds;

  for (std::string_view item : split_environment(list, separator)) {
    item = without_blanks(item);
    const std::string_view variable = support::take_until(item, "=");
    if (!item.starts_with('$') || std::ranges::any_of(item, absl::ascii_islower)) {
      append(finds, search_setting(names, variable, item, depth + 1));
    }
  }
  return finds;
}

Finds search_by_name(const Names& names, std::string_view name, std::string_view value, int depth) {
  if (depth < deepest_nesting && starts_with_assignment(value) &&
      ends_in_word(name, std::array<std::string_view, 1>{"env"})) {
    return search_environment(names, value, name.ends_with("launcher.env") ? ":" : ",", depth);
  }

  const Finds finds = search_value(names, value, depth);
  return finds.empty() && is_oracle_login(name, value) ? find_in_oracle_login(value) : finds;
}

// The SET of an UPDATE starts no statement: it follows a table and names a column.
bool starts_statement(std::string_view before_set, std::string_view name) {
  const std::string_view before = without_blanks(before_set);
  return before.empty() || before.ends_with(';') || std::ranges::count(name, '.') > 1 ||
         name.find(':') != name.npos;
}

// The settings are Hive's `SET a.password=x;`, and a table's `'a.password'='x'`.
Finds find_in_sql_settings(const Names& names, std::string_view script) {
  constexpr std::size_t longest = 4096;
  Finds finds;

  for (std::size_t sign = script.find('='); sign != script.npos;
       sign = script.find('=', sign + 1)) {
    const std::size_t reach = std::min(sign, longest);
    const std::string_view left = without_blanks(script.substr(sign - reach, reach));
    const std::string_view key = left.substr(left.find_last_of(" \t\r\n(,;=") + 1);
    const std::string_view name = without_quotes(key);

    const std::string_view verb = without_blanks(left.substr(0, left.size() - key.size()));
    const bool is_set = absl::EndsWithIgnoreCase({verb.data(), verb.size()}, "set") &&
                        starts_statement(verb.substr(0, verb.size() - 3), name);

    const std::string_view right = without_blanks(script.substr(sign + 1, longest));
    const bool is_quoted = right.starts_with('\'') || right.starts_with('"');
    const std::string_view value = is_quoted ? right.substr(1, right.find(right[0], 1) - 1)
                                             : right.substr(0, right.find_first_of(";\r\n"));

    if ((is_set || (is_quoted && name != key)) && names.is_secret(name, value)) {
      finds.push_back({std::string(name), value});
    }
  }
  return finds;
}

Finds search_setting(const Names& names, std::string_view name, std::string_view value, int depth) {
  if (!name.empty() && names.is_secret(name, value)) {
    return {{std::string(name), value}};
  }
  if (!can_hold_one(value) || names.is_excluded(name)) {
    return {};
  }
  if (is_sql(value) || is_named_for_code(name)) {
    return find_in_other_script(names, value);
  }

  Finds finds = search_by_name(names, name, value, depth);
  for (Found& found : finds) {
    found.name = name.empty() ? found.name : std::string(name) + " " + found.name;
  }
  return finds;
}

}  // namespace

Finds find_in_command(const Names& names, std::span<const std::string_view> words) {
  return CommandSearch(names, CommandSearch::Source::List, 0).run(words);
}

Finds find_in_line(const Names& names, std::span<const std::string_view> parts) {
  return CommandSearch(names, CommandSearch::Source::Line, 0).run(words_in(parts, Syntax::Words));
}

Finds find_in_shell_line(const Names& names, std::span<const std::string_view> parts,
                         std::span<const std::string_view> whole_words) {
  std::vector<std::string_view> words = words_in(parts, Syntax::ShellLine);
  words.insert(words.end(), whole_words.begin(), whole_words.end());
  return CommandSearch(names, CommandSearch::Source::Shell, 0).run(words);
}

Finds find_in_setting(const Names& names, std::string_view name, std::string_view value) {
  return search_setting(names, name, value, 0);
}

Finds find_in_shell_script(const Names& names, std::string_view script) {
  Finds finds = CommandSearch(names, CommandSearch::Source::Shell, 0)
                    .run(words_in(script, Syntax::ShellScript));
  std::erase_if(finds,
                [](const Found& found) { return found.value.find('$') != found.value.npos; });
  return marked_as_script(std::move(finds));
}

Finds find_in_other_script(const Names& names, std::string_view script) {
  Finds finds = find_in_urls(names, script);
  append(finds, find_in_sql_settings(names, script));

  // These begin the blanks that a program fills in.
  std::erase_if(finds, [](const Found& found) { return found.value.find_first_of("$%{<") == 0; });
  return marked_as_script(in_order(std::move(finds)));
}

std::vector<std::string_view> split_environment(std::string_view list,
                                                std::string_view separators) {
  std::vector<std::string_view> items;
  std::size_t done = 0;

  for (std::size_t at = 0; (at = list.find_first_of(separators, at)) != list.npos; ++at) {
    if (starts_with_assignment(without_blanks(list.substr(at + 1)))) {
      items.push_back(list.substr(done, at - done));
      done = at + 1;
    }
  }

  items.push_back(list.substr(done));
  return items;
}

}  // namespace pwc::secrets
