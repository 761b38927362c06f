#include "runtime/operations/project_list.h"

#include <fmt/core.h>

#include "runtime/operations/error.h"
#include "runtime/operations/lookup.h"
#include "runtime/operations/similar_names.h"

namespace pwc::operations {

std::vector<store::ProjectRecord> list_projects(const Context& context) {
  const auto store = open_existing_store(context, store::Purpose::Read);
  const store::Transaction reading(*store, store::Store::Access::Read);
  return store->projects();
}

void require_project_named(const Context& context, const std::string& word) {
  std::vector<std::string> names;

  for (const store::ProjectRecord& project : list_projects(context)) {
    if (word == project.name || word == project_word(project.id, "")) {
      return;
    }
    names.push_back(project_word(project.id, project.name));
  }

  throw Error(Error::Kind::NoSuchProject,
              fmt::format("the store has no project with the name or number `{}`", word), "",
              similar_names(word, names));
}

}  // namespace pwc::operations
