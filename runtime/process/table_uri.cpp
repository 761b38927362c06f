#include "runtime/process/table_uri.h"

#include <algorithm>
#include <cstddef>
#include <vector>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include "runtime/support/escapes.h"
#include "runtime/support/uri.h"

namespace pwc::process {
namespace {

bool is_hive_name(const std::string& name) {
  const auto is_allowed = [](char byte) { return absl::ascii_isalnum(byte) || byte == '_'; };
  return !name.empty() && std::ranges::all_of(name, is_allowed);
}

}  // namespace

std::optional<PartitionSpec> parse_partition(const std::string& text, char separator) {
  PartitionSpec partition;

  for (const absl::string_view pair : absl::StrSplit(text, separator, absl::SkipEmpty())) {
    const std::vector<std::string> sides = absl::StrSplit(pair, '=');
    if (sides.size() != 2 || !is_hive_name(sides[0]) || sides[1].empty()) {
      return std::nullopt;
    }
    partition[absl::AsciiStrToLower(sides[0])] = support::percent_decoded(sides[1]);
  }
  return partition;
}

std::optional<TableUri> parse_table_uri(const std::string& text) {
  const support::Uri uri =
      support::split_uri(absl::StrReplaceAll(text, {{",hcat://", ","}, {",hcat:/", ","}}));
  const std::vector<std::string> parts = absl::StrSplit(uri.path, '/', absl::SkipEmpty());

  if (uri.server().empty() || parts.size() < 2 || parts.size() > 3 || !is_hive_name(parts[0]) ||
      !is_hive_name(parts[1])) {
    return std::nullopt;
  }

  const std::optional<PartitionSpec> partition =
      parse_partition(parts.size() == 3 ? parts[2] : "", ';');
  if (!partition) {
    return std::nullopt;
  }

  const std::string servers(uri.server());
  return TableUri{"thrift://" + absl::StrReplaceAll(servers, {{",", ",thrift://"}}),
                  absl::AsciiStrToLower(parts[0]), absl::AsciiStrToLower(parts[1]), *partition};
}

std::string hive_string(const std::string& value) {
  std::string literal = "'";
  for (const char byte : value) {
    const bool is_special = absl::ascii_iscntrl(byte) || absl::StrContains("'\\;$", byte);
    literal += is_special ? fmt::format("\\{:03o}", static_cast<int>(byte)) : std::string{byte};
  }
  return literal + "'";
}

std::string partition_clause(const PartitionSpec& partition) {
  const auto write_pair = [](std::string* out, const PartitionSpec::value_type& pair) {
    *out += fmt::format("`{}`={}", pair.first, hive_string(pair.second));
  };
  return "PARTITION (" + absl::StrJoin(partition, ", ", write_pair) + ")";
}

}  // namespace pwc::process
