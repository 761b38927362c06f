// A loader finds and reads the files for one unit.

#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "compiler/frontend/context.h"
#include "compiler/frontend/oozie/el/syntax.h"
#include "compiler/frontend/oozie/submission/application_kind.h"
#include "compiler/frontend/oozie/submission/evaluated_text.h"
#include "compiler/frontend/oozie/submission/locator.h"
#include "compiler/frontend/oozie/submission/path_findings.h"
#include "compiler/frontend/oozie/xml/document.h"

namespace pwc::frontend::oozie {

// All the loaders of a project share these.
struct SourceCaches {
  SourceCaches(const std::vector<std::filesystem::path>& poms, const Context& context)
      : templates(poms, context.settings, context.files), documents(templates, context.settings) {}

  templates::Templates templates;
  xml::Documents documents;
  el::ParsedExpressions expressions;
};

class DocumentLoader {
 public:
  DocumentLoader(const Context& unit, Budget& steps, Locator& paths, SourceCaches& shared);

  // The result is the root of a file. When it is null, the fault has been reported.
  const xml::Element* document(const std::filesystem::path& file);

  // An application must also have all that its schema asks for. It then counts as started.
  const xml::Element* application(const std::filesystem::path& file);

  // The path is that of a job's own application. See `Locator::claim`.
  void claim(const EvaluatedText& path, const ApplicationKind& kind,
             const std::filesystem::path& base, const Configuration& configuration,
             bool is_from_properties = false);

  Resolution locate(const Reference& reference) const {
    return locator.find(reference, {context.file_system(), budget});
  }

  // This gives the application that a path leads to. When that is null, a finding or one of the
  // `lookups` says why, unless the path is not fully known.
  const xml::Element* find_application(const EvaluatedText& path, const ApplicationKind& kind,
                                       const std::filesystem::path& base,
                                       const Configuration& configuration);

  // The file of an `<include>` is found in the same way.
  const xml::Element* find_datasets(const EvaluatedText& path, const Configuration& configuration);

  // The root of the file of defaults beside an application's file, if there is one.
  const xml::Element* defaults_beside(source::Location application, const ApplicationKind& kind);

  // If that file is too broken to have a root, these are the names that it seems to set.
  std::vector<std::string_view> lost_defaults(source::Location application,
                                              const ApplicationKind& kind);

  // These are the `<property>` elements of a `<configuration>`, with those that it includes.
  std::vector<const xml::Element*> properties_in(const xml::Element& configuration);

  const std::filesystem::path& path_of(source::Location location) const;

  std::filesystem::path folder_of(source::Location location) const {
    return path_of(location).parent_path();
  }

  // The path is shown relative to the project's root.
  std::string shown_path(const std::filesystem::path& file) const;

  const Context& context;
  Budget& budget;
  Locator& locator;
  SourceCaches& caches;
  el::Parser expression_parser;

  // These are the paths that `PathFindings` has something to say of.
  std::vector<PathLookup> lookups;

  // These are the files that have been read as applications.
  std::set<std::string> started;

  // This is set when an error has hidden a file that starts coordinators, or which one it starts.
  bool has_lost_starts = false;

 private:
  Resolution locate_known_part(Reference reference) const;
  void note_lookup(const EvaluatedText& path, const Reference& reference,
                   const ApplicationKind* kind, const Resolution& resolution);
  const xml::Element* application_of_kind(const std::filesystem::path& file,
                                          const EvaluatedText& path, const ApplicationKind& kind);

  const xml::Document& load(source::FileId file);
  source::FileId defaults_file(source::Location application, const ApplicationKind& kind);
  const xml::Element* included_by(const xml::Element& include);

  // The unit has the findings of these documents already.
  std::map<source::FileId, const xml::Document*> documents_;

  std::map<std::pair<source::FileId, std::string_view>, source::FileId> defaults_;
};

}  // namespace pwc::frontend::oozie
