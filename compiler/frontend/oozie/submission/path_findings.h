// These findings are about the paths of applications and includes.

#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <utility>

#include "compiler/frontend/context.h"
#include "compiler/frontend/oozie/submission/evaluated_text.h"
#include "compiler/frontend/oozie/submission/latent_errors.h"
#include "compiler/frontend/oozie/submission/locator.h"

namespace pwc::frontend::oozie {

// A lookup is the path of an application or an include, with where it leads.
struct PathLookup {
  EvaluatedText path;
  Reference reference;

  // An include has none.
  const ApplicationKind* kind = nullptr;

  Resolution resolution;

  Reach reach = Reach::Success;
};

// There is one of these for a project.
class PathFindings {
 public:
  PathFindings(const project::Settings& settings, const Locator& locator)
      : settings_(settings), locator_(locator) {}

  // This reports a path that leads to no one file, in the unit that has looked it up.
  void add(const PathLookup& lookup, const Context& context);

  // One note for all the inferred mappings that those paths have followed.
  void report_inferred(diagnostics::Diagnostics& out) const;

 private:
  void report_missing(const PathLookup& lookup, const Context& context);
  void report_ambiguous(const PathLookup& lookup, const Context& context) const;
  void report_doubtful(const PathLookup& lookup, const Context& context) const;
  void report_unmapped(const PathLookup& lookup, const Context& context);

  static std::filesystem::path first_absent_part(std::filesystem::path missing,
                                                 const Context& context);
  std::optional<std::string> similar_neighbour(const std::filesystem::path& absent,
                                               const Context& context);
  std::filesystem::path lookalike_of(const PathLookup& lookup, const Context& context) const;
  void advise_mapping(diagnostics::Diagnostic& found, const Reference& reference,
                      const std::filesystem::path& file) const;
  std::string shown(const std::filesystem::path& path) const;

  const project::Settings& settings_;
  const Locator& locator_;

  std::set<const Mapping*> inferred_;

  // These have been reported: remote files, and the places of paths with the files that they lack.
  std::set<DeployedPath> remote_;
  std::set<std::tuple<source::Location, std::filesystem::path, Reach>> missing_;

  std::size_t names_compared_ = 0;
};

}  // namespace pwc::frontend::oozie
