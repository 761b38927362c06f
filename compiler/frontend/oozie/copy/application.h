// Oozie's sources are copied into the IR, for the Oozie back end.

#pragma once

#include <vector>

#include "compiler/frontend/oozie/submission/submission.h"
#include "compiler/ir/oozie_sources.h"

namespace pwc::frontend::oozie::copy {

ir::Markup markup_of(const xml::Element& element);

// A workflow is paired with the properties that it gets.
struct WorkflowStart {
  // The workflow is null when it is remote.
  const xml::Element* workflow = nullptr;

  Configuration configuration;
};

// The application `root` is given `properties`. Secrets are taken out of `others` too, which are
// the copies that the caller has made of its parts.
ir::OozieApplication application_of(const xml::Element& root, const Configuration& properties,
                                    WorkflowStart start, Submission& submission,
                                    std::vector<ir::Markup>& others);

// If copies are wanted, this adds a workflow that a properties file starts, or that nothing does.
void add_workflow_job(const xml::Element& workflow, Submission& submission);

}  // namespace pwc::frontend::oozie::copy
