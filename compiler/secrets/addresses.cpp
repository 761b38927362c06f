#include "compiler/secrets/addresses.h"

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include <absl/strings/ascii.h>

namespace pwc::secrets {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

// The rest of these addresses is all that it takes to post to a channel.
constexpr auto webhooks = std::to_array<std::string_view>(
    {"://hooks.slack.com/services/", "://discord.com/api/webhooks/", ".webhook.office.com/"});

// A list that has none of these could as well be a condition of a query.
constexpr auto connection_keys = std::to_array<std::string_view>(
    {"user", "user id", "username", "uid", "host", "server", "data source", "dsn", "driver",
     "database", "dbname", "accountname", "endpoint", "blobendpoint", "client_id"});

std::string_view up_to(std::string_view text, std::string_view stops) {
  return text.substr(0, text.find_first_of(stops));
}

bool starts_with_port(std::string_view text) {
  const std::string_view port = up_to(text, "/;,?#:)");
  const std::string_view tail = up_to(text.substr(port.size()), "@");

  // No port is empty or has a fragment right after it, so `/x@host` and `12#x@host` are passwords.
  if ((port.empty() || tail.starts_with('#')) && tail.find_first_of("/=", 1) == nowhere) {
    return false;
  }

  const auto fits = [](char byte) { return absl::ascii_isdigit(byte) || byte == unknown_byte; };
  return port.starts_with("${") || std::ranges::all_of(port, fits);
}

// `rest` follows the `://`. People do not escape the `/` and `@` of a password.
void find_in_user_part(std::string_view rest, bool is_web, Finds& finds) {
  constexpr std::size_t shortest_token = 20;

  const std::string_view user = up_to(rest, ":/?#;,[(=");
  const std::string_view after = rest.substr(user.size());

  if (after.starts_with(':') && after.find('@') != nowhere && !starts_with_port(after.substr(1))) {
    const std::size_t host_end = after.find_first_of("/?;,", after.find('@'));
    finds.push_back({"password", after.substr(1, after.substr(0, host_end).rfind('@') - 1)});
  } else if (const std::size_t sign = user.find('@');
             is_web && sign != nowhere && sign >= shortest_token) {
    finds.push_back({"token", user.substr(0, sign)});
  }
}

// What ends a value depends on what began its parameter. Nothing does where none can begin.
std::string_view stops_after(char opener, std::string_view url, bool is_database) {
  if (opener == '?' || opener == '&') {
    return is_database ? "&" : "&#";
  }
  // HCatalog has the keys of a partition there.
  if (!is_database) {
    return opener == ';' && !url.starts_with("hcat:") ? ";" : "";
  }
  if (opener == ';' || opener == ':' || opener == '#') {
    return url.starts_with("jdbc:hive") ? ";?#" : ";";
  }
  return opener == ',' || opener == '(' || opener == '/' ? ",);" : "";
}

// SQL Server and ODBC put braces round a value that holds a `;`.
std::string_view parameter_value(std::string_view rest, std::string_view stops) {
  return rest.starts_with('{') && !rest.starts_with("{{") ? up_to(rest.substr(1), "}")
                                                          : without_quotes(up_to(rest, stops));
}

void find_in_parameters(const Names& names, std::string_view url, bool is_database, Finds& finds) {
  constexpr std::size_t longest_value = 8192;
  std::size_t start = 0;

  for (std::size_t at = 0; at < url.size(); ++at) {
    const char byte = url[at];
    if (absl::ascii_isalnum(byte) || byte == '.' || byte == '_' || byte == '-') {
      continue;
    }

    const std::string_view name = url.substr(start, at - start);
    const std::string_view stops = start == 0 ? "" : stops_after(url[start - 1], url, is_database);
    if (byte == '=' && !stops.empty()) {
      const std::string_view value = parameter_value(url.substr(at + 1, longest_value), stops);
      if (names.is_secret_parameter(name, value)) {
        finds.push_back({std::string(name), value});
        at += value.size();
      }
    }
    start = at + 1;
  }
}

// One URL may list several servers, each with a `://` of its own.
Finds find_in_url(const Names& names, std::string_view url) {
  Finds finds;
  const std::size_t database = std::min(url.find("jdbc:"), url.find("odbc:"));

  if (database == nowhere) {
    find_in_parameters(names, url, false, finds);
  } else {
    find_in_parameters(names, url.substr(database), true, finds);
  }

  for (const std::string_view prefix : {"jdbc:oracle:thin:", "jdbc:oracle:oci:"}) {
    if (const std::size_t at = url.find(prefix); at != nowhere) {
      append(finds, find_in_oracle_login(url.substr(at + prefix.size())));
    }
  }
  for (const std::string_view host : webhooks) {
    if (const std::size_t at = url.find(host); at != nowhere) {
      finds.push_back({"webhook", url.substr(at + host.size())});
    }
  }

  for (std::size_t at = url.find("://"); at != nowhere;) {
    const std::string_view scheme = url.substr(0, at);
    const std::size_t start = at + 3;

    at = url.find("://", start);
    find_in_user_part(url.substr(start, at - start),
                      scheme.ends_with("http") || scheme.ends_with("https"), finds);
  }
  return finds;
}

// A quote ends a URL only if one came before it, since a password may hold one.
std::string_view take_url(std::string_view& text) {
  const std::size_t mark = std::min(text.find(':'), text.size());
  const std::size_t start = text.substr(0, mark).find_last_of(" \t\r\n\"'") + 1;
  const char quote = start == 0 ? ' ' : text[start - 1];

  const std::string_view url = up_to(text.substr(start), std::string(blank_bytes) + quote);
  text.remove_prefix(start + url.size());
  return url;
}

Finds find_in_list(const Names& names, std::string_view text, char separator) {
  Finds finds;
  bool has_connection_key = false;

  while (!(text = without_blanks(text)).empty()) {
    const std::size_t sign = text.find('=');
    const std::string_view key = without_blanks(text.substr(0, sign));
    if (sign == nowhere || key.find(separator) != nowhere) {
      return {};
    }

    text.remove_prefix(sign + 1);
    const std::string_view value = parameter_value(text, {&separator, 1});
    if (names.is_secret_parameter(key, value)) {
      finds.push_back({std::string(key), value});
    }

    has_connection_key |= is_among(absl::AsciiStrToLower(std::string(key)), connection_keys);
    text.remove_prefix(std::min(text.find(separator, value.size()), text.size()));
    text.remove_prefix(text.empty() ? 0 : 1);
  }
  return has_connection_key ? finds : Finds();
}

// Names seldom have a digit beside a letter, or two capitals in a row.
std::size_t count_odd_pairs(std::string_view part) {
  std::size_t count = 0;

  for (std::size_t at = 1; at < part.size(); ++at) {
    const char last = part[at - 1];
    const char byte = part[at];
    const bool has_digit = absl::ascii_isdigit(last) != absl::ascii_isdigit(byte);
    const bool has_capital = absl::ascii_isupper(last) && absl::ascii_isupper(byte);

    count += absl::ascii_isalnum(last) && absl::ascii_isalnum(byte) && (has_digit || has_capital)
                 ? 1
                 : 0;
  }
  return count;
}

bool looks_random(std::string_view part) {
  constexpr std::size_t shortest = 16;
  constexpr std::size_t bytes_per_pair = 6;

  const auto has = [&](auto is_kind) { return std::ranges::any_of(part, is_kind); };
  if (part.size() < shortest || !has(absl::ascii_isalpha)) {
    return false;
  }

  const bool is_hexadecimal = part.find_first_not_of("0123456789abcdefABCDEF-") == nowhere;
  if (has(absl::ascii_isdigit) &&
      (is_hexadecimal || std::ranges::all_of(part, absl::ascii_isalnum))) {
    return true;
  }
  return has(absl::ascii_islower) && has(absl::ascii_isupper) &&
         count_odd_pairs(part) * bytes_per_pair >= part.size();
}

}  // namespace

