#include "compiler/cli/patriot_ini.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <iterator>

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>
#include <ini.h>

#include "compiler/cli/commands.h"
#include "compiler/source/files.h"
#include "runtime/plan/hook_settings.h"
#include "runtime/support/escapes.h"
#include "runtime/support/files.h"

namespace pwc::cli {
namespace {

constexpr std::string_view slack_prefix = "slack.notification.";
constexpr std::string_view slack_suffix = ".url";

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
  std::optional<std::string> bytes = support::read_file(path);
  if (!bytes) {
    throw Failure(fmt::format("cannot read `{}`: {}", path.string(), std::strerror(errno)));
  }

  source::Files files;
  const source::File& file = files[files.add(path, std::move(*bytes))];
  if (file.fault) {
    const source::Position place = file.position(file.fault->offset);
    throw Failure(fmt::format("{}:{}:{}: this file is not UTF-8 text; save it as UTF-8",
                              path.string(), place.line, place.column));
  }
  return file.text;
}

// No message quotes a line, since it may hold a password.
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
    throw Failure(fmt::format("{}:{}:1: this line is neither `[SECTION]` nor `KEY = VALUE`",
                              path.string(), line));
  }
  return std::move(parser.lines);
}

std::string percent_encoded(std::string_view text) {
  return support::percent_encoded(text, ".-_");
}

bool is_slack_key(std::string_view key) {
  return key.size() > slack_prefix.size() + slack_suffix.size() && key.starts_with(slack_prefix) &&
         key.ends_with(slack_suffix);
}

std::string slack_variable(std::string_view key) {
  key.remove_prefix(slack_prefix.size());
  key.remove_suffix(slack_suffix.size());
  return plan::slack_variable(key);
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
  return fmt::format("mysql://{}{}{}/{}{}", user.empty() ? "" : percent_encoded(user) + "@",
                     host.empty() ? "localhost" : percent_encoded(host),
                     port.empty() || port == "3306" ? "" : ":" + percent_encoded(port),
                     percent_encoded(database),
                     lease.empty() ? "" : "?lease=" + percent_encoded(lease));
}

std::vector<std::string> PatriotIni::nodes() const {
  const std::vector<std::string> names =
      absl::StrSplit((*this)["nodes"], ',', absl::SkipWhitespace());

  std::vector<std::string> nodes;
  for (std::string name : names) {
    absl::StripAsciiWhitespace(&name);
    const std::string type = required("node." + name + ".type", "nodes");
    const std::string threads = required("node." + name + ".threads", "nodes");

    if (type != "any" && type != "own") {
      refuse("node." + name + ".type", "is neither any nor own");
    }
    if (int count = 0; !absl::SimpleAtoi(threads, &count) || count < 0) {
      refuse("node." + name + ".threads", "is not a whole number");
    }
    nodes.push_back(fmt::format("{}={}:{}", name, threads, type));
  }
  return nodes;
}

std::map<std::string, std::string> PatriotIni::environment() const {
  std::map<std::string, std::string> variables;

  for (const auto& [key, setting] : settings_) {
    if (is_slack_key(key)) {
      variables[slack_variable(key)] = setting.value;
    } else if (key == "admin_user") {
      variables["PWC_MAIL_FROM"] = setting.value;
    }
  }
  return variables;
}

std::filesystem::path PatriotIni::run_folder() const {
  if (path_.empty()) {
    return ".pwc";
  }

  const std::filesystem::path folder = project::normal_path(path_, *source::disk()).parent_path();
  return (folder.filename() == "config" ? folder.parent_path() : folder) / "run";
}

std::vector<std::string> PatriotIni::meaningless_keys() const {
  constexpr std::array<std::string_view, 12> known{"admin_user",
                                                   "jobstore.root.adapter",
                                                   "jobstore.root.class",
                                                   "jobstore.root.host",
                                                   "jobstore.root.database",
                                                   "jobstore.root.lease",
                                                   "jobstore.root.port",
                                                   "jobstore.root.password",
                                                   "jobstore.root.username",
                                                   "nodes",
                                                   "patriot.tmp.dir",
                                                   "worker_name"};

  std::vector<std::string> keys;
  for (const auto& [key, setting] : settings_) {
    const bool is_of_node =
        key.starts_with("node.") && (key.ends_with(".type") || key.ends_with(".threads"));
    if (!is_of_node && !is_slack_key(key) && std::ranges::find(known, key) == known.end()) {
      keys.push_back(key);
    }
  }
  return keys;
}

std::string PatriotIni::required(const std::string& key, const std::string& by) const {
  std::string value = (*this)[key];
  if (value.empty()) {
    refuse(by, fmt::format("needs `{}`, which is not set", key));
  }
  return value;
}

void PatriotIni::refuse(const std::string& key, const std::string& problem) const {
  throw Failure(
      fmt::format("{}:{}:1: `{}` {}", path_.string(), settings_.at(key).line, key, problem));
}

}  // namespace pwc::cli
