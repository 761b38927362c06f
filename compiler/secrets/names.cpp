#include "compiler/secrets/names.h"

#include <algorithm>
#include <array>
#include <span>

#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>
#include <fnmatch.h>

#include "compiler/secrets/found.h"

namespace pwc::secrets {
namespace {

// Every name that can be a secret's has one of these in it, and most names have none.
constexpr auto stems = std::to_array<std::string_view>(
    {"pass", "pw", "secret", "token", "key", "credential", "sas", "signature", "authorization"});

// These count however the name divides its words, as in `PGPASSWORD`.
constexpr auto sure_endings = std::to_array<std::string_view>(
    {"password", "passwd", "passphrase", "secretkey", "accesskey", "accountkey", "apikey",
     "accesstoken", "apitoken", "authtoken", "bearertoken", "refreshtoken", "sastoken",
     "securitytoken", "sessiontoken", "sharedaccesssignature"});

constexpr auto likely_endings =
    std::to_array<std::string_view>({"pwd", "dbpass", "keypass", "sshpass", "storepass", "userpass",
                                     "encryptionkey", "licensekey", "privatekey", "signingkey"});

// These are Hadoop's `hadoop.security.sensitive-config-keys`, as far as the endings do not cover
// them. Hadoop also hides user names, algorithms and end points, which are no secrets. Spark puts a
// prefix on each.
constexpr auto hadoop_keys = std::to_array<const char*>(
    {"*fs.s3a.*session.key", "*fs.azure.account.key.*", "*fs.azure.sas.*.*.*.*.*",
     "*fs.azure.sas.fixed.token*", "*fs.gs.encryption.key.hash", "*oauth*.secret.*.*",
     "*oauth*.password.*.*", "*oauth*.refresh.token.*.*", "*oauth*token", "*fs.*.credential"});

// `password_prod` is as much a password as `prod_password`.
constexpr auto variant_words = std::to_array<std::string_view>(
    {"dev", "test", "qa", "uat", "stage", "staging", "prod", "production", "old", "new", "ro", "rw",
     "value", "plain", "base"});

// These words may follow `password` in the name of one: `password_mysql`.
constexpr auto system_words = std::to_array<std::string_view>(
    {"db",       "database",  "jdbc",       "mysql", "mariadb",   "oracle",
     "pg",       "postgres",  "postgresql", "mssql", "sqlserver", "teradata",
     "redshift", "snowflake", "mongo",      "redis", "hive",      "kafka",
     "ftp",      "sftp",      "ssh",        "smtp",  "ldap",      "src",
     "dst",      "dest",      "target",     "admin", "root"});

// After `password`, these words name something else, whose value may look like a password.
constexpr auto aspect_words = std::to_array<std::string_view>(
    {"file",   "path",     "dir",      "alias",      "name",      "id",    "key",    "ref",
     "env",    "var",      "property", "column",     "col",       "field", "table",  "type",
     "format", "encoding", "encoder",  "encryption", "algorithm", "hash",  "policy", "pattern",
     "regex",  "provider", "version",  "expiry",     "timeout",   "ttl",   "url",    "uri"});

constexpr auto location_starts = std::to_array<std::string_view>(
    {"hdfs:/", "file:/", "viewfs:/", "webhdfs://", "maprfs:/", "jceks://", "localjceks://", "s3://",
     "s3a://", "s3n://", "gs://", "wasb://", "wasbs://", "abfs://", "abfss://", "arn:aws:"});

// These words make a `pass` a round of work, and a `token` a piece of text.
constexpr auto counting_words = std::to_array<std::string_view>(
    {"first", "second", "third", "last",  "final", "next", "previous", "current", "single",
     "multi", "one",    "two",   "by",    "low",   "high", "min",      "max",     "num",
     "start", "end",    "stop",  "split", "pad",   "page", "date",     "per",     "continuation"});

constexpr auto switch_values = std::to_array<std::string_view>(
    {"true", "false", "yes", "no", "on", "off", "0", "1", "none", "null"});

bool matches_any(const std::vector<std::string>& patterns, std::string_view name) {
  return std::ranges::any_of(patterns, [&](const std::string& pattern) {
    return ::fnmatch(pattern.c_str(), std::string(name).c_str(), FNM_CASEFOLD) == 0;
  });
}

bool ends_with_any(std::string_view text, std::span<const std::string_view> endings) {
  return std::ranges::any_of(endings, [&](std::string_view end) { return text.ends_with(end); });
}

bool is_number(std::string_view text) {
  return std::ranges::all_of(text, absl::ascii_isdigit);
}

bool is_count(std::string_view value) {
  return value.size() <= 3 && is_number(value);
}

bool is_path(std::string_view value) {
  return value.starts_with('/') || value.starts_with("./") || value.starts_with("../") ||
         value.starts_with("~/") || value.find("://") != std::string_view::npos;
}

// Such a value is surely a place, even under a password's name. A key in Base64 may start with a
// slash too.
bool is_location(std::string_view value) {
  const auto starts_it = [&](std::string_view start) { return value.starts_with(start); };
  const auto is_of_path = [](char byte) {
    return absl::ascii_isalnum(byte) || byte == '/' || byte == '.' || byte == '_' || byte == '-';
  };

  return std::ranges::any_of(location_starts, starts_it) ||
         (is_path(value) && std::ranges::count(value, '/') > 1 &&
          std::ranges::all_of(value.substr(1), is_of_path) &&
          (value.find('.') != value.npos || std::ranges::none_of(value, absl::ascii_isupper)));
}

// In `boarding_pass=flights.boarding`, the value is a table that is named for the same thing.
bool is_table_of(const std::vector<std::string>& words, std::string_view value) {
  const auto is_of_table = [](char byte) {
    return absl::ascii_islower(byte) || byte == '_' || byte == '.';
  };
  return words.size() > 1 && std::ranges::count(value, '.') == 1 &&
         std::ranges::all_of(value, is_of_table) &&
         value.substr(value.find('.') + 1).starts_with(words[words.size() - 2]);
}

// A value that is made up looks unlike a word, a number or a sentence.
bool looks_made_up(std::string_view value) {
  return value.size() >= 6 && value.find(' ') == std::string_view::npos &&
         std::ranges::any_of(value, absl::ascii_isalpha) &&
         (value.size() >= 20 || !std::ranges::all_of(value, absl::ascii_isalpha));
}

// The last word of a name may say what the password is for.
bool is_password_for(const std::vector<std::string>& words, std::string_view value) {
  constexpr auto password_words = std::to_array<std::string_view>({"password", "passwd", "pwd"});
  if (words.size() < 2 || !is_among(words[words.size() - 2], password_words)) {
    return false;
  }

  return is_among(words.back(), system_words) ||
         (!is_among(words.back(), aspect_words) && looks_made_up(value) && !is_path(value) &&
          std::ranges::any_of(value, absl::ascii_isdigit));
}

// Some words have other meanings too, so the value has to decide.
bool is_likely_secret(const std::vector<std::string>& words, std::string_view value) {
  const std::string& last = words.back();
  const bool is_alone = words.size() == 1;

  // A password may start with a slash, and `/Maple42` is hardly a folder.
  const bool is_place =
      is_path(value) && !(value.rfind('/') == 0 && std::ranges::any_of(value, absl::ascii_isupper));

  if (is_count(value) || is_place || is_table_of(words, value) ||
      (!is_alone && is_among(words[words.size() - 2], counting_words))) {
    return false;
  }
  if (last == "token" || last == "authorization" || (last == "pass" && is_alone)) {
    return looks_made_up(value) || value.starts_with("Bearer ") || value.starts_with("Basic ");
  }
  return last == "pass" || last == "pw" || ends_with_any(absl::StrJoin(words, ""), likely_endings);
}

}  // namespace

bool Names::is_secret(std::string_view name, std::string_view value) const {
  if (!is_spelt_out(value) || is_excluded(name)) {
    return false;
  }
  if (matches_any(settings_.include, name)) {
    return true;
  }

  const std::string lower = absl::AsciiStrToLower(std::string(name));
  const auto is_in_name = [&](std::string_view stem) { return lower.find(stem) != lower.npos; };
  if (std::ranges::none_of(stems, is_in_name) || name == "PWD" || name == "OLDPWD" ||
      is_among(absl::AsciiStrToLower(std::string(value)), switch_values)) {
    return false;
  }

  const auto is_name = [&](const char* key) { return ::fnmatch(key, lower.c_str(), 0) == 0; };
  if (std::ranges::any_of(hadoop_keys, is_name) && !is_in_name(".provider.") &&
      !is_in_name(".endpoint")) {
    return true;
  }

  std::vector<std::string> words = words_of(name);
  while (words.size() > 1 && (is_number(words.back()) || is_among(words.back(), variant_words))) {
    words.pop_back();
  }
  if (words.front() == "is" || words.front() == "has" || is_location(value)) {
    return false;
  }

  const std::string letters = absl::StrJoin(words, "");
  return ends_with_any(letters, sure_endings) ||
         (letters.ends_with("secret") && !is_count(value)) || is_likely_secret(words, value) ||
         is_password_for(words, value);
}

bool Names::is_secret_parameter(std::string_view name, std::string_view value) const {
  constexpr auto short_names = std::to_array<std::string_view>(
      {"pwd", "pass", "token", "sig", "signature", "x-amz-signature", "x-goog-signature"});

  if (is_among(absl::AsciiStrToLower(std::string(name)), short_names)) {
    return is_spelt_out(value) && !is_count(value) && !is_excluded(name);
  }
  return is_secret(name, value);
}

bool Names::is_excluded(std::string_view name) const {
  return matches_any(settings_.exclude, name);
}

bool Names::is_shared(std::string_view name) const {
  return matches_any(settings_.shared, name);
}

std::vector<std::string> words_of(std::string_view name) {
  std::vector<std::string> words;
  char before = ' ';

  for (const char byte : name) {
    if (absl::ascii_isalnum(byte)) {
      const bool starts_word = !absl::ascii_isalnum(before) ||
                               absl::ascii_isdigit(byte) != absl::ascii_isdigit(before) ||
                               (absl::ascii_isupper(byte) && absl::ascii_islower(before));
      (starts_word ? words.emplace_back() : words.back()) += absl::ascii_tolower(byte);
    }
    before = byte;
  }
  return words;
}

bool is_type_name(std::string_view value) {
  constexpr auto types = std::to_array<std::string_view>(
      {"string", "str", "text", "varchar", "varchar2", "nvarchar", "char", "binary", "bytes", "int",
       "integer", "long", "bigint", "number", "boolean"});
  return is_among(absl::AsciiStrToLower(std::string(value.substr(0, value.find('(')))), types);
}

bool is_spelt_out(std::string_view value) {
  constexpr auto references =
      std::to_array<std::string_view>({"${", "$(", "%{", "{{", "$PWC_SECRET_"});
  const auto is_in_value = [&](std::string_view mark) { return value.find(mark) != value.npos; };

  return !value.empty() && value.find(unknown_byte) == value.npos &&
         std::ranges::none_of(references, is_in_value);
}

}  // namespace pwc::secrets
