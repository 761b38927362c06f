#include "compiler/checks/similar_products.h"

#include <algorithm>
#include <span>

#include <absl/strings/ascii.h>

#include "runtime/plan/describe.h"
#include "runtime/support/near_match.h"

namespace pwc::checks {
namespace {

std::vector<std::string> split_at_numbers(const std::string& stem) {
  std::vector<std::string> parts;

  for (std::size_t index = 0; index < stem.size(); ++index) {
    if (index == 0 || absl::ascii_isdigit(stem[index]) != absl::ascii_isdigit(stem[index - 1])) {
      parts.emplace_back();
    }
    parts.back() += stem[index];
  }
  return parts;
}

std::string without_padding(const std::string& stem) {
  std::string unpadded;
  for (const std::string& part : split_at_numbers(stem)) {
    unpadded += part.substr(std::min(part.find_first_not_of('0'), part.size() - 1));
  }
  return unpadded;
}

std::string without_numbers(std::string stem) {
  std::erase_if(stem, absl::ascii_isdigit);
  return stem;
}

}  // namespace

std::string stem_of(const plan::Expressions& expressions, plan::TextId text) {
  const std::span<const plan::Piece> pieces = expressions.texts[text];
  std::string stem;

  for (std::size_t index = 0; index < pieces.size(); ++index) {
    const auto* literal = std::get_if<plan::Literal>(&pieces[index]);
    if (literal == nullptr) {
      continue;
    }

    const std::string& words = expressions.strings[literal->string];
    const bool is_between_holes = index > 0 && index + 1 < pieces.size();
    if (!is_between_holes || !std::ranges::all_of(words, absl::ascii_ispunct)) {
      stem += words;
    }
  }
  return stem;
}

SimilarProducts::SimilarProducts(const Context& context) : context_(context) {
  const dependencies::Graph& graph = context.graph;

  std::vector<bool> is_needed(graph.supplies().size());
  for (const dependencies::Demand& demand : graph.demands()) {
    for (const dependencies::SupplyId supply : graph.suppliers_of(demand)) {
      is_needed[support::index_of(supply)] = true;
    }
  }

  for (std::size_t index = 0; index < is_needed.size(); ++index) {
    const dependencies::Supply& supply =
        graph.supplies()[static_cast<dependencies::SupplyId>(index)];
    const std::string stem = stem_of(context.plan.expressions, supply.series.entry.text);

    Similar& similar = by_stem_.try_emplace(stem, Similar{&supply}).first->second;
    similar.is_needed = similar.is_needed || is_needed[index];
    by_unpadded_stem_.try_emplace(without_padding(stem), &supply);
  }

  for (std::size_t number = 0; number < context.plan.jobs.size(); ++number) {
    const auto job = static_cast<plan::JobId>(number);
    jobs_.try_emplace(context.name_of(job), job);
  }

  for (const bool wanted : {false, true}) {
    for (const auto& [stem, similar] : by_stem_) {
      if (similar.is_needed == wanted) {
        stems_.push_back(stem);
      }
    }
  }
}

std::optional<SimilarProducts::Similar> SimilarProducts::nearest(
    const dependencies::Demand& demand) {
  // With thousands of unresolved products, something other than spelling is wrong.
  constexpr std::size_t max_comparisons = 1'000'000;

  const std::string stem = stem_of(context_.plan.expressions, demand.series.entry.text);
  if (const auto same = by_stem_.find(stem); same != by_stem_.end()) {
    return same->second;
  }
  if (comparisons_ > max_comparisons) {
    return std::nullopt;
  }

  comparisons_ += stems_.size();
  const std::optional<std::string> near = support::near_match(stem, stems_);
  return near ? std::optional(by_stem_.at(*near)) : std::nullopt;
}

std::vector<const dependencies::Supply*> SimilarProducts::numbered_otherwise(
    const dependencies::Demand& demand, const dependencies::Supply& near) const {
  const plan::Expressions& expressions = context_.plan.expressions;
  const std::string words = without_numbers(stem_of(expressions, demand.series.entry.text));
  const source::Location place = context_.place_of_product(near.makers.front());

  std::vector<const dependencies::Supply*> supplies;
  for (const auto& [stem, similar] : by_stem_) {
    if (context_.place_of_product(similar.supply->makers.front()) == place &&
        without_numbers(stem) == words) {
      supplies.push_back(similar.supply);
    }
  }
  return supplies;
}

std::optional<plan::JobId> SimilarProducts::job_named_as(const dependencies::Demand& demand) const {
  const auto found =
      jobs_.find(plan::describe(context_.plan.expressions, demand.series.entry.text));
  return found == jobs_.end() ? std::nullopt : std::optional(found->second);
}

std::optional<SimilarProducts::Respelling> SimilarProducts::padded_otherwise(
    const dependencies::Demand& demand) const {
  const plan::Expressions& expressions = context_.plan.expressions;
  const std::string stem = stem_of(expressions, demand.series.entry.text);

  const auto found = by_unpadded_stem_.find(without_padding(stem));
  if (found == by_unpadded_stem_.end() || by_stem_.contains(stem)) {
    return std::nullopt;
  }

  const std::vector<std::string> needed = split_at_numbers(stem);
  const std::vector<std::string> made =
      split_at_numbers(stem_of(expressions, found->second->series.entry.text));
  const auto [needed_part, made_part] = std::ranges::mismatch(needed, made);
  return Respelling{found->second, *needed_part, *made_part};
}

}  // namespace pwc::checks
