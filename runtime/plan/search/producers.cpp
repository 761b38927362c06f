#include "runtime/plan/search/producers.h"

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <utility>

#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>

#include "runtime/plan/search/name_search.h"
#include "runtime/plan/search/producer_rule.h"
#include "runtime/plan/search/search_cache.h"
#include "runtime/plan/search/skeleton_index.h"
#include "runtime/plan/shape.h"

namespace pwc::plan {
namespace {

using Wanted = NameSearch::Wanted;

auto run_order(const Run& run) {
  return std::tuple(run.moment.day, run.job, run.moment.time);
}

time::Day day_of_run(const Run& run) {
  return run.moment.day;
}

}  // namespace

// The table holds a plan's products, with one place for each distinct text.
struct ProductTable {
  struct Maker {
    JobId job{};
    std::uint32_t index = 0;
  };

  std::vector<TextId> texts;
  std::vector<absl::InlinedVector<Maker, 1>> makers;

  explicit ProductTable(const Plan& plan) {
    absl::flat_hash_map<TextId, std::size_t> places;
    places.reserve(plan.jobs.size());

    for (std::size_t index = 0; index < plan.jobs.size(); ++index) {
      const auto job = static_cast<JobId>(index);

      for (std::uint32_t entry = 0; entry < plan.jobs[job].products.size(); ++entry) {
        const TextId text = product_entry(plan.jobs[job], entry).name.text;

        const auto [place, is_new] = places.try_emplace(text, texts.size());
        if (is_new) {
          texts.push_back(text);
          makers.emplace_back();
        }
        makers[place->second].push_back({job, entry});
      }
    }
  }

  std::vector<std::string> skeletons(const Expressions& expressions) const {
    std::vector<std::string> all;
    all.reserve(texts.size());
    for (const TextId text : texts) {
      all.push_back(skeleton_of(expressions, text));
    }
    return all;
  }
};

class Producers::Index {
 public:
  explicit Index(const Plan& plan)
      : plan_(plan), products_(plan), skeletons_(products_.skeletons(plan.expressions)) {}

  const Plan& plan() const { return plan_; }

  std::vector<Run> of(const ProductName& name, time::Day day) {
    const std::vector<std::uint32_t> candidates = skeletons_.candidates(name.text);
    const auto search = [&](time::DateRange dates, Wanted wanted) {
      return find(candidates, name, dates, wanted);
    };

    std::vector<Run> runs = apply_producer_rule(day, search, day_of_run);
    std::ranges::sort(runs, {}, run_order);
    runs.erase(std::unique(runs.begin(), runs.end()), runs.end());
    return runs;
  }

 private:
  // `LastDay` is asked of undated products only, and `All` of dated ones.
  std::vector<Run> find(const std::vector<std::uint32_t>& candidates, const ProductName& name,
                        time::DateRange dates, Wanted wanted) {
    std::vector<Run> runs;

    for (const std::uint32_t candidate : candidates) {
      const Shape shape = shape_of(plan_.expressions, products_.texts[candidate]);
      const std::optional<std::string_view> middle = shape.middle_of(name.text);
      if (!middle) {
        continue;
      }

      // The makers of one text mostly ask the same question.
      std::optional<std::pair<ScheduleId, std::optional<Span>>> asked;
      std::span<const Moment> answer;

      for (const auto& [job, index] : products_.makers[candidate]) {
        const auto [entry, done_flag] = product_entry(plan_.jobs[job], index);
        if (!flags_agree(done_flag, name.done_flag) ||
            wanted == (is_undated(plan_.expressions, entry) ? Wanted::All : Wanted::LastDay)) {
          continue;
        }

        const ScheduleId schedule = plan_.jobs[job].schedule;
        if (asked != std::pair(schedule, entry.span)) {
          asked.emplace(schedule, entry.span);
          answer = searches_.find({shape.pieces, entry.span, *middle, schedule, dates, wanted});
        }
        for (const Moment& moment : answer) {
          runs.push_back({job, moment});
        }
      }
    }
    return runs;
  }

  const Plan& plan_;
  ProductTable products_;
  SkeletonIndex skeletons_;
  SearchCache searches_{plan_};
};

Producers::Producers(const Plan& plan) : index_(std::make_unique<Index>(plan)) {}

Producers::~Producers() = default;

std::vector<Run> Producers::of(const ProductName& name, time::Day day) {
  return index_->of(name, day);
}

std::vector<Run> Producers::awaited_by(const Run& consumer, const Need& need) {
  const Plan& plan = index_->plan();
  std::vector<Run> runs = of(need.name, consumer.moment.day);

  if (need.is_rewritten) {
    std::erase_if(runs, [&](const Run& run) {
      return plan.jobs[run.job].name == plan.jobs[consumer.job].name &&
             run.moment.time >= consumer.moment.time;
    });
  }
  return runs;
}

}  // namespace pwc::plan
