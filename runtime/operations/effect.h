// A dry run gives a digest of what the change would do. A request that comes back with that digest
// is carried out only if it would still do the same, so what an operator confirms is what was
// shown.

#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "runtime/store/audit_log.h"

namespace pwc::operations {

enum class Digest : std::uint64_t {};

class Effect {
 public:
  // The record says what was asked, and need have no subjects yet.
  explicit Effect(const store::AuditRecord& request);

  void add(std::string_view text);
  void add(std::int64_t number);

  // A run counts as another once it has a new state or attempt, or has been set back. So no digest
  // serves twice.
  void add(const store::Record& run);
  void add(std::span<const store::Record> runs);

  // This gives the digest, and throws an Error if another was shown.
  Digest confirm(std::optional<Digest> shown) const;

 private:
  std::uint64_t hash_ = 0;
};

}  // namespace pwc::operations
