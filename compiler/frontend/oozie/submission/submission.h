// A submission is one `oozie job -run`: a properties file, and all that it starts.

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
  // The properties file's lines are overlaid by `-D`, and the project's defaults fill the gaps.
  Submission(DocumentLoader& shared, const std::optional<std::filesystem::path>& properties);

  // When a file is checked by itself, every variable is unknown, and none is missing.
  explicit Submission(DocumentLoader& shared)
      : loader(shared), configuration(Configuration::open()) {}

  // This takes a job that was started with another loader over into a unit.
  Submission(DocumentLoader& own, const Submission& started, ir::Importer& importer);

  // Names the job after the application that it starts, and only then can leave out its secrets.
  void begin(const xml::Element& application);

  // The location is where the file last sets the key, and has no place if it never does.
  source::Location line_of(std::string_view key) const;

  // Jobs that share a name are told apart by this: the path of the file that starts the job, from
  // the root and without `.properties`.
  std::string name_of_file() const;

  // All that has been gathered is reported now.
  void finish();

  DocumentLoader& loader;
  PropertiesFile file;
  Configuration configuration;

  // Until the job begins, this holds the configuration before any `${name}` was replaced.
  Configuration unresolved;

  // The variables of the job's secrets are named after `name`, and the paths in those names start
  // at `folder`.
  std::string name;
  std::filesystem::path folder;

  // A submission is unusable when its properties file cannot be read.
  bool is_usable = true;

  // This line names the application, if any does.
  source::Location start;

  std::vector<MissingVariable> missing;

  // These values have had an error.
  std::set<source::Location> blamed;
};

// An application brings its own defaults, in the file beside it and in its `<parameters>`. The
// result lists the parameters that are left without a value.
std::vector<MissingVariable> apply_defaults(Submission& submission, const xml::Element& application,
                                            const ApplicationKind& kind,
                                            Configuration& configuration);

}  // namespace pwc::frontend::oozie
