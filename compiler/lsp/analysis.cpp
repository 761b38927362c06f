#include "compiler/lsp/analysis.h"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "compiler/driver/outline.h"

namespace pwc::lsp {

const ir::Symbols::Variable* UnitScope::find(const std::string& name) const {
  const auto found = std::ranges::find(scope->variables, name, &ir::Symbols::Variable::name);
  return found != scope->variables.end() ? &*found : nullptr;
}

const source::File& Analysis::load(const std::filesystem::path& path) {
  return files()[compilation_.files.load(path)];
}

const source::File& Analysis::file_at(const std::filesystem::path& real_path) {
  const std::string name = "/" + real_path.filename().native();
  std::vector<std::filesystem::path> namesakes;

  for (const std::shared_ptr<const source::File>& file : files().all()) {
    if (file->path.native() == real_path.native()) {
      return load(real_path);
    }
    if (file->path.native().ends_with(name)) {
      namesakes.push_back(file->path);
    }
  }

  const auto linked = std::ranges::find_if(namesakes, [&](const std::filesystem::path& path) {
    return files().file_system()->resolve(path) == real_path;
  });
  return load(linked != namesakes.end() ? *linked : real_path);
}

std::string Analysis::describe(source::Location place) const {
  const source::File& file = files()[place.file];
  return fmt::format("{}:{}", file.path.lexically_proximate(settings().root).native(),
                     file.region(place).begin.line);
}

const ir::Outline& Analysis::outline(source::FileId file) {
  read_outlines({file});
  return outlines_.at(file);
}

void Analysis::read_outlines(const std::vector<source::FileId>& ids) {
  std::vector<const source::File*> unread;
  for (const source::FileId id : ids) {
    if (!outlines_.contains(id)) {
      unread.push_back(&files()[id]);
    }
  }
  if (unread.empty()) {
    return;
  }

  std::vector<ir::Outline> read = driver::outlines_of(unread);
  for (std::size_t index = 0; index < unread.size(); ++index) {
    // The settings know where pwc.toml sets its properties.
    for (const auto& [name, place] : settings().property_places) {
      if (place.file == unread[index]->id) {
        read[index].names.push_back({ir::Name::Kind::Property, name, place, place});
      }
    }
    outlines_.emplace(unread[index]->id, std::move(read[index]));
  }
}

const FileSymbols& Analysis::symbols(source::FileId file) {
  if (!symbols_) {
    symbols_.emplace();

    const std::vector<ir::LinkedSymbols>& units = program().symbols();
    for (std::size_t index = 0; index < units.size(); ++index) {
      const bool is_last = index + 1 == units.size();
      index_unit({units[index].symbols.get(), units[index].first_job,
                  is_last ? program().plan().jobs.size() : units[index + 1].first_job});
    }
  }
  return (*symbols_)[file];
}

void Analysis::index_unit(const CompiledUnit& unit) {
  const auto entry_of = [&](source::FileId file) -> FileSymbols& {
    FileSymbols& entry = (*symbols_)[file];
    if (entry.units.empty() || entry.units.back().symbols != unit.symbols) {
      entry.units.push_back(unit);
    }
    return entry;
  };

  for (const source::FileId file : unit.symbols->files()) {
    entry_of(file);
  }
  for (const ir::Symbols::Scope& scope : unit.symbols->scopes()) {
    entry_of(scope.file).scopes.push_back({unit, &scope});
  }

  // A unit may evaluate a file that another has read for it.
  const auto& values = unit.symbols->values();
  for (auto value = values.begin(); value != values.end();
       value = values.upper_bound({value->first.file, UINT32_MAX, UINT32_MAX})) {
    entry_of(value->first.file);
  }

  for (const auto& [place, links] : unit.symbols->links()) {
    for (const ir::Symbols::Link& link : links) {
      const source::FileId target = load(link.target).id;
      (*symbols_)[place.file].links.push_back({place, target, link.is_included});
      (*symbols_)[target].callers.push_back(place.file);
    }
  }
}

const inspect::Flow& Analysis::flow() {
  if (!flow_) {
    flow_ = std::make_unique<inspect::Flow>(program().plan());
  }
  return *flow_;
}

}  // namespace pwc::lsp
