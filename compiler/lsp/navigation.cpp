// These requests lead from one place to others: declaration, definition and references.

#include <algorithm>
#include <initializer_list>
#include <tuple>

#include "compiler/lsp/features.h"
#include "compiler/lsp/names.h"
#include "compiler/lsp/products.h"

namespace pwc::lsp {
namespace {

Places places_of(Analysis& analysis, const JobEntries& entries) {
  Places places;
  for (const JobEntry entry : entries) {
    places.insert(place_of(analysis, entry));
  }
  return places;
}

// The groups keep their order, and each is in the order of paths.
Json locations_of(const Request& request, std::initializer_list<Places> groups) {
  const source::Files& files = request.analysis.files();
  Json locations = Json::array();
  Places listed;

  for (const Places& group : groups) {
    std::vector<source::Location> places(group.begin(), group.end());
    std::ranges::stable_sort(places, {}, [&](source::Location place) -> const std::string& {
      return files[place.file].path.native();
    });

    for (const source::Location place : places) {
      if (listed.insert(place).second) {
        locations.push_back(request.client.location_of(files, place));
      }
    }
  }
  return locations;
}

// Within a need or a product, these names stand for the data as much as for themselves.
bool stands_for_data(const ir::Name& name) {
  const bool is_event = name.kind == ir::Name::Kind::Input || name.kind == ir::Name::Kind::Output;
  return name.kind == ir::Name::Kind::Dataset || (is_event && name.is_definition());
}

// A name that nothing defines, such as `require` or `_date_`, leaves the place to what is around
// it.
struct Subject {
  const ir::Name* name = nullptr;
  Places definitions;
  JobEntries entries;
};

Subject subject_at(const Request& request) {
  Subject subject{name_at(request.analysis, request.place)};

  if (subject.name != nullptr) {
    subject.definitions = definitions_of(request.analysis, *subject.name);
  }
  if (subject.definitions.empty() || stands_for_data(*subject.name)) {
    subject.entries = entries_at(request.analysis, request.place);
  }
  return subject;
}

}  // namespace

Json declaration(const Request& request) {
  const Subject subject = subject_at(request);
  return subject.definitions.empty() ? definition(request)
                                     : locations_of(request, {subject.definitions});
}

Json definition(const Request& request) {
  Analysis& analysis = request.analysis;
  Subject subject = subject_at(request);

  if (!subject.entries.empty() && subject.name != nullptr) {
    subject.definitions.erase(subject.name->place);
  }
  if (subject.definitions.empty() && subject.entries.empty()) {
    return locations_of(request, {files_named_at(analysis, request.place)});
  }
  return locations_of(request, {subject.definitions,
                                places_of(analysis, counterparts_of(analysis, subject.entries))});
}

// The producers of a product count as its declarations.
Json references(const Request& request) {
  Analysis& analysis = request.analysis;
  const bool wants_declarations =
      member(request.params, {"context", "includeDeclaration"}) != false;
  const Subject subject = subject_at(request);

  Places names;
  if (subject.name != nullptr && (!subject.definitions.empty() || subject.entries.empty())) {
    for (const ir::Name* name : namesakes_of(analysis, *subject.name)) {
      if (wants_declarations || !name->is_definition()) {
        names.insert(name->place);
      }
    }
  }

  JobEntries entries = counterparts_of(analysis, subject.entries);
  entries.merge(counterparts_of(analysis, entries));
  entries.insert(subject.entries.begin(), subject.entries.end());
  std::erase_if(entries, [&](JobEntry entry) { return !entry.is_need && !wants_declarations; });

  return locations_of(request, {places_of(analysis, entries), names});
}

}  // namespace pwc::lsp
