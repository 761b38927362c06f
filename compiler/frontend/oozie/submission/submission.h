// One `oozie job -run`: a properties file, and all that it starts.

#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "compiler/frontend/oozie/submission/configuration.h"
#include "compiler/frontend/oozie/submission/document_loader.h"
#include "compiler/frontend/oozie/submission/missing_variables.h"
#include "compiler/frontend/oozie/submission/properties_file.h"

namespace pwc::frontend::oozie {

struct Submission {
  // The properties file's lines, overlaid by `-D`, with the project's defaults in the gaps.
  Submission(DocumentLoader& shared, const std::optional<std::filesystem::path>& properties);

  // For checking a file by itself: every variable is unknown, and none is missing.
  explicit Submission(DocumentLoader& shared)
      : loader(shared), configuration(Configuration::open()) {}

  // This takes a job that was started with another loader over into a unit.
  Submission(DocumentLoader& own, const Submission& started, ir::Importer& importer);

  // Names the job after the application that it starts, and only then can leave out its secrets.
  void begin(const xml::Element& application);

  // Where the file last sets a key. Nowhere if it does not.
  source::Span line_of(std::string_view key) const;

  // Reports what has been gathered.
  void finish();

  DocumentLoader& loader;
  PropertiesFile file;
  Configuration configuration;

  // The same before any `${name}` was replaced, until the job begins.
  Configuration unresolved;

  // What the variables of its secrets are named after, and where the paths in those names start.
  std::string name;
  std::filesystem::path folder;

  // False when the properties file cannot be read.
  bool is_usable = true;

  // The line that names the application, if any does.
  source::Span start;

  std::vector<MissingVariable> missing;

  // The values that have had an error.
  std::set<source::Span> blamed;
};

// Fills in what an application brings itself: the defaults file beside it, and its `<parameters>`.
// Returns the parameters that are left without a value.
std::vector<MissingVariable> apply_defaults(Submission& submission, const xml::Element& application,
                                            const ApplicationKind& kind,
                                            Configuration& configuration);

}  // namespace pwc::frontend::oozie
