// An analysis is one compilation of a project, with the indexes that requests need. Each index is
// built when it is first wanted, so that an edit pays for none.

#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "compiler/driver/compile.h"
#include "compiler/inspect/flow.h"
#include "compiler/ir/outline.h"
#include "compiler/ir/symbols.h"

namespace pwc::lsp {

// A unit's jobs are those from `first_job` up to `end_job`.
struct CompiledUnit {
  const ir::Symbols* symbols = nullptr;
  std::size_t first_job = 0;
  std::size_t end_job = 0;
};

struct UnitScope {
  CompiledUnit unit;
  const ir::Symbols::Scope* scope = nullptr;

  // The result is null if the scope has no such variable.
  const ir::Symbols::Variable* find(const std::string& name) const;
};

struct FileLink {
  source::Location place;
  source::FileId target = source::FileId::None;
  bool is_included = false;
};

// This is what all the units have recorded of one file.
struct FileSymbols {
  std::vector<CompiledUnit> units;
  std::vector<UnitScope> scopes;
  std::vector<FileLink> links;

  // These files have links to it.
  std::vector<source::FileId> callers;
};

class Analysis {
 public:
  explicit Analysis(driver::Compilation compilation) : compilation_(std::move(compilation)) {}

  const driver::Compilation& compilation() const { return compilation_; }

  const source::Files& files() const { return compilation_.files; }

  const ir::Program& program() const { return *compilation_.program; }

  const project::Settings& settings() const { return compilation_.project.settings; }

  // The file is read now if the compilation has not read it.
  const source::File& load(const std::filesystem::path& path);

  // The project may have this file under a path that leads through a linked folder.
  const source::File& file_at(const std::filesystem::path& real_path);

  // The form is `file:line`, with the path from the root.
  std::string describe(source::Location place) const;

  const ir::Outline& outline(source::FileId file);

  // The outlines of many files are read on all cores.
  void read_outlines(const std::vector<source::FileId>& ids);

  const FileSymbols& symbols(source::FileId file);

  const inspect::Flow& flow();

 private:
  void index_unit(const CompiledUnit& unit);

  driver::Compilation compilation_;
  std::map<source::FileId, ir::Outline> outlines_;
  std::optional<std::map<source::FileId, FileSymbols>> symbols_;
  std::unique_ptr<inspect::Flow> flow_;
};

}  // namespace pwc::lsp
