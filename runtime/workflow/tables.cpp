#include "runtime/workflow/tables.h"

#include <stdexcept>

#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include "runtime/process/helper.h"

namespace pwc::workflow {
namespace {

[[noreturn]] void refuse_table_uri() {
  throw std::invalid_argument("it does not plainly name a table or a partition");
}

std::string partition_clause(const std::string& keys) {
  std::vector<std::string> pairs = absl::StrSplit(keys, ';', absl::SkipEmpty());

  for (std::string& pair : pairs) {
    const std::size_t mark = pair.find('=');
    if (mark == std::string::npos) {
      refuse_table_uri();
    }
    pair = fmt::format("`{}`='{}'", pair.substr(0, mark), pair.substr(mark + 1));
  }
  return "PARTITION (" + absl::StrJoin(pairs, ", ") + ")";
}

}  // namespace

std::vector<std::string> drop_call(const plan::Plan& plan, const std::string& uri) {
  const std::vector<std::string> parts = absl::StrSplit(uri, '/');
  const auto is_named = [&](std::size_t index) { return !parts[index].empty(); };

  // `TABLE/${partition}` with an empty variable must not drop the table.
  if (parts.size() < 5 || parts.size() > 6 || !is_named(2) || !is_named(3) || !is_named(4) ||
      parts.back().empty() || uri.find_first_of("'`\\") != std::string::npos ||
      (parts[3] + parts[4]).find(';') != std::string::npos) {
    refuse_table_uri();
  }

  const std::string statement =
      parts.size() == 5
          ? fmt::format("DROP TABLE IF EXISTS `{}`", parts[4])
          : fmt::format("ALTER TABLE `{}` DROP IF EXISTS {}", parts[4], partition_clause(parts[5]));

  const std::string metastores = "thrift://" + absl::StrReplaceAll(parts[2], {{",", ",thrift://"}});

  std::vector<std::string> words = process::program_words(plan, "hcat");
  words.insert(words.end(), {"-Dhive.metastore.uris=" + metastores, "-e",
                             fmt::format("USE `{}`; {}", parts[3], statement)});
  return words;
}

}  // namespace pwc::workflow
