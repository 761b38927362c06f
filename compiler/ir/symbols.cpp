#include "compiler/ir/symbols.h"

#include <algorithm>
#include <utility>

#include "compiler/ir/unit.h"

namespace pwc::ir {
namespace {

constexpr std::size_t most_kept_for_a_place = 64;
constexpr std::size_t longest_kept_value = 16'384;

}  // namespace

void Symbols::add_link(source::Location place, std::string target, bool is_included) {
  std::vector<Link>& links = links_[place];

  if (links.size() < most_kept_for_a_place &&
      std::ranges::count(links, target, &Link::target) == 0) {
    links.push_back({place, std::move(target), is_included});
  }
}

bool Symbols::has_room_at(source::Location place) const {
  if (!place.has_place()) {
    return false;
  }

  const auto found = values_.find(place);
  return found == values_.end() || found->second.size() < most_kept_for_a_place;
}

void Symbols::add_value(source::Location place, const Text& text, const time::DaySet* days) {
  if (!has_room_at(place) || text.bytes() > longest_kept_value) {
    return;
  }

  std::vector<Value>& values = values_[place];
  if (days != nullptr && (!last_days_ || *last_days_ != *days)) {
    last_days_ = std::make_shared<const time::DaySet>(*days);
  }
  Value value{text, days != nullptr ? last_days_ : nullptr};

  if (values.empty() || values.back().text != value.text || values.back().days != value.days) {
    values.push_back(std::move(value));
  }
}

void Symbols::finish(const Unit& unit) {
  expressions_ = unit.program.plan().expressions;

  files_.clear();
  for (const std::shared_ptr<const source::File>& file : unit.files) {
    files_.push_back(file->id);
  }
}

}  // namespace pwc::ir