Finds find_in_urls(const Names& names, std::string_view text) {
  Finds finds;

  while (text.find(':') != nowhere) {
    const std::string_view url = take_url(text);
    const bool can_hold_one = url.find_first_of("@=") != nowhere || url.find("hook") != nowhere;
    if (!can_hold_one || (url.find("://") == nowhere && url.find("dbc:") == nowhere)) {
      continue;
    }

    Finds own = find_in_url(names, url);
    std::erase_if(own, [&](const Found& found) {
      return !is_spelt_out(found.value) || names.is_excluded(found.name);
    });
    append(finds, in_order(std::move(own)));
  }
  return finds;
}

Finds find_in_webhook(const Names& names, std::string_view url) {
  const std::string name = "webhook";
  Finds finds = find_in_urls(names, url);

  for (std::size_t at = url.find_first_of("/?", url.find("://") + 3); at < url.size();) {
    const std::string_view part = up_to(url.substr(at + 1), "/?&=#");
    if (looks_random(part) && is_spelt_out(part) && !names.is_excluded(name)) {
      finds.push_back({name, part});
    }
    at += part.size() + 1;
  }
  return in_order(std::move(finds));
}

Finds find_in_address(const Names& names, std::string_view word) {
  Finds finds = find_in_urls(names, word);
  if (finds.empty()) {
    find_in_parameters(names, word, false, finds);
  }

  // Go's driver for MySQL has no scheme: `etl:x@tcp(db:3306)/sales`.
  if (finds.empty() && word.find("@tcp(") != nowhere && !names.is_excluded("password")) {
    find_in_user_part(word, false, finds);
    std::erase_if(finds, [](const Found& found) { return !is_spelt_out(found.value); });
  }
  return finds;
}

Finds find_in_connection_string(const Names& names, std::string_view text) {
  for (const char separator : {';', '&', ' '}) {
    if (Finds finds = find_in_list(names, text, separator); !finds.empty()) {
      return finds;
    }
  }
  return {};
}

Finds find_in_oracle_login(std::string_view login) {
  const std::string_view user = up_to(login, "/@:");
  const std::string_view rest = login.substr(user.size());
  if (user.empty() || !rest.starts_with('/')) {
    return {};
  }

  const std::string_view password = without_quotes(rest.substr(1, rest.rfind('@') - 1));
  return is_spelt_out(password) ? Finds{{"password", password}} : Finds();
}

}  // namespace pwc::secrets
