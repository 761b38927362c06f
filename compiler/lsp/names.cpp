#include "compiler/lsp/names.h"

#include <algorithm>
#include <map>
#include <string>
#include <utility>

#include "compiler/driver/outline.h"

namespace pwc::lsp {
namespace {

using source::FileId;

bool mentions(Analysis& analysis, FileId file, const std::string& text) {
  return analysis.files()[file].text.find(text) != std::string::npos;
}

bool are_alike(const ir::Name& one, const ir::Name& other) {
  return one.kind == other.kind && one.text == other.text;
}

// The result has what `next` leads to from the start, nearest first, and not the start itself.
template <class Next>
std::vector<FileId> files_reached(FileId start, Next next) {
  std::vector<FileId> reached{start};
  std::set<FileId> seen{start};

  for (std::size_t index = 0; index < reached.size(); ++index) {
    for (const FileId file : next(reached[index])) {
      if (seen.insert(file).second) {
        reached.push_back(file);
      }
    }
  }
  reached.erase(reached.begin());
  return reached;
}

// Where compiling has not followed a path, it may still lead to a file as it is written.
std::optional<FileId> file_as_written(Analysis& analysis, const ir::Name& path) {
  const std::filesystem::path folder = analysis.files()[path.place.file].path.parent_path();
  const source::FileSystem& file_system = *analysis.files().file_system();

  // In Oozie, `#` gives a file another name.
  const std::string text = path.text.substr(0, path.text.find('#'));

  for (const std::filesystem::path& file :
       {folder / text, analysis.settings().root / text, folder / (text + ".rb")}) {
    if (file_system.is_within_boundary(file.lexically_normal()) && file_system.is_file(file)) {
      return analysis.load(file).id;
    }
  }
  return std::nullopt;
}

std::vector<FileId> files_included_by(Analysis& analysis, FileId file) {
  std::vector<FileId> included;
  Places followed;

  for (const FileLink& link : analysis.symbols(file).links) {
    if (link.is_included) {
      included.push_back(link.target);
      followed.insert(link.place);
    }
  }
  for (const ir::Name& name : analysis.outline(file).names) {
    const bool is_unfollowed =
        name.kind == ir::Name::Kind::Include && !followed.contains(name.place);
    if (const auto target = is_unfollowed ? file_as_written(analysis, name) : std::nullopt) {
      included.push_back(*target);
    }
  }
  return included;
}

void add_definitions_in(Analysis& analysis, FileId file, const ir::Name& name, Places& places) {
  for (const ir::Name& other : analysis.outline(file).names) {
    const bool is_in_reach = name.kind == ir::Name::Kind::Property
                                 ? other.scope.has_place() == (file == name.place.file)
                                 : other.scope == name.scope;
    if (other.is_definition() && are_alike(other, name) && is_in_reach) {
      places.insert(other.place);
    }
  }
}

// A variable's place is that of its value, and the key is wanted.
source::Location key_of(Analysis& analysis, const ir::Symbols::Variable& variable) {
  if (!variable.place.has_place()) {
    const auto& places = analysis.settings().property_places;
    return places.contains(variable.name) ? places.at(variable.name) : source::Location();
  }

  for (const ir::Name& name : analysis.outline(variable.place.file).names) {
    if (name.text == variable.name && ir::holds(name.definition, variable.place)) {
      return name.place;
    }
  }
  return variable.place;
}

// Maven fills in its properties before any job has variables. The nearest pom that sets one counts.
Places settings_in_poms(Analysis& analysis, const ir::Name& property) {
  std::filesystem::path folder = analysis.files()[property.place.file].path;
  Places places;

  while (places.empty() && folder.has_relative_path()) {
    folder = folder.parent_path();
    if (analysis.files().file_system()->is_file(folder / "pom.xml")) {
      add_definitions_in(analysis, analysis.load(folder / "pom.xml").id, property, places);
    }
  }
  return places;
}

Places settings_of(Analysis& analysis, const ir::Name& property) {
  const FileId file = property.place.file;
  Places places;

  // A file that does not compile lacks the variables that its callers set for it alone.
  if (analysis.symbols(file).scopes.empty()) {
    for (const FileId caller : analysis.symbols(file).callers) {
      add_definitions_in(analysis, caller, property, places);
    }
  }

  for (const UnitScope& scope :
       places.empty() ? scopes_of(analysis, file) : std::vector<UnitScope>()) {
    if (const ir::Symbols::Variable* variable = scope.find(property.text)) {
      places.insert(key_of(analysis, *variable));
    }
  }
  places.erase(source::Location());

  if (places.empty()) {
    places = {key_of(analysis, {property.text})};
    places.erase(source::Location());
    add_definitions_in(analysis, file, property, places);
  }
  return places.empty() ? settings_in_poms(analysis, property) : places;
}

std::vector<FileId> files_that_may_use(Analysis& analysis, const ir::Name& name,
                                       const Places& definitions) {
  std::set<FileId> candidates{name.place.file};

  if (name.kind == ir::Name::Kind::Property || name.kind == ir::Name::Kind::Dataset) {
    for (const std::shared_ptr<const source::File>& file : analysis.files().all()) {
      if (file->text.find(name.text) != std::string::npos && !driver::may_be_ruby(*file)) {
        candidates.insert(file->id);
      }
    }
  } else if (!name.scope.has_place()) {
    for (const source::Location definition : definitions) {
      const std::vector<FileId> others = files_seen_from(analysis, definition.file);
      candidates.insert(others.begin(), others.end());
      candidates.insert(definition.file);
    }
  }

  // Findings point at copies of the files that hold secrets, and only the originals are wanted.
  std::vector<FileId> files;
  for (const FileId file : candidates) {
    if (mentions(analysis, file, name.text) &&
        analysis.load(analysis.files()[file].path).id == file) {
      files.push_back(file);
    }
  }
  return files;
}

}  // namespace

const ir::Name* name_at(Analysis& analysis, source::Location place) {
  const ir::Name* shortest = nullptr;

  for (const ir::Name& name : analysis.outline(place.file).names) {
    if (ir::holds(name.place, place) &&
        (shortest == nullptr || name.text.size() < shortest->text.size())) {
      shortest = &name;
    }
  }
  return shortest;
}

std::vector<UnitScope> scopes_of(Analysis& analysis, FileId file) {
  std::vector<UnitScope> scopes;

  files_reached(file, [&](FileId reached) {
    const FileSymbols& symbols = analysis.symbols(reached);
    scopes.insert(scopes.end(), symbols.scopes.begin(), symbols.scopes.end());
    return symbols.scopes.empty() ? symbols.callers : std::vector<FileId>();
  });
  return scopes;
}

// A macro also sees the names of the files that load it.
std::vector<FileId> files_seen_from(Analysis& analysis, FileId file) {
  std::vector<FileId> seen =
      files_reached(file, [&](FileId reached) { return files_included_by(analysis, reached); });
  if (!driver::may_be_ruby(analysis.files()[file])) {
    return seen;
  }

  std::set<FileId> all(seen.begin(), seen.end());
  for (const CompiledUnit& unit : analysis.symbols(file).units) {
    all.insert(unit.symbols->files().begin(), unit.symbols->files().end());
  }
  all.erase(file);
  return {all.begin(), all.end()};
}

Places definitions_of(Analysis& analysis, const ir::Name& name) {
  if (name.kind == ir::Name::Kind::Property) {
    const bool is_passed_on = name.is_definition() && !name.scope.has_place();
    return is_passed_on ? Places{name.place} : settings_of(analysis, name);
  }

  Places places;
  add_definitions_in(analysis, name.place.file, name, places);
  if (!places.empty() || name.scope.has_place()) {
    return places;
  }

  std::vector<FileId> others = files_seen_from(analysis, name.place.file);
  std::erase_if(others, [&](FileId file) { return !mentions(analysis, file, name.text); });

  analysis.read_outlines(others);
  for (const FileId file : others) {
    add_definitions_in(analysis, file, name, places);
  }
  return places;
}

std::vector<const ir::Name*> namesakes_of(Analysis& analysis, const ir::Name& name) {
  Places targets = definitions_of(analysis, name);
  if (name.is_definition()) {
    targets.insert(name.place);
  }

  const std::vector<FileId> files = files_that_may_use(analysis, name, targets);
  analysis.read_outlines(files);

  const auto is_target = [&](source::Location place) { return targets.contains(place); };
  std::vector<const ir::Name*> namesakes;

  for (const FileId file : files) {
    // The uses in one scope of a file all mean the same.
    std::map<source::Location, bool> answers;

    for (const ir::Name& other : analysis.outline(file).names) {
      if (!are_alike(other, name)) {
        continue;
      }

      const auto [answer, is_new] =
          answers.try_emplace(other.is_definition() ? other.place : other.scope);
      if (is_new) {
        const Places own =
            other.is_definition() ? Places{other.place} : definitions_of(analysis, other);
        answer->second = targets.empty() ? own.empty() && file == name.place.file
                                         : std::ranges::any_of(own, is_target);
      }
      if (answer->second) {
        namesakes.push_back(&other);
      }
    }
  }
  return namesakes;
}

Places files_named_at(Analysis& analysis, source::Location cursor) {
  Places starts;

  for (const FileLink& link : analysis.symbols(cursor.file).links) {
    if (link.place.begin < link.place.end && ir::holds(link.place, cursor)) {
      starts.insert({link.target});
    }
  }

  for (const ir::Name& name : analysis.outline(cursor.file).names) {
    const bool is_path = name.kind == ir::Name::Kind::Path || name.kind == ir::Name::Kind::Include;
    if (starts.empty() && is_path && ir::holds(name.place, cursor)) {
      if (const std::optional<FileId> file = file_as_written(analysis, name)) {
        starts.insert({*file});
      }
    }
  }
  return starts;
}

}  // namespace pwc::lsp
