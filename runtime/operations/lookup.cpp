#include "runtime/operations/lookup.h"

#include <fmt/core.h>

#include "runtime/operations/error.h"

namespace pwc::operations {
namespace {

// This gives the last few of the recent ids that hold the text.
std::vector<std::string> ids_like(store::Store& store, const std::string& text) {
  constexpr time::Day recent_days = 7;
  constexpr std::size_t max_ids = 3;
  const time::Day last = store.last_date().value_or(0);

  std::vector<std::string> ids;
  store.for_each({last - recent_days, last}, [&](const store::Record& record) {
    if (record.id.find(text) != std::string::npos) {
      ids.push_back(record.id);
    }
    if (ids.size() > max_ids) {
      ids.erase(ids.begin());
    }
  });
  return ids;
}

}  // namespace

std::unique_ptr<store::Store> open_existing_store(const Context& context, store::Purpose purpose) {
  if (!store::exists(context.store)) {
    throw Error(Error::Kind::NoStore, "there is no job store at " + context.store.file.string());
  }
  return store::open(context.store, purpose);
}

store::Record find_run(store::Store& store, const RunName& name) {
  if (auto record = store.find(name.id, name.dates)) {
    return *record;
  }

  throw Error(
      Error::Kind::NoSuchRun,
      fmt::format("the store has no run `{}`: its date was never run, or no job has that id",
                  name.id),
      name.id, ids_like(store, name.id));
}

}  // namespace pwc::operations
