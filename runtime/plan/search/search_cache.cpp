#include "runtime/plan/search/search_cache.h"

#include <algorithm>
#include <functional>

#include "runtime/plan/evaluate.h"
#include "runtime/plan/shape.h"

namespace pwc::plan {
namespace {

// A worker that runs for months asks about ever new dates.
constexpr std::size_t max_answers = 20'000;

// By then the searches have cost as much as spelling out a century.
constexpr std::size_t searches_before_spelling = 200;

std::vector<std::pair<std::size_t, time::Day>> spell_days(const Plan& plan,
                                                          const SearchCache::Question& question) {
  std::vector<std::pair<std::size_t, time::Day>> days;
  std::string name;

  for (const Moment& run : runs_on(plan.schedules[question.schedule], all_dates, plan.zone)) {
    name.clear();
    for (const Piece& piece : question.pieces) {
      append_piece(name, plan.expressions, piece, run);
    }
    days.emplace_back(std::hash<std::string_view>{}(name), run.day);
  }

  std::ranges::sort(days);
  return days;
}

}  // namespace

const std::vector<Moment>& SearchCache::find(const Question& question) {
  if (answers_.size() >= max_answers) {
    answers_.clear();
  }

  const std::string shape = key_of(question.pieces, question.span);
  const auto [answer, is_new] =
      answers_.try_emplace({shape, std::string(question.name), question.schedule,
                            question.dates.first, question.dates.last, question.wanted});
  if (is_new) {
    answer->second = search(question, shape);
  }
  return answer->second;
}

std::vector<Moment> SearchCache::search(const Question& question, const std::string& shape) {
  const Schedule& schedule = plan_.schedules[question.schedule];

  if (std::holds_alternative<Daily>(schedule) && !question.span) {
    Spelt& spelt = spelt_[{shape, question.schedule}];
    if (++spelt.searches == searches_before_spelling) {
      spelt.days = spell_days(plan_, question);
    }
    if (!spelt.days.empty()) {
      return look_up(question, spelt);
    }
  }

  const NameSearch name_search(plan_, question.pieces, question.span, question.name);
  return name_search.find(schedule, question.dates, question.wanted);
}

std::vector<Moment> SearchCache::look_up(const Question& question, const Spelt& spelt) const {
  const std::size_t hash = std::hash<std::string_view>{}(question.name);
  auto first = std::ranges::lower_bound(spelt.days, std::pair(hash, question.dates.first));
  auto end = std::ranges::upper_bound(spelt.days, std::pair(hash, question.dates.last));

  if (first < end && question.wanted == NameSearch::Wanted::FirstDay) {
    end = first + 1;
  } else if (first < end && question.wanted == NameSearch::Wanted::LastDay) {
    first = end - 1;
  }

  std::vector<Moment> runs;
  for (; first < end; ++first) {
    const time::Day day = first->second;
    runs.push_back(runs_on(plan_.schedules[question.schedule], {day, day}, plan_.zone).front());
  }
  return runs;
}

}  // namespace pwc::plan
