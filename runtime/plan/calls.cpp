#include "runtime/plan/calls.h"

#include <algorithm>
#include <utility>

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

namespace pwc::plan {
namespace {

// Keys and their values, in the URI's order.
using Partition = std::vector<std::pair<std::string, std::string>>;

// The partitions of `hcat://server/database/table/key=value;key=value,hcat://...`. A URI may start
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

// How a language writes the partitions.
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

// As Java's URLEncoder.
std::string url_encode(const std::string& text) {
  std::string out;
  for (const char byte : text) {
    if (absl::ascii_isalnum(byte) || absl::StrContains(".-*_", byte)) {
      out += byte;
    } else if (byte == ' ') {
      out += '+';
    } else {
      out += '%' + absl::AsciiStrToUpper(absl::BytesToHexString(absl::string_view(&byte, 1)));
    }
  }
  return out;
}

bool is_unresolved(const std::string& text) {
  return text.starts_with("${") && text.ends_with(")}");
}

// `${name('a', 'b')}`. An argument that is itself unresolved stands as a call.
std::string unresolved(const char* name, const std::vector<std::string>& arguments) {
  const auto write = [](std::string* out, const std::string& argument) {
    *out +=
        is_unresolved(argument) ? argument.substr(2, argument.size() - 3) : "'" + argument + "'";
  };
  return absl::StrCat("${", name, "(", absl::StrJoin(arguments, ", ", write), ")}");
}

const char* oozie_name(Function function) {
  switch (function) {
    case Function::FoundUris:
      return "coord:dataIn";
    case Function::LastErrorNode:
      return "wf:lastErrorNode";
    case Function::ErrorCode:
      return "wf:errorCode";
    case Function::ErrorMessage:
      return "wf:errorMessage";
    case Function::PartitionFilter:
      return "coord:dataInPartitionFilter";
    case Function::PartitionMinimum:
      return "coord:dataInPartitionMin";
    case Function::PartitionMaximum:
      return "coord:dataInPartitionMax";
    case Function::PartitionList:
      return "coord:dataOutPartitions";
    case Function::PartitionExport:
      return "coord:dataInPartitions";
    case Function::UrlEncode:
      break;
  }
  return "urlEncode";
}

std::string look_up_fact(Function function, const std::string& name, const RunFacts& facts) {
  if (function == Function::LastErrorNode) {
    return facts.last_error_node;
  }
  if (function == Function::FoundUris) {
    const auto found = facts.found_uris.find(name);
    return found == facts.found_uris.end() ? "" : absl::StrJoin(found->second, ",");
  }

  const auto failure = facts.failures.find(name);
  if (failure == facts.failures.end()) {
    return "";
  }
  return function == Function::ErrorCode ? failure->second.code : failure->second.message;
}

}  // namespace

std::string call(Function function, std::vector<std::string> arguments, const RunFacts* facts) {
  const bool reads_facts = function <= Function::ErrorMessage;
  if (facts == nullptr && (reads_facts || std::ranges::any_of(arguments, is_unresolved))) {
    return unresolved(oozie_name(function), arguments);
  }

  arguments.resize(2);
  if (reads_facts) {
    return look_up_fact(function, arguments[0], *facts);
  }

  switch (function) {
    case Function::PartitionFilter: {
      const char* equals = absl::EqualsIgnoreCase(arguments[1], "pig") ? "==" : "=";
      return write_partitions(arguments[0], {"(", equals, "'", " AND ", ")"});
    }
    case Function::PartitionMinimum:
    case Function::PartitionMaximum:
      return extreme_value(arguments[0], arguments[1], function);
    case Function::PartitionList:
      return write_partitions(arguments[0], {"'", "=", "", ",", "'"});
    case Function::PartitionExport:
      return write_partitions(arguments[0], {"", "=", "'", ",", ""});
    default:
      return url_encode(arguments[0]);
  }
}

}  // namespace pwc::plan
