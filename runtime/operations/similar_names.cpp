#include "runtime/operations/similar_names.h"

#include <algorithm>

#include "runtime/support/near_match.h"

namespace pwc::operations {
namespace {

constexpr std::size_t date_size = std::string_view("2027-01-05").size();

std::size_t find_date(std::string_view text) {
  for (std::size_t start = 0; start + date_size <= text.size(); ++start) {
    if (text[start + 4] == '-' && time::parse_date(text.substr(start, date_size))) {
      return start;
    }
  }
  return std::string_view::npos;
}

// The stem of `sh_sum_2027-01-05`, `sh_sum_{date}` and `sh_sum@5` is `sh_sum`.
std::string stem_of(const std::string& name) {
  const std::string stem = name.substr(0, std::min(find_date(name), name.find_first_of("{@")));
  return stem.substr(0, stem.find_last_not_of('_') + 1);
}

std::vector<std::string> last_few_with(const std::string& text,
                                       const std::vector<std::string>& names) {
  constexpr std::size_t max_names = 3;

  std::vector<std::string> found;
  for (auto name = names.rbegin(); name != names.rend() && found.size() < max_names; ++name) {
    if (*name != text && name->find(text) != std::string::npos &&
        std::ranges::count(found, *name) == 0) {
      found.insert(found.begin(), *name);
    }
  }
  return found;
}

// The ids come by date. A large store is read for fewer dates.
std::vector<std::string> ids_up_to(store::Store& store, time::Day last) {
  constexpr time::Day max_days = 8;
  constexpr std::size_t enough = 10'000;

  std::vector<std::string> ids;
  for (time::Day date = last; date > last - max_days && ids.size() < enough; --date) {
    std::vector<std::string> of_date;
    store.for_each({date, date}, [&](const store::Record& run) { of_date.push_back(run.id); });
    ids.insert(ids.begin(), of_date.begin(), of_date.end());
  }
  return ids;
}

}  // namespace

std::optional<time::Day> date_in(const std::string& text) {
  const std::size_t start = find_date(text);
  return start == std::string::npos ? std::nullopt
                                    : time::parse_date(text.substr(start, date_size));
}

std::vector<std::string> similar_names(const std::string& text,
                                       const std::vector<std::string>& names) {
  if (std::vector<std::string> found = last_few_with(text, names); !found.empty()) {
    return found;
  }

  // Of names that are as near, the latest is taken.
  if (const auto match = support::near_match(text, {names.rbegin(), names.rend()})) {
    return {*match};
  }

  std::vector<std::string> stems;
  stems.reserve(names.size());
  for (const std::string& name : names) {
    stems.push_back(stem_of(name));
  }

  const std::string own = stem_of(text);
  const std::optional<std::string> stem =
      std::ranges::count(stems, own) > 0 ? own : support::near_match(own, stems);
  return stem && !stem->empty() ? last_few_with(*stem, names) : std::vector<std::string>();
}

std::vector<std::string> similar_ids(store::Store& store, const std::string& text) {
  const std::optional<time::Day> named = date_in(text);
  const std::optional<time::Day> date = named ? store.next_date(*named) : std::nullopt;

  return similar_names(text, ids_up_to(store, date ? *date : store.last_date().value_or(0)));
}

}  // namespace pwc::operations
