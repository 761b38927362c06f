#include "runtime/operations/effect.h"

#include <xxhash.h>

#include "runtime/operations/error.h"

namespace pwc::operations {

Effect::Effect(const store::AuditRecord& request) {
  add(request.action);
  add(request.request);
}

void Effect::add(std::string_view text) {
  hash_ = XXH64(text.data(), text.size(), hash_);
}

void Effect::add(std::int64_t number) {
  hash_ = XXH64(&number, sizeof number, hash_);
}

void Effect::add(const store::Record& run) {
  add(run.id);
  add(run.key.slot);
  add(static_cast<std::int64_t>(run.row));

  add(store::name_of(run.progress.state));
  add(run.progress.attempt);
  add(run.progress.entered.value_or(store::Time()).time_since_epoch().count());
}

void Effect::add(std::span<const store::Record> runs) {
  for (const store::Record& run : runs) {
    add(run);
  }
}

Digest Effect::confirm(std::optional<Digest> shown) const {
  if (shown && *shown != Digest{hash_}) {
    throw Error(Error::Kind::NotAsShown,
                "that would no longer do what was shown, so nothing was changed");
  }
  return Digest{hash_};
}

}  // namespace pwc::operations
