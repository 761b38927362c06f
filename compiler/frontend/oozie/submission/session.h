// What all Oozie jobs of one compilation share: the files, each read and checked once.

#pragma once

#include <array>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "compiler/frontend/context.h"
#include "compiler/frontend/oozie/el/syntax.h"
#include "compiler/frontend/oozie/submission/locator.h"
#include "compiler/frontend/oozie/submission/written.h"
#include "compiler/frontend/oozie/xml/parse.h"
#include "compiler/frontend/oozie/xml/read_ahead.h"

namespace pwc::ir {
struct OozieSources;
}

namespace pwc::frontend::oozie {

// A kind of application.
struct ApplicationKind {
  std::string_view noun;
  std::string_view root;
  std::string_view default_name;
  std::string_view defaults_file;
  std::string_view path_property;
};

inline constexpr ApplicationKind bundle_kind{"bundle", "bundle-app", "bundle.xml",
                                             "bundle-config-default.xml",
                                             "oozie.bundle.application.path"};

inline constexpr ApplicationKind coordinator_kind{"coordinator", "coordinator-app",
                                                  "coordinator.xml", "coord-config-default.xml",
                                                  "oozie.coord.application.path"};

inline constexpr ApplicationKind workflow_kind{"workflow", "workflow-app", "workflow.xml",
                                               "config-default.xml", "oozie.wf.application.path"};

// From the outermost.
inline constexpr std::array application_kinds{&bundle_kind, &coordinator_kind, &workflow_kind};

class Session {
 public:
  // `expected` are the XML files that are going to be asked for, as nearly in order as is known.
  Session(const Context& compilation, std::vector<source::FileId> expected)
      : context(compilation),
        locator(compilation.settings, compilation.inputs, budget),
        read_ahead_(compilation.files, std::move(expected)) {}

  // The root of a well-formed file. Otherwise null, and that has been reported.
  const xml::Element* document(const std::filesystem::path& file);

  // The same, for a file that fits its schema. It then counts as started.
  const xml::Element* application(const std::filesystem::path& file);

  // The application that a path leads to. When it is null, a finding says why, unless the path
  // is not fully known.
  const xml::Element* find_application(const Written& path, const ApplicationKind& kind,
                                       const std::filesystem::path& base, bool is_own = false);

  // The root of the file of defaults beside an application's file, if there is one.
  const xml::Element* defaults_beside(source::Span application, const ApplicationKind& kind);

  bool is_started(const std::filesystem::path& file) const;

  void report_missing(const Written& path, const Location& location, std::string_view noun);

  const std::filesystem::path& path_of(source::Span span) const;

  std::filesystem::path folder_of(source::Span span) const { return path_of(span).parent_path(); }

  // Relative to the project's root.
  std::string shown_path(const std::filesystem::path& file) const;

  const Context& context;
  Budget budget;
  Locator locator;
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
  const xml::Element* application_of_kind(const std::filesystem::path& file, const Written& path,
                                          const ApplicationKind& kind);
  void report_remote(const Written& path, const ApplicationKind& kind);

  xml::Parser xml_parser_;
  xml::ReadAhead read_ahead_;
  std::map<std::string, Document> documents_;
  std::map<std::pair<source::FileId, std::string_view>, const xml::Element*> defaults_;
  std::set<std::string> remote_paths_;
};

}  // namespace pwc::frontend::oozie
