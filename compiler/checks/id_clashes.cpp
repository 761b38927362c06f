#include "compiler/checks/id_clashes.h"

#include <string>
#include <utility>

#include <absl/container/flat_hash_map.h>

#include "compiler/dependencies/matcher.h"
#include "compiler/dependencies/shifted_dates.h"
#include "runtime/plan/search/skeleton_index.h"
#include "runtime/plan/shape.h"

namespace pwc::checks {
namespace {

using dependencies::Series;
using TwoDays = std::pair<time::Day, time::Day>;

struct IdSeries {
  IdHolder holder;
  Series series;
};

std::vector<IdSeries> all_ids(const plan::Plan& plan) {
  std::vector<IdSeries> ids;
  ids.reserve(plan.jobs.size());

  for (std::size_t number = 0; number < plan.jobs.size(); ++number) {
    const auto job = static_cast<plan::JobId>(number);
    const auto* batch = std::get_if<plan::Batch>(&plan.jobs[job].work);
    if (batch == nullptr) {
      continue;
    }

    const auto add = [&](IdHolder holder) {
      ids.push_back({holder, Series::of(plan, {holder.id(plan)}, plan.jobs[job].schedule)});
    };

    add({job});
    for (std::uint32_t step = 0; batch->is_composite && step < batch->steps.size(); ++step) {
      add({job, step});
    }
  }
  return ids;
}

class ClashFinder {
 public:
  explicit ClashFinder(const plan::Plan& plan) : plan_(plan), ids_(all_ids(plan)), matcher_(plan) {}

  std::vector<IdClash> find() {
    // Ids are looked up by their texts, each of which may have thousands of holders.
    absl::flat_hash_map<plan::TextId, std::uint32_t> places;
    std::vector<std::string> skeletons;
    places.reserve(ids_.size());

    for (const IdSeries& id : ids_) {
      if (places.try_emplace(id.series.entry.text, skeletons.size()).second) {
        skeletons.push_back(plan::skeleton_of(plan_.expressions, id.series.entry.text));
      }
    }

    plan::SkeletonIndex index(skeletons);
    std::vector<std::vector<const IdSeries*>> earlier(skeletons.size());
    std::vector<IdClash> clashes;

    for (const IdSeries& id : ids_) {
      const std::uint32_t place = places.at(id.series.entry.text);
      std::optional<IdClash> clash;

      for (const std::uint32_t candidate : index.candidates(skeletons[place])) {
        clash = clash ? clash : clash_with(id, earlier[candidate]);
      }
      clash = clash ? clash : clash_with_itself(id);

      if (clash) {
        clashes.push_back(*clash);
      }
      earlier[place].push_back(&id);
    }
    return clashes;
  }

 private:
  std::optional<IdClash> clash_with(const IdSeries& id,
                                    const std::vector<const IdSeries*>& others) {
    for (const IdSeries* other : others) {
      if (!dependencies::may_be_as_long(plan_.expressions, id.series, other->series)) {
        break;
      }

      const dependencies::Match& match =
          matcher_.match(id.series, {other->series}, dependencies::Matcher::Exemption::Any);
      if (const std::optional<dependencies::Link>& link = match.links.front()) {
        return IdClash{other->holder, link->producer_day, id.holder, link->consumer.day};
      }
    }
    return std::nullopt;
  }

  std::optional<IdClash> clash_with_itself(const IdSeries& id) {
    if (dependencies::date_shift(plan_, id.series)) {
      return std::nullopt;
    }

    const auto [repeat, is_new] = repeats_.try_emplace(
        std::pair(plan::key_of(id.series.shape.pieces, std::nullopt), id.series.schedule));
    if (is_new) {
      repeat->second = first_repeat(id.series);
    }

    const std::optional<TwoDays>& days = repeat->second;
    if (!days) {
      return std::nullopt;
    }
    return IdClash{id.holder, days->first, id.holder, days->second};
  }

  std::optional<TwoDays> first_repeat(const Series& series) const {
    absl::flat_hash_map<std::string, time::Day> first_days;
    std::string name;

    for (const time::Day day : series.daily(plan_)->days.days()) {
      series.render_name(name, plan_.expressions, {day});
      if (const auto [first, is_new] = first_days.try_emplace(name, day); !is_new) {
        return TwoDays(first->second, day);
      }
    }
    return std::nullopt;
  }

  const plan::Plan& plan_;
  std::vector<IdSeries> ids_;
  dependencies::Matcher matcher_;
  absl::flat_hash_map<std::pair<std::string, plan::ScheduleId>, std::optional<TwoDays>> repeats_;
};

}  // namespace

plan::TextId IdHolder::id(const plan::Plan& plan) const {
  return step ? std::get<plan::Batch>(plan.jobs[job].work).steps[*step].id : plan.jobs[job].id;
}

std::vector<IdClash> find_id_clashes(const plan::Plan& plan) {
  return ClashFinder(plan).find();
}

}  // namespace pwc::checks
