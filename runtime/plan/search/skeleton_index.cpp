// A skeleton is cut into words and fields. A field is a stretch that holes may lie in, and the
// words between fields are the same on every run. Two skeletons can match only if their words are
// equal, and each pair of fields agrees at both ends for as far as both are known.

#include "runtime/plan/search/skeleton_index.h"

#include <algorithm>
#include <optional>
#include <utility>

#include <absl/container/flat_hash_map.h>

#include "runtime/plan/shape.h"

namespace pwc::plan {
namespace {

// Words and fields are a few bytes long, which is too short for a general hash to pay. A collision
// only adds a candidate.
std::uint64_t hash_with(std::uint64_t hash, char byte) {
  constexpr std::uint64_t fnv_prime = 0x100000001B3;
  return (hash ^ static_cast<unsigned char>(byte)) * fnv_prime;
}

std::uint64_t hash_with(std::uint64_t hash, std::string_view text) {
  for (const char byte : text) {
    hash = hash_with(hash, byte);
  }
  return hash_with(hash, any_hole);
}

bool may_be_in_number(char byte) {
  return (byte >= '0' && byte <= '9') || byte == '-' || byte == ' ' || byte == digits_hole;
}

bool is_irregular(std::string_view skeleton) {
  return skeleton.find(any_hole) != std::string_view::npos;
}

}  // namespace

// A field has `head` bytes before its first hole, and `tail` bytes after its last.
struct KnownEnds {
  std::size_t head = std::string_view::npos;
  std::size_t tail = std::string_view::npos;

  bool operator==(const KnownEnds&) const = default;
};

using FieldMask = std::vector<KnownEnds>;

// One object serves for one skeleton after another, so that its lists are allocated once.
struct CutSkeleton {
  enum class Way : std::uint8_t {
    AtNumbers,  // for a skeleton whose holes are all numbers
    AsOneField
  };

  std::uint64_t words_hash = 0;
  std::vector<std::string_view> fields;
  FieldMask mask;

  void cut(std::string_view skeleton, Way way) {
    words_hash = 0;
    fields.clear();
    mask.clear();

    if (way == Way::AsOneField) {
      add_field(skeleton);
      return;
    }

    for (auto next = skeleton.begin(); next != skeleton.end();) {
      if (may_be_in_number(*next)) {
        const auto field =
            std::exchange(next, std::find_if_not(next, skeleton.end(), may_be_in_number));
        add_field({field, next});
      } else {
        words_hash = hash_with(words_hash, *next++);
      }
    }
  }

  void add_field(std::string_view field) {
    const auto is_hole = [](char byte) { return byte == digits_hole || byte == any_hole; };
    const auto first_hole = std::ranges::find_if(field, is_hole);

    KnownEnds& ends = mask.emplace_back();
    if (first_hole != field.end()) {
      ends.head = first_hole - field.begin();
      ends.tail = std::find_if(field.rbegin(), field.rend(), is_hole) - field.rbegin();
    }

    fields.push_back(field);
    words_hash = hash_with(words_hash, digits_hole);
  }

  std::uint64_t hash_of_ends(const FieldMask& known) const {
    std::uint64_t hash = 0;

    for (std::size_t index = 0; index < fields.size(); ++index) {
      const std::string_view field = fields[index];
      hash = hash_with(hash, field.substr(0, known[index].head));
      if (const std::size_t tail = known[index].tail; tail != std::string_view::npos) {
        hash = hash_with(hash, field.substr(field.size() - std::min(field.size(), tail)));
      }
    }
    return hash;
  }
};

// The skeletons of a table are all cut in one way.
class SkeletonTable {
 public:
  SkeletonTable(const std::vector<std::string>& skeletons, CutSkeleton::Way way)
      : skeletons_(skeletons), way_(way) {}

  void add(std::uint32_t member) {
    cut_.cut(skeletons_[member], way_);
    std::vector<Family>& alike = families_[{cut_.words_hash, cut_.fields.size()}];

    auto family = std::ranges::find_if(
        alike, [&](const Family& other) { return other.front().mask == cut_.mask; });
    if (family == alike.end()) {
      family = alike.insert(family, {Listing{cut_.mask}});
    }
    family->front().members.emplace_back(cut_.hash_of_ends(cut_.mask), member);
  }

