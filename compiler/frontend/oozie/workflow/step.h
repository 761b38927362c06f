// A step is a node of a workflow with one job's variables filled in.

#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/frontend/oozie/submission/application_reader.h"
#include "compiler/frontend/oozie/submission/latent_errors.h"
#include "compiler/frontend/oozie/workflow/functions.h"
#include "compiler/frontend/oozie/workflow/graph.h"
#include "runtime/plan/workflow.h"

namespace pwc::frontend::oozie::workflow {

// A part is a text or attribute within the node. It is named by its path: `script`,
// `prepare/delete/path`, `configuration/NAME`.
struct Part {
  std::string path;
  EvaluatedText evaluated;
  const xml::Text* source = nullptr;
};

inline constexpr std::string_view configuration_prefix = "configuration/";

// What a `<launcher>` holds becomes properties whose names start with this, as it does in Oozie.
inline constexpr std::string_view launcher_prefix = "oozie.launcher.";

// The paths of a `<credential>`'s properties start with this.
std::string prefix_of(const xml::Element& credential);

bool is_named(const xml::Element& credential, std::string_view name);

struct Step {
  const Node* node = nullptr;

  // This element says what an action does. For any other node, it is the node's own.
  const xml::Element* work = nullptr;

  // What `<global>` adds comes first, so a later part overrides an earlier one.
  std::vector<Part> parts;

  // Only the credentials that the action names are listed.
  std::vector<const xml::Element*> credentials;

  // The job can go on to these nodes, which for a decision may be fewer than all.
  std::vector<std::size_t> next;

  Reach reach = Reach::Success;

  // Whether the job comes here depends on a value that it has not been given.
  bool is_in_doubt = false;

  std::vector<MissingVariable> missing;
  std::optional<Obstacle> obstacle;

  // Only a `<sub-workflow>` has a callee.
  std::optional<plan::SubWorkflow> callee;

  // A finding says why Oozie cannot evaluate the node.
  bool has_mistake() const { return obstacle && obstacle->is_reported; }

  std::vector<const EvaluatedText*> all(std::string_view path) const;

  // The result is null for an attribute that is not there.
  const EvaluatedText* value_of(const xml::Text& text) const;
};

// A workflow's own `<global>` comes first, and then those of the callers that propagate their
// configuration to it.
using Globals = std::vector<const xml::Element*>;

Step evaluate_step(const Node& node, const xml::Element& workflow, const Globals& globals,
                   const Identity& identity, Submission& submission,
                   const Configuration& configuration);

// Every text and attribute below the element is evaluated, for the faults alone.
void evaluate_all(const xml::Element& element, const Identity& identity, ApplicationReader& reader);

}  // namespace pwc::frontend::oozie::workflow
