#include "runtime/cli/subject.h"

#include <deque>

#include <absl/strings/str_join.h>
#include <fmt/core.h>

namespace pwc::run_cli {
namespace {

// The last few of the recent ids that hold the text.
std::deque<std::string> ids_like(store::Store& store, const std::string& text) {
  constexpr time::Day recent_days = 7;
  constexpr std::size_t max_ids = 3;
  const time::Day last = store.last_date().value_or(0);

  std::deque<std::string> ids;
  store.for_each({last - recent_days, last}, [&](const store::Record& record) {
    if (record.id.find(text) != std::string::npos) {
      ids.push_back(record.id);
    }
    if (ids.size() > max_ids) {
      ids.pop_front();
    }
  });
  return ids;
}

}  // namespace

std::unique_ptr<store::Store> open_existing_store(const Options& options, store::Purpose purpose) {
  if (!store::exists(options.store)) {
    throw Failure(fmt::format(
        "there is no job store at {}\nhelp: `pwc-run run` makes one, and --store names another",
        options.store.file.string()));
  }
  return store::open(options.store, options.is_dry_run ? store::Purpose::Read : purpose);
}

store::Record find_subject(store::Store& store, const Options& options) {
  if (auto record = store.find(options.job, options.dates.value_or(store::all_dates))) {
    return *record;
  }

  const std::deque<std::string> ids = ids_like(store, options.job);
  throw Failure(fmt::format(
      "the store has no run `{}`: its date was never run, or no job has that id\nhelp: {}",
      options.job,
      ids.empty() ? "`pwc-run status DATE` lists the ids" : "it has " + absl::StrJoin(ids, ", ")));
}

}  // namespace pwc::run_cli
