// What all Oozie jobs of one compilation share: the files, each read and checked once.

#pragma once

#include <filesystem>
#include <map>
#include <optional>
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
#include "compiler/frontend/oozie/xml/parse.h"
#include "compiler/frontend/oozie/xml/read_ahead.h"

namespace pwc::ir {
struct OozieSources;
}

namespace pwc::frontend::oozie {

class DocumentLoader {
 public:
  // `expected` are the XML files that are going to be asked for, as nearly in order as is known.
  DocumentLoader(const Context& compilation, Budget& steps, Locator& paths,
                 std::vector<source::FileId> expected)
      : context(compilation),
        budget(steps),
        locator(paths),
        path_findings_(compilation, paths),
        read_ahead_(compilation.files, std::move(expected)) {}

  // The root of a well-formed file. Otherwise null, and that has been reported.
  const xml::Element* document(const std::filesystem::path& file);

  // The same, for a file that fits its schema. It then counts as started.
  const xml::Element* application(const std::filesystem::path& file);

  // Says that a path is that of a job's own application. See `Locator::claim`.
  void claim(const EvaluatedText& path, const ApplicationKind& kind,
             const std::filesystem::path& base, const Configuration& configuration,
             bool is_from_properties = false);

  // The application that a path leads to. When it is null, a finding says why, unless the path
  // is not fully known.
  const xml::Element* find_application(const EvaluatedText& path, const ApplicationKind& kind,
                                       const std::filesystem::path& base,
                                       const Configuration& configuration);

  // The same for an `<include>`.
  const xml::Element* find_datasets(const EvaluatedText& path, const Configuration& configuration);

  // States the inferred mappings by which those two have found files.
  void report_inferred_sources() const { path_findings_.report_inferred(); }

  // The root of the file of defaults beside an application's file, if there is one.
  const xml::Element* defaults_beside(source::Span application, const ApplicationKind& kind);

  bool is_started(const std::filesystem::path& file) const;

  const std::filesystem::path& path_of(source::Span span) const;

  std::filesystem::path folder_of(source::Span span) const { return path_of(span).parent_path(); }

  // Relative to the project's root.
  std::string shown_path(const std::filesystem::path& file) const;

  const Context& context;
  Budget& budget;
  Locator& locator;
  el::Parser expression_parser;

  // Where to copy the sources to. Null unless they are wanted.
  ir::OozieSources* copies = nullptr;

  // Whether an error has hidden a file that starts coordinators, or which one it starts.
  bool has_lost_starts = false;

 private:
  struct Document {
    std::optional<xml::Element> root;

    // Nothing until it is loaded as an application.
    std::optional<bool> is_valid;
  };

  Document& load(const std::filesystem::path& file);
  const xml::Element* application_of_kind(const std::filesystem::path& file,
                                          const EvaluatedText& path, const ApplicationKind& kind);

  PathFindings path_findings_;
  xml::Parser xml_parser_;
  xml::ReadAhead read_ahead_;
  std::map<std::string, Document> documents_;
  std::map<std::pair<source::FileId, std::string_view>, const xml::Element*> defaults_;
};

}  // namespace pwc::frontend::oozie
