#include "runtime/el/partitions.h"

#include <algorithm>
#include <utility>

#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

namespace pwc::el {
namespace {

// The keys and their values are in the URI's order.
using Partition = std::vector<std::pair<std::string, std::string>>;

// The text is like `hcat://server/database/table/key=value;key=value,hcat://...`. A URI may start
// with several servers, as in `hcat://one,hcat://two/database/table`.
std::vector<Partition> partitions_of(const std::string& uris) {
  std::vector<Partition> partitions;

  for (const absl::string_view uri : absl::StrSplit(uris, ",hcat:", absl::SkipEmpty())) {
    const std::vector<absl::string_view> parts = absl::StrSplit(uri, '/');
    if (parts.size() < 5) {
      continue;
    }

    const absl::string_view pairs = parts.size() > 5 ? parts[5] : "";
    Partition& partition = partitions.emplace_back();
    for (const absl::string_view pair : absl::StrSplit(pairs, ';', absl::SkipEmpty())) {
      partition.push_back(absl::StrSplit(pair, '='));
    }
  }
  return partitions;
}

// Each language writes the partitions in its own style.
struct PartitionStyle {
  const char* open;
  const char* equals;
  const char* quote;
  const char* separator;
  const char* close;
};

std::string write_partitions(const std::string& uris, const PartitionStyle& style) {
  const auto write_pair = [&](std::string* out, const Partition::value_type& pair) {
    absl::StrAppend(out, pair.first, style.equals, style.quote, pair.second, style.quote);
  };
  const auto write_partition = [&](std::string* out, const Partition& partition) {
    absl::StrAppend(out, style.open, absl::StrJoin(partition, style.separator, write_pair),
                    style.close);
  };
  return absl::StrJoin(partitions_of(uris), " OR ", write_partition);
}

// As Oozie does, this compares text and not numbers.
std::string extreme_value(const std::string& uris, const std::string& key, Function which) {
  std::vector<std::string> values;
  for (const Partition& partition : partitions_of(uris)) {
    const auto pair = std::ranges::find(partition, key, &Partition::value_type::first);
    if (pair != partition.end()) {
      values.push_back(pair->second);
    }
  }

  if (values.empty()) {
    return "";
  }
  return which == Function::PartitionMinimum ? std::ranges::min(values) : std::ranges::max(values);
}

}  // namespace

std::string call_on_partitions(Function function, const std::string& uris,
                               const std::string& detail) {
  switch (function) {
    case Function::PartitionFilter: {
      const char* equals = absl::EqualsIgnoreCase(detail, "pig") ? "==" : "=";
      return write_partitions(uris, {"(", equals, "'", " AND ", ")"});
    }
    case Function::PartitionList:
      return write_partitions(uris, {"'", "=", "", ",", "'"});
    case Function::PartitionExport:
      return write_partitions(uris, {"", "=", "'", ",", ""});
    default:
      return extreme_value(uris, detail, function);
  }
}

}  // namespace pwc::el
