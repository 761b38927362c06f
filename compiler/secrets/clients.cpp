#include "compiler/secrets/clients.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "compiler/secrets/addresses.h"
#include "compiler/secrets/found.h"
#include "compiler/secrets/names.h"

namespace pwc::secrets {
namespace {

constexpr auto known_programs = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"bash", "sh"},
    {"bcp", "sqlcmd"},
    {"beeline", "beeline"},
    {"cqlsh", "cqlsh"},
    {"curl", "curl"},
    {"dash", "sh"},
    {"expdp", "sqlplus"},
    {"hadoop", "hadoop"},
    {"impala-shell", "impala-shell"},
    {"impdp", "sqlplus"},
    {"ksh", "sh"},
    {"ldapsearch", "ldapsearch"},
    {"lftp", "lftp"},
    {"mariadb", "mysql"},
    {"mariadb-dump", "mysql"},
    {"mongo", "mongo"},
    {"mongodump", "mongo"},
    {"mongoexport", "mongo"},
    {"mongoimport", "mongo"},
    {"mongosh", "mongo"},
    {"mongorestore", "mongo"},
    {"mysql", "mysql"},
    {"mysqladmin", "mysql"},
    {"mysqldump", "mysql"},
    {"mysqlimport", "mysql"},
    {"openssl", "openssl"},
    {"pg_dump", "psql"},
    {"pg_restore", "psql"},
    {"psql", "psql"},
    {"redis-cli", "redis-cli"},
    {"sh", "sh"},
    {"sqlcmd", "sqlcmd"},
    {"sqlldr", "sqlplus"},
    {"sqlplus", "sqlplus"},
    {"sshpass", "sshpass"},
    {"unzip", "zip"},
    {"vsql", "vsql"},
    {"zip", "zip"},
    {"zsh", "sh"},
});

struct PasswordOption {
  // The form says where the option's value can be.
  enum class Form : std::uint8_t { NextWord, SameWord, Either };

  std::string_view client;
  std::string_view option;
  Form form = Form::Either;

  // The separator comes between a user's name and the password, if the value has both.
  std::string_view separator;
};

using Form = PasswordOption::Form;

constexpr auto password_options = std::to_array<PasswordOption>({
    {"beeline", "-p", Form::NextWord},
    {"cqlsh", "-p"},
    {"curl", "-u", Form::Either, ":"},
    {"curl", "-U", Form::Either, ":"},
    {"curl", "--user", Form::NextWord, ":"},
    {"curl", "--proxy-user", Form::NextWord, ":"},
    {"curl", "--oauth2-bearer", Form::NextWord},
    {"hadoop", "-value", Form::NextWord},
    {"ldapsearch", "-w"},
    {"lftp", "-u", Form::NextWord, ","},
    {"mongo", "-p"},
    {"mysql", "-p", Form::SameWord},
    {"openssl", "pass:", Form::SameWord},
    {"redis-cli", "-a", Form::NextWord},
    {"sqlcmd", "-P"},
    {"sshpass", "-p"},
    {"vsql", "-w"},
    {"zip", "-P"},
});

std::string_view program_name(std::string_view path) {
  return path.substr(path.rfind('/') + 1);
}

std::optional<std::string_view> value_of(const PasswordOption& known, std::string_view before,
                                         std::string_view word) {
  if (known.form != Form::SameWord && before == known.option) {
    return word;
  }
  if (known.form != Form::NextWord && word.starts_with(known.option)) {
    return without_quotes(word.substr(known.option.size()));
  }
  return std::nullopt;
}

}  // namespace

std::string_view client_named(std::string_view path) {
  const auto* found = std::ranges::find(known_programs, program_name(path),
                                        &std::pair<std::string_view, std::string_view>::first);
  return found == known_programs.end() ? "" : found->second;
}

std::optional<std::string_view> client_password(std::string_view client, std::string_view before,
                                                std::string_view word) {
  // The login comes first, or after switches, or as `userid=`.
  if (client == "sqlplus" && (word.starts_with("userid=") || word.find('=') == word.npos) &&
      (before.starts_with('-') || client_named(before) == client)) {
    const Finds finds = find_in_oracle_login(word);
    return finds.empty() ? std::nullopt : std::optional(finds.front().value);
  }

  for (const PasswordOption& known : password_options) {
    const auto value = known.client == client ? value_of(known, before, word) : std::nullopt;
    const std::size_t start = value ? value->find(known.separator) : std::string_view::npos;

    if (start != std::string_view::npos) {
      return value->substr(start + known.separator.size());
    }
  }
  return std::nullopt;
}

bool is_switch(std::string_view client, std::string_view option) {
  constexpr auto verbs =
      std::to_array<std::string_view>({"no", "ask", "prompt", "skip", "use", "without", "require",
                                       "hide", "show", "mask", "check", "generate", "rotate"});

  // These clients then ask on the terminal.
  if (option == "--password" && (client == "mysql" || client == "psql")) {
    return true;
  }

  const std::vector<std::string> words = words_of(option);
  return !words.empty() && is_among(words.front(), verbs);
}

bool runs_another(std::string_view path) {
  constexpr auto wrappers = std::to_array<std::string_view>(
      {"sudo", "env", "exec", "nice", "nohup", "time", "timeout", "xargs", "ssh", "sshpass",
       "docker", "kubectl", "export", "if", "then", "else", "do"});
  return is_among(program_name(path), wrappers);
}

}  // namespace pwc::secrets
