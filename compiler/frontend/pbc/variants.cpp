#include "compiler/frontend/pbc/variants.h"

#include <algorithm>
#include <map>

namespace pwc::frontend::pbc {
namespace {

std::size_t hash_of(const Template& lowered) {
  constexpr std::size_t prime = 1'000'003;

  std::size_t hash = lowered.origin.job.begin;
  const auto mix = [&](auto value) { hash = hash * prime + static_cast<std::size_t>(value); };
  const auto mix_list = [&](const plan::List& list) {
    for (const plan::Entry& entry : list) {
      mix(entry.text);
    }
  };

  const auto& batch = std::get<plan::Batch>(lowered.job.work);
  mix(lowered.job.id);
  mix(batch.priority);
  mix(batch.start_after.value_or(plan::NumberId{}));
  mix_list(lowered.job.needs);
  mix_list(lowered.job.products);
  for (const plan::Step& step : batch.steps) {
    mix_list(step.commands);
  }
  return hash;
}

}  // namespace

void Variants::add(std::vector<Template> templates, const time::DaySet& days) {
  // Most files are evaluated once, and never need the index.
  index_new_variants();
  const time::Day witness = days.extent().first;

  using SharedDays = std::shared_ptr<const time::DaySet>;
  const auto alone = std::make_shared<const time::DaySet>(days);
  std::map<SharedDays, SharedDays> unions;

  const auto united_with = [&](const SharedDays& earlier) {
    SharedDays& united = unions[earlier];
    if (!united) {
      time::DaySet both = *earlier;
      both |= days;
      united = std::make_shared<const time::DaySet>(std::move(both));
    }
    return united;
  };

  for (Template& lowered : templates) {
    // Two equal jobs of one evaluation stay two, which the checks report.
    const auto is_same = [&](const auto& entry) {
      const Variant& variant = variants_[entry.second];
      return variant.lowered.origin.job == lowered.origin.job &&
             variant.lowered.job == lowered.job && !variant.days->contains(witness);
    };

    const auto [first, last] = by_hash_.equal_range(hash_of(lowered));
    if (const auto same = std::find_if(first, last, is_same); same != last) {
      variants_[same->second].days = united_with(variants_[same->second].days);
    } else {
      variants_.push_back({std::move(lowered), alone});
    }
  }
}

void Variants::index_new_variants() {
  for (std::size_t index = by_hash_.size(); index < variants_.size(); ++index) {
    by_hash_.emplace(hash_of(variants_[index].lowered), index);
  }
}

}  // namespace pwc::frontend::pbc
