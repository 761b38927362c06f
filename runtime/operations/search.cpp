#include "runtime/operations/search.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>

#include "runtime/operations/lookup.h"
#include "runtime/operations/similar_names.h"

namespace pwc::operations {
namespace {

class SearchWords {
 public:
  explicit SearchWords(const std::string& text)
      : words_(absl::StrSplit(absl::AsciiStrToLower(text), ' ', absl::SkipEmpty())) {}

  bool are_in(const std::string& name) const {
    const std::string lower = absl::AsciiStrToLower(name);
    return std::ranges::all_of(
        words_, [&](const std::string& word) { return lower.find(word) != std::string::npos; });
  }

 private:
  std::set<std::string> words_;
};

// Only the values with the lowest ranks are kept, one for each rank.
template <class Rank, class Value>
class BestFew {
 public:
  explicit BestFew(std::size_t limit) : limit_(limit) {}

  void offer(const Rank& rank, const Value& value) {
    if (best_.size() < limit_ || rank < best_.rbegin()->first) {
      best_.emplace(rank, value);
    }
    if (best_.size() > limit_) {
      best_.erase(std::prev(best_.end()));
    }
  }

  std::vector<Value> values() const {
    std::vector<Value> values;
    for (const auto& entry : best_) {
      values.push_back(entry.second);
    }
    return values;
  }

 private:
  std::size_t limit_;
  std::map<Rank, Value> best_;
};

// The shorter a name is, the more of it has been typed.
std::vector<store::JobRecord> best_jobs(store::Store& store, const SearchWords& words,
                                        std::size_t limit) {
  BestFew<std::tuple<bool, std::size_t, std::string>, store::JobRecord> best(limit);

  for (const store::JobRecord& job : store.jobs()) {
    if (words.are_in(job.name)) {
      best.offer({job.has_left(), job.name.size(), job.name}, job);
    }
  }
  return best.values();
}

// The run with just that id comes first, then failures, then the latest.
std::vector<store::Record> best_runs(store::Store& store, const std::string& text,
                                     const SearchWords& words, std::size_t limit) {
  BestFew<std::tuple<bool, bool, time::Day, std::size_t, store::RowId>, store::Record> best(limit);
  const auto offer = [&](const store::Record& run) {
    if (words.are_in(run.id)) {
      best.offer({run.id != text, !store::is_failure(run.progress.state), -run.date, run.id.size(),
                  run.row},
                 run);
    }
  };

  const std::optional<time::Day> named = date_in(text);
  const time::Day date = named.value_or(store.last_date().value_or(0));
  store.for_each({date, date}, offer);

  // A backfill may have a million runs waiting.
  constexpr std::int64_t max_unfinished = 40'000;
  if (!named) {
    std::ranges::for_each(store.lately_unfinished(date, store::Time(), max_unfinished), offer);
  }

  // An action's id does not say its date, and no index has it.
  constexpr time::Day days_of_actions = 31;
  if (text.find('@') != std::string::npos) {
    if (const auto action = store.find(text, {date - days_of_actions, date})) {
      offer(*action);
    }
  }
  return best.values();
}

}  // namespace

SearchResult search(const Context& context, const std::string& text, std::size_t limit) {
  const auto store = open_existing_store(context, store::Purpose::Read);
  const store::Transaction reading(*store, store::Store::Access::Read);

  const SearchWords words(text);
  return {best_jobs(*store, words, limit), best_runs(*store, text, words, limit)};
}

}  // namespace pwc::operations
