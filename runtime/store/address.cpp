#include "runtime/store/address.h"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <utility>

#include <absl/strings/numbers.h>
#include <fmt/core.h>

#include "runtime/store/mysql_store.h"
#include "runtime/store/sqlite_files.h"
#include "runtime/store/sqlite_store.h"
#include "runtime/support/escapes.h"
#include "runtime/support/shell_words.h"
#include "runtime/support/text.h"

namespace pwc::store {
namespace {

constexpr const char* password_variable = "PWC_MYSQL_PASSWORD";

[[noreturn]] void refuse_address(std::string_view problem) {
  throw StoreError(fmt::format(
      "the store's address {}\nhelp: write the path of a file, or mysql://USER@HOST:PORT/DATABASE",
      problem));
}

[[noreturn]] void refuse_password() {
  throw StoreError(
      fmt::format("the store's address holds a password, which any user of this host could read\n"
                  "help: set {}, or end the address with ?password-file=FILE",
                  password_variable));
}

std::string percent_decoded(std::string_view text) {
  if (support::has_stray_percent(text)) {
    refuse_address("has a `%` that two hexadecimal digits do not follow");
  }
  return support::percent_decoded(text);
}

void read_host(std::string_view text, Server& server) {
  if (text.starts_with('[')) {
    server.host = support::take_until(text, "]").substr(1);
    support::take_until(text, ":");
  } else {
    server.host = percent_decoded(support::take_until(text, ":"));
  }

  const bool is_port = absl::SimpleAtoi(std::string(text), &server.port) && server.port <= 65535;
  if (!text.empty() && !is_port) {
    refuse_address("has no valid port");
  }
}

Duration lease_of(const std::string& text) {
  constexpr int max_seconds = 86'400;

  int seconds = 0;
  if (!absl::SimpleAtoi(text, &seconds) || seconds < 1 || seconds > max_seconds) {
    refuse_address(fmt::format("needs a `lease` of 1 to {} seconds", max_seconds));
  }
  return std::chrono::seconds(seconds);
}

void read_parameter(std::string_view text, Server& server) {
  const std::map<std::string_view, std::string*> paths{{"password-file", &server.password_file},
                                                       {"socket", &server.socket},
                                                       {"ssl-ca", &server.ssl_ca},
                                                       {"ssl-cert", &server.ssl_cert},
                                                       {"ssl-key", &server.ssl_key}};
  const std::string_view name = support::take_until(text, "=");

  if (name == "password") {
    refuse_password();
  } else if (name == "lease") {
    server.lease = lease_of(std::string(text));
  } else if (const auto path = paths.find(name); path != paths.end()) {
    *path->second = percent_decoded(text);
  } else {
    refuse_address(
        "has a parameter other than lease, password-file, socket, ssl-ca, ssl-cert and ssl-key");
  }
}

Server read_server(std::string_view text) {
  // A password may hold any of the characters that divide an address.
  if (const std::size_t sign = text.rfind('@');
      sign != std::string_view::npos && text.find(':') < std::min(sign, text.find('@'))) {
    refuse_password();
  }

  Server server;
  std::string_view path = support::take_until(text, "?");
  std::string_view host = support::take_until(path, "/");

  if (const std::size_t sign = host.rfind('@'); sign != std::string_view::npos) {
    if (host.find(':') < sign) {
      refuse_password();
    }
    server.user = percent_decoded(host.substr(0, sign));
    host.remove_prefix(sign + 1);
  }

  read_host(host, server);
  server.database = percent_decoded(path);
  if (server.database.empty()) {
    refuse_address("names no database");
  }

  while (!text.empty()) {
    read_parameter(support::take_until(text, "&"), server);
  }

  if (const char* password = std::getenv(password_variable)) {
    server.password = password;
    ::unsetenv(password_variable);
  }
  return server;
}

}  // namespace

std::string Server::name() const {
  const bool is_ipv6 = host.find(':') != std::string::npos;
  return fmt::format("mysql://{}{}{}/{}", user.empty() ? "" : user + "@",
                     is_ipv6 ? "[" + host + "]" : host, port == 0 ? "" : fmt::format(":{}", port),
                     database);
}

Address parse_address(std::string_view text) {
  for (const std::string_view scheme : {"mysql://", "mariadb://"}) {
    if (text.starts_with(scheme)) {
      Server server = read_server(text.substr(scheme.size()));
      server.text = text;
      return {.server = std::move(server)};
    }
  }

  if (text.empty() || text.find("://") != std::string_view::npos) {
    refuse_address("is neither a path nor a mysql:// address");
  }
  return {.file = text};
}

std::string store_option(const Address& address) {
  const std::string text = address.server ? address.server->text : address.file.string();
  return text == Address().file ? "" : " --store " + support::shell_word(text);
}

bool exists(const Address& address) {
  std::error_code shown_by_opening;
  return address.server || std::filesystem::exists(address.file, shown_by_opening) ||
         shown_by_opening;
}

std::unique_ptr<Store> open(const Address& address, Purpose purpose) {
  return address.server ? open_mysql(*address.server, purpose)
                        : open_sqlite(address.file, purpose, address.is_shared);
}

std::filesystem::path files_of(const Address& address) {
  if (!address.files.empty()) {
    return std::filesystem::absolute(address.files).lexically_normal();
  }
  if (!address.server) {
    return SqliteFiles(address.file).folder;
  }

  // Logs are named by row numbers, which two stores may share.
  const Server& server = *address.server;
  std::string name = fmt::format("{}-{}{}.files", server.database, server.host,
                                 server.port == 0 ? "" : fmt::format("-{}", server.port));
  std::ranges::replace(name, '/', '_');
  return std::filesystem::absolute(".pwc") / name;
}

}  // namespace pwc::store
