// An outline is cut into words and fields. A field is a stretch that holes may lie in, and the
// words between fields are the same on every run. Two outlines can match only if their words are
// equal, and each pair of fields agrees at both ends for as far as both are known.

#include "runtime/plan/outline_index.h"

#include <algorithm>
#include <compare>
#include <functional>
#include <map>
#include <optional>
#include <utility>

#include <absl/container/flat_hash_map.h>
#include <absl/hash/hash.h>

namespace pwc::plan {

// How many bytes of a field come before its first hole, and after its last.
struct KnownEnds {
  std::size_t head = std::string_view::npos;
  std::size_t tail = std::string_view::npos;

  auto operator<=>(const KnownEnds&) const = default;
};

using FieldMask = std::vector<KnownEnds>;

struct CutOutline {
  std::size_t words_hash = 0;
  std::vector<std::string_view> fields;
};

namespace {

constexpr char digits_hole = '\xFF';
constexpr char any_hole = '\xFE';
constexpr std::string_view hole_marks = "\xFF\xFE";

std::size_t hash_with(std::size_t hash, std::string_view text) {
  return absl::HashOf(hash, std::hash<std::string_view>{}(text));
}

bool may_be_in_number(char byte) {
  return (byte >= '0' && byte <= '9') || byte == '-' || byte == ' ' || byte == digits_hole;
}

// For an outline whose holes are all numbers.
CutOutline cut_at_numbers(std::string_view outline) {
  CutOutline cut;

  for (auto word = outline.begin(); word != outline.end();) {
    const auto field = std::find_if(word, outline.end(), may_be_in_number);
    const auto next_word = std::find_if_not(field, outline.end(), may_be_in_number);

    cut.words_hash = hash_with(cut.words_hash, {word, field});
    if (field != next_word) {
      cut.fields.emplace_back(field, next_word);
    }
    word = next_word;
  }
  return cut;
}

// For any outline.
CutOutline cut_as_one_field(std::string_view outline) {
  return {0, {outline}};
}

FieldMask mask_of(const CutOutline& cut) {
  FieldMask mask(cut.fields.size());

  for (std::size_t index = 0; index < mask.size(); ++index) {
    const std::string_view field = cut.fields[index];
    if (const std::size_t head = field.find_first_of(hole_marks); head != std::string_view::npos) {
      mask[index] = {head, field.size() - 1 - field.find_last_of(hole_marks)};
    }
  }
  return mask;
}

FieldMask known_in_both(FieldMask mask, const FieldMask& other) {
  for (std::size_t index = 0; index < mask.size(); ++index) {
    mask[index].head = std::min(mask[index].head, other[index].head);
    mask[index].tail = std::min(mask[index].tail, other[index].tail);
  }
  return mask;
}

std::size_t hash_of_ends(const CutOutline& cut, const FieldMask& mask) {
  std::size_t hash = 0;

  for (std::size_t index = 0; index < mask.size(); ++index) {
    const std::string_view field = cut.fields[index];
    hash = hash_with(hash, field.substr(0, mask[index].head));
    hash = hash_with(hash, field.substr(field.size() - std::min(field.size(), mask[index].tail)));
  }
  return hash;
}

}  // namespace

// Outlines that are all cut in one way.
class OutlineTable {
 public:
  using Cutter = CutOutline (*)(std::string_view);

  OutlineTable(const std::vector<std::string>& outlines, Cutter cut)
      : outlines_(outlines), cut_(cut) {}

  void add(std::uint32_t member) {
    const CutOutline cut = cut_(outlines_[member]);
    families_[{cut.words_hash, cut.fields.size()}][mask_of(cut)].members.push_back(member);
  }

  void find(std::string_view outline, std::vector<std::uint32_t>& found) {
    if (families_.empty()) {
      return;
    }

    const CutOutline cut = cut_(outline);
    const auto alike = families_.find(std::pair(cut.words_hash, cut.fields.size()));
    if (alike == families_.end()) {
      return;
    }

    const FieldMask own_mask = mask_of(cut);
    for (auto& [family_mask, family] : alike->second) {
      const FieldMask mask = known_in_both(own_mask, family_mask);
      const std::vector<Keyed>& sorted = sorted_by(family, mask);
      const std::size_t hash = hash_of_ends(cut, mask);

      for (auto keyed = std::ranges::lower_bound(sorted, Keyed(hash, 0));
           keyed != sorted.end() && keyed->first == hash; ++keyed) {
        found.push_back(keyed->second);
      }
    }
  }

 private:
  using Keyed = std::pair<std::size_t, std::uint32_t>;

  // Outlines with the same words and the same mask.
  struct Family {
    std::vector<std::uint32_t> members;
    std::map<FieldMask, std::vector<Keyed>> by_ends;
  };

  const std::vector<Keyed>& sorted_by(Family& family, const FieldMask& mask) const {
    std::vector<Keyed>& sorted = family.by_ends[mask];

    if (sorted.empty()) {
      for (const std::uint32_t member : family.members) {
        sorted.emplace_back(hash_of_ends(cut_(outlines_[member]), mask), member);
      }
      std::ranges::sort(sorted);
    }
    return sorted;
  }

  const std::vector<std::string>& outlines_;
  Cutter cut_;

  // By the hash of the words, and the number of fields.
  absl::flat_hash_map<std::pair<std::size_t, std::size_t>, std::map<FieldMask, Family>> families_;
};

bool is_irregular(std::string_view outline) {
  return outline.find(any_hole) != std::string_view::npos;
}

class OutlineIndex::Tables {
 public:
  explicit Tables(std::vector<std::string> outlines) : outlines_(std::move(outlines)) {
    for (std::uint32_t member = 0; member < outlines_.size(); ++member) {
      (is_irregular(outlines_[member]) ? irregular_ : regular_).add(member);
    }
  }

  void find(std::string_view outline, std::vector<std::uint32_t>& found) {
    if (is_irregular(outline)) {
      all_by_ends().find(outline, found);
    } else {
      regular_.find(outline, found);
      irregular_.find(outline, found);
    }
  }

 private:
  OutlineTable& all_by_ends() {
    if (!all_) {
      all_.emplace(outlines_, cut_as_one_field);
      for (std::uint32_t member = 0; member < outlines_.size(); ++member) {
        all_->add(member);
      }
    }
    return *all_;
  }

  std::vector<std::string> outlines_;
  OutlineTable regular_{outlines_, cut_at_numbers};
  OutlineTable irregular_{outlines_, cut_as_one_field};
  std::optional<OutlineTable> all_;
};

std::string outline_of(const Expressions& expressions, TextId text) {
  std::string outline;

  for (const Piece& piece : expressions.texts[text]) {
    if (const auto* literal = std::get_if<Literal>(&piece)) {
      outline += expressions.strings[literal->string];
    } else {
      outline += std::holds_alternative<Digits>(piece) ? digits_hole : any_hole;
    }
  }
  return outline;
}

OutlineIndex::OutlineIndex(std::vector<std::string> outlines)
    : tables_(std::make_unique<Tables>(std::move(outlines))) {}

OutlineIndex::~OutlineIndex() = default;

std::vector<std::uint32_t> OutlineIndex::candidates(std::string_view outline) {
  std::vector<std::uint32_t> found;
  tables_->find(outline, found);
  std::ranges::sort(found);
  return found;
}

}  // namespace pwc::plan
