// One `oozie job -run`: a properties file, and all that it starts.

#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <vector>

#include "compiler/frontend/oozie/submission/configuration.h"
#include "compiler/frontend/oozie/submission/missing.h"
#include "compiler/frontend/oozie/submission/properties_file.h"
#include "compiler/frontend/oozie/submission/session.h"

namespace pwc::frontend::oozie {

struct Submission {
  // The properties file's lines, overlaid by `-D`.
  Submission(Session& shared, const std::optional<std::filesystem::path>& properties);

  // For checking a file by itself: every variable is unknown, and none is missing.
  explicit Submission(Session& shared) : session(shared), configuration(Configuration::open()) {}

  // Where the file last sets a key. Nowhere if it does not.
  source::Span line_of(std::string_view key) const;

  // Reports what has been gathered.
  void finish();

  Session& session;
  PropertiesFile file;
  Configuration configuration;

  // False when the properties file cannot be read.
  bool is_usable = true;

  // The line that names the application, if any does.
  source::Span start;

  std::vector<Missing> missing;

  // The values that have had an error.
  std::set<source::Span> blamed;
};

// Fills in what an application brings itself: the defaults file beside it, and its `<parameters>`.
// Returns the parameters that are left without a value.
std::vector<Missing> apply_defaults(Session& session, const xml::Element& application,
                                    const ApplicationKind& kind, Configuration& configuration);

}  // namespace pwc::frontend::oozie
