// What is said of the paths of applications and includes.

#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "compiler/frontend/context.h"
#include "compiler/frontend/oozie/submission/evaluated_text.h"
#include "compiler/frontend/oozie/submission/locator.h"

namespace pwc::frontend::oozie {

class PathFindings {
 public:
  PathFindings(const Context& context, const Locator& locator)
      : context_(context), locator_(locator) {}

  // Reports a path that leads to no one file, unless it is not fully known. An include has no kind.
  void add(const EvaluatedText& path, const Reference& reference, const ApplicationKind* kind,
           const Location& location);

  // One note for all the inferred mappings that those paths have followed.
  void report_inferred() const;

 private:
  // A path with what is known of it.
  struct Lookup {
    const EvaluatedText& path;
    const Reference& reference;
    const ApplicationKind* kind;
    const Location& location;
  };

  void report_missing(const Lookup& lookup);
  void report_ambiguous(const Lookup& lookup) const;
  void report_doubtful(const Lookup& lookup) const;
  void report_unmapped(const Lookup& lookup);

  std::filesystem::path first_absent_part(std::filesystem::path missing) const;
  std::optional<std::string> similar_neighbour(const std::filesystem::path& absent);
  std::filesystem::path lookalike_of(const Lookup& lookup) const;
  std::string advise_mapping(const Reference& reference, const std::filesystem::path& file) const;
  std::string shown(const std::filesystem::path& path) const;

  const Context& context_;
  const Locator& locator_;

  std::set<const Mapping*> inferred_;

  // What has been reported: remote files, and the places of paths with the files that they lack.
  std::set<DeployedPath> remote_;
  std::set<std::pair<source::Span, std::filesystem::path>> missing_;

  std::size_t names_compared_ = 0;
};

}  // namespace pwc::frontend::oozie
