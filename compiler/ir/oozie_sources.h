// Oozie applications are kept as they are written, for the back end that writes Oozie again. A plan
// has what they come to, but not the expressions and the action types that a server needs.

#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "compiler/source/location.h"
#include "runtime/plan/plan.h"

namespace pwc::ir {

// Markup is one XML element. Its texts are trimmed, and hold their `${...}`.
struct Markup {
  // The name has no prefix.
  std::string name;

  std::string text;
  std::vector<std::pair<std::string, std::string>> attributes;
  std::vector<Markup> children;

  // The namespace is given by its URI, and is empty if it is the parent's.
  std::string space;

  // The location is that of the text.
  source::Location location;
};

// A workflow and all that it calls and brings are laid out as one folder that can be deployed
// anywhere. Paths start at that folder.
struct WorkflowFolder {
  struct Document {
    std::string path;
    Markup root;

    // The line is written as in "sales/workflow.xml:1".
    std::string source_line;
  };

  // The documents are workflows and their defaults. The first is `workflow.xml`, and there is none
  // when the workflow is remote.
  std::vector<Document> documents;

  // Scripts and libraries are kept byte for byte.
  std::map<std::string, std::string> files;

  // The workflows expect these files beside them, but the project lacks them or they hold a secret.
  std::set<std::string> absent_files;
};

struct OozieApplication {
  // The location is that of the root element.
  source::Location location;

  // Defaults are filled in, and values substituted as far as they go.
  std::map<std::string, std::string> properties;

  // The properties that stand for secrets are left out, and read with `conf`. Each has a text that
  // is the same in two applications only if they mean the same secret.
  std::map<std::string, std::string> secrets;

  WorkflowFolder folder;
};

struct OozieDataset {
  std::string name;
  time::Recurrence instances;
  time::Zone zone;

  // The template has had its first evaluation, so it still has its `${YEAR}`.
  std::string uri_template;

  std::string done_flag;
};

// A coordinator's schedule, controls and kick-off time are those of its job.
struct OozieCoordinator {
  OozieApplication application;

  // The name is what `coord:name()` gives.
  std::string name;

  // The clock is the processing zone, in seconds east of UTC. Every time is written out in it.
  std::int64_t clock = 0;

  time::Zone zone;
  bool is_critical = false;

  // The list has the datasets that the events name, wherever they were declared.
  std::vector<OozieDataset> datasets;

  // The events are the `<data-in>` and `<data-out>` elements.
  std::vector<Markup> inputs;
  std::vector<Markup> outputs;

  // The lists hold the children of `<input-logic>`, and of the action's `<configuration>`.
  std::vector<Markup> logic;
  std::vector<Markup> configuration;

  std::optional<Markup> sla;
};

// No coordinator starts this workflow, so it has no schedule.
struct OozieWorkflowJob {
  // The name is the path of the file that starts the workflow, or else the workflow's own, without
  // the extension.
  std::string name;

  bool has_properties_file = false;
  OozieApplication application;
};

struct OozieSources {
  std::map<plan::JobId, OozieCoordinator> coordinators;
  std::vector<OozieWorkflowJob> workflows;

  // The set names the rules of the warnings and notes that these sources get.
  std::set<std::string> lints;
};

}  // namespace pwc::ir
