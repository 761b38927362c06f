// Oozie applications as they are written, for the back end that writes Oozie again. A plan has what
// they come to, but not the expressions and the action types that a server needs.

#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "compiler/source/span.h"
#include "runtime/plan/plan.h"

namespace pwc::ir {

// An XML element. Its texts are trimmed, and hold their `${...}`.
struct Markup {
  // Without a prefix.
  std::string name;

  std::string text;
  std::vector<std::pair<std::string, std::string>> attributes;
  std::vector<Markup> children;

  // The namespace's URI. Empty for that of its parent.
  std::string space;

  // Of the text.
  source::Span span;
};

// A workflow with all that it calls and brings, laid out as one folder that can be deployed
// anywhere. Paths start at that folder.
struct WorkflowFolder {
  struct Document {
    std::string path;
    Markup root;

    // "sales/workflow.xml:1".
    std::string source_line;
  };

  // Workflows and their defaults. The first is `workflow.xml`, and there is none when the workflow
  // is remote.
  std::vector<Document> documents;

  // Scripts and libraries, as their bytes are.
  std::map<std::string, std::string> files;

  // What the workflows expect beside them, and the project does not hold or has a secret in.
  std::set<std::string> absent_files;
};

struct OozieApplication {
  // Of its root element.
  source::Span span;

  // Defaults are filled in, and values substituted as far as they go.
  std::map<std::string, std::string> properties;

  // The properties that stand for secrets. They are left out, and read with `conf`. Each has a text
  // that is the same in two applications only if they mean the same secret.
  std::map<std::string, std::string> secrets;

  WorkflowFolder folder;
};

struct OozieDataset {
  std::string name;
  time::Recurrence instances;
  time::Zone zone;

  // After its first evaluation, so with its `${YEAR}`.
  std::string uri_template;

  std::string done_flag;
};

// Its schedule, controls and kick-off time are those of its job.
struct OozieCoordinator {
  OozieApplication application;

  // What `coord:name()` gives.
  std::string name;

  // The processing zone, in seconds east of UTC. Every time that is written out is in it.
  std::int64_t clock = 0;

  time::Zone zone;
  bool is_critical = false;

  // Those that its events name, wherever they were declared.
  std::vector<OozieDataset> datasets;

  // `<data-in>` and `<data-out>`.
  std::vector<Markup> inputs;
  std::vector<Markup> outputs;

  // The children of `<input-logic>`, and of the action's `<configuration>`.
  std::vector<Markup> logic;
  std::vector<Markup> configuration;

  std::optional<Markup> sla;
};

// A workflow that no coordinator starts, and so is no job of the plan.
struct OozieWorkflowJob {
  // The path of the file that starts it, or else its own, without the extension.
  std::string name;

  bool has_properties_file = false;
  OozieApplication application;
};

struct OozieSources {
  std::map<plan::JobId, OozieCoordinator> coordinators;
  std::vector<OozieWorkflowJob> workflows;

  // The rules of the warnings and notes that these sources get.
  std::set<std::string> lints;
};

}  // namespace pwc::ir
