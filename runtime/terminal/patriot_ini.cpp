#include "runtime/terminal/patriot_ini.h"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <utility>

#include <absl/strings/ascii.h>
#include <absl/strings/str_format.h>
#include <ini.h>

#include "runtime/support/escapes.h"
#include "runtime/support/files.h"
#include "runtime/support/utf8.h"
#include "runtime/terminal/program.h"

namespace pwc::terminal {
namespace {

struct IniLine {
  std::string section;
  std::string key;
  std::string value;
  int number = 0;
};

// As in Patriot, `;` and `#` start a comment, unless they are in quotes or after a backslash.
std::string plain_value(std::string_view text) {
  std::string value;
  bool is_quoted = false;

  for (std::size_t index = 0; index < text.size(); ++index) {
    const char byte = text[index];
    const std::string_view escapable = is_quoted ? "\\" : "\\;#\"=[]";

    if (byte == '\\' && index + 1 < text.size() &&
        escapable.find(text[index + 1]) != std::string_view::npos) {
      value += text[++index];
    } else if (byte == '"') {
      is_quoted = !is_quoted;
    } else if (!is_quoted && (byte == ';' || byte == '#')) {
      break;
    } else {
      value += byte;
    }
  }

  absl::StripAsciiWhitespace(&value);
  return value;
}

// Unlike a source, the file may be a pipe, which keeps its passwords off the disk.
std::string read_ini_text(const std::filesystem::path& path) {
  const std::optional<std::string> bytes = support::read_file(path);
  if (!bytes) {
    throw Failure(absl::StrFormat("cannot read `%s`: %s", path.string(), std::strerror(errno)));
  }

  std::string text =
      support::with_plain_line_ends(std::string(support::without_byte_order_mark(*bytes)));
  if (const std::optional<std::size_t> offset = support::find_bad_byte(text)) {
    const std::string_view before = std::string_view(text).substr(0, *offset);
    throw Failure(
        absl::StrFormat("%s:%d:%d: this file is not UTF-8 text; save it as UTF-8", path.string(),
                        std::ranges::count(before, '\n') + 1,
                        support::count_characters(before.substr(before.rfind('\n') + 1)) + 1));
  }
  return text;
}

std::vector<IniLine> read_ini(const std::filesystem::path& path) {
  struct ParserState {
    std::string_view rest;
    int number = 0;
    std::vector<IniLine> lines;
  };

  const auto next_line = [](char* buffer, int /*size*/, void* state) -> char* {
    ParserState& parser = *static_cast<ParserState*>(state);
    if (parser.rest.empty()) {
      return nullptr;
    }

    const std::string_view line = parser.rest.substr(0, parser.rest.find('\n'));
    buffer[line.copy(buffer, line.size())] = '\0';
    parser.rest.remove_prefix(std::min(line.size() + 1, parser.rest.size()));
    ++parser.number;
    return buffer;
  };

  const auto keep = [](void* state, const char* section, const char* key, const char* value) {
    ParserState& parser = *static_cast<ParserState*>(state);
    parser.lines.push_back({section, key, plain_value(value), parser.number});
    return 1;
  };

  // The library's buffer is made to hold any line.
  const std::string text = read_ini_text(path);
  ini_use_stack = false;
  ini_initial_alloc = ini_max_line = static_cast<int>(text.size()) + 3;
  ini_allow_multiline = false;
  ini_allow_inline_comments = false;

  ParserState parser{text};
  if (const int line = ini_parse_stream(next_line, &parser, keep, &parser); line != 0) {
    throw Failure(absl::StrFormat("%s:%d:1: this line is neither `[SECTION]` nor `KEY = VALUE`",
                                  path.string(), line));
  }
  return std::move(parser.lines);
}

std::string percent_encoded(std::string_view text) {
  return support::percent_encoded(text, ".-_");
}

// Patriot's own file has no folder of pwc's beside it, and is left alone.
std::string sqlite_store_for(const std::string& file) {
  std::error_code absent;
  const bool is_patriots = std::filesystem::file_size(file, absent) > 0 && !absent &&
                           !std::filesystem::exists(file + ".files", absent);
  return is_patriots || std::filesystem::exists(file + ".pwc", absent) ? file + ".pwc" : file;
}

}  // namespace

PatriotIni::PatriotIni(std::filesystem::path path, const std::string& section)
    : path_(std::move(path)) {
  const std::vector<IniLine> lines = read_ini(path_);

  for (const std::string& wanted : {std::string("common"), section}) {
    for (const IniLine& line : lines) {
      if (line.section == wanted) {
        settings_[line.key] = {line.value, line.number};
      }
    }
  }
}

std::vector<std::string> PatriotIni::keys() const {
  std::vector<std::string> keys;
  for (const auto& [key, setting] : settings_) {
    keys.push_back(key);
  }
  return keys;
}

std::string PatriotIni::operator[](const std::string& key) const {
  const auto found = settings_.find(key);
  return found == settings_.end() ? "" : found->second.value;
}

std::optional<std::string> PatriotIni::store() const {
  const PatriotIni& ini = *this;
  const std::string adapter = ini["jobstore.root.adapter"];
  if (adapter.empty() || ini["jobstore.root.class"].ends_with("InMemoryStore")) {
    return std::nullopt;
  }

  const std::string database = required("jobstore.root.database", "jobstore.root.adapter");
  if (adapter == "sqlite3") {
    return sqlite_store_for(database);
  }
  if (adapter != "mysql2" && adapter != "mysql") {
    refuse("jobstore.root.adapter", "is neither mysql2 nor sqlite3");
  }

  // With the usual port, `localhost` means the server's socket, as it does to Patriot.
  const std::string user = ini["jobstore.root.username"];
  const std::string host = ini["jobstore.root.host"];
  const std::string port = ini["jobstore.root.port"];
  const std::string lease = ini["jobstore.root.lease"];
  return absl::StrFormat("mysql://%s%s%s/%s%s", user.empty() ? "" : percent_encoded(user) + "@",
                         host.empty() ? "localhost" : percent_encoded(host),
                         port.empty() || port == "3306" ? "" : ":" + percent_encoded(port),
                         percent_encoded(database),
                         lease.empty() ? "" : "?lease=" + percent_encoded(lease));
}

std::string PatriotIni::required(const std::string& key, const std::string& by) const {
  std::string value = (*this)[key];
  if (value.empty()) {
    refuse(by, absl::StrFormat("needs `%s`, which is not set", key));
  }
  return value;
}

void PatriotIni::refuse(const std::string& key, const std::string& problem) const {
  throw Failure(
      absl::StrFormat("%s:%d:1: `%s` %s", path_.string(), settings_.at(key).line, key, problem));
}

}  // namespace pwc::terminal
