#include "runtime/cli/changed_rows.h"

#include <algorithm>
#include <vector>

#include <fmt/core.h>
#include <unistd.h>

#include "runtime/cli/output.h"
#include "runtime/report/change_wording.h"

namespace pwc::run_cli {

void print_names(std::span<const std::string> names, const Options& options) {
  constexpr std::size_t max_on_terminal = 20;

  const bool is_brief = !options.is_dry_run && ::isatty(STDOUT_FILENO) != 0;
  const std::size_t shown = is_brief ? std::min(names.size(), max_on_terminal) : names.size();

  for (const std::string& name : names.first(shown)) {
    print_data(name + "\n");
  }
  if (shown < names.size()) {
    print_message(fmt::format("and {} more", names.size() - shown));
  }
}

void print_changed_runs(std::span<const store::Record> runs, std::optional<store::State> state,
                        const Options& options) {
  std::vector<std::string> ids;

  for (const store::Record& run : runs) {
    if (options.is_jsonl()) {
      print_row(report::changed_row(run, state));
    } else {
      ids.push_back(run.id);
    }
  }
  print_names(ids, options);
}

}  // namespace pwc::run_cli