  void find(std::string_view skeleton, std::vector<std::uint32_t>& found) {
    if (families_.empty()) {
      return;
    }

    cut_.cut(skeleton, way_);
    const auto alike = families_.find(std::pair(cut_.words_hash, cut_.fields.size()));
    if (alike == families_.end()) {
      return;
    }

    for (Family& family : alike->second) {
      const Listing& listing = listing_to_search(family);
      const std::uint64_t hash = cut_.hash_of_ends(listing.mask);

      for (auto keyed = std::ranges::lower_bound(listing.members, hash, {}, &Keyed::first);
           keyed != listing.members.end() && keyed->first == hash; ++keyed) {
        found.push_back(keyed->second);
      }
    }
  }

 private:
  using Keyed = std::pair<std::uint64_t, std::uint32_t>;

  // A listing keys skeletons by the hash of the ends that its mask leaves.
  struct Listing {
    FieldMask mask;
    std::vector<Keyed> members;
    bool is_sorted = false;
  };

  // The skeletons of a family have the same words and the same mask. They are listed by that mask,
  // and then by each other that a search has needed.
  using Family = std::vector<Listing>;

  // The listing goes by the ends that are known both in the family and in `cut_`.
  const Listing& listing_to_search(Family& family) {
    shared_mask_ = family.front().mask;
    for (std::size_t index = 0; index < shared_mask_.size(); ++index) {
      shared_mask_[index].head = std::min(shared_mask_[index].head, cut_.mask[index].head);
      shared_mask_[index].tail = std::min(shared_mask_[index].tail, cut_.mask[index].tail);
    }

    auto listing = std::ranges::find(family, shared_mask_, &Listing::mask);
    if (listing == family.end()) {
      listing = family.insert(listing, listed_by(shared_mask_, family.front().members));
    }
    if (!std::exchange(listing->is_sorted, true)) {
      std::ranges::sort(listing->members, {}, &Keyed::first);
    }
    return *listing;
  }

  Listing listed_by(const FieldMask& mask, std::vector<Keyed> members) const {
    CutSkeleton cut;
    for (auto& [hash, member] : members) {
      cut.cut(skeletons_[member], way_);
      hash = cut.hash_of_ends(mask);
    }
    return {mask, std::move(members)};
  }

  const std::vector<std::string>& skeletons_;
  CutSkeleton::Way way_;
  CutSkeleton cut_;
  FieldMask shared_mask_;

  // The key is the hash of the words, and the number of fields.
  absl::flat_hash_map<std::pair<std::uint64_t, std::size_t>, std::vector<Family>> families_;
};

class SkeletonIndex::Tables {
 public:
  explicit Tables(std::vector<std::string> skeletons) : skeletons_(std::move(skeletons)) {
    for (std::uint32_t member = 0; member < skeletons_.size(); ++member) {
      (is_irregular(skeletons_[member]) ? irregular_ : regular_).add(member);
    }
  }

  void find(std::string_view skeleton, std::vector<std::uint32_t>& found) {
    if (is_irregular(skeleton)) {
      all_by_ends().find(skeleton, found);
    } else {
      regular_.find(skeleton, found);
      irregular_.find(skeleton, found);
    }
  }

 private:
  SkeletonTable& all_by_ends() {
    if (!all_) {
      all_.emplace(skeletons_, CutSkeleton::Way::AsOneField);
      for (std::uint32_t member = 0; member < skeletons_.size(); ++member) {
        all_->add(member);
      }
    }
    return *all_;
  }

  std::vector<std::string> skeletons_;
  SkeletonTable regular_{skeletons_, CutSkeleton::Way::AtNumbers};
  SkeletonTable irregular_{skeletons_, CutSkeleton::Way::AsOneField};
  std::optional<SkeletonTable> all_;
};

SkeletonIndex::SkeletonIndex(std::vector<std::string> skeletons)
    : tables_(std::make_unique<Tables>(std::move(skeletons))) {}

SkeletonIndex::~SkeletonIndex() = default;

std::vector<std::uint32_t> SkeletonIndex::candidates(std::string_view skeleton) {
  std::vector<std::uint32_t> found;
  tables_->find(skeleton, found);
  std::ranges::sort(found);
  return found;
}

}  // namespace pwc::plan
