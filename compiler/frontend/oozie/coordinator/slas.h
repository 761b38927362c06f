// Oozie's SLAs become the deadlines of a coordinator's actions. No job fails to compile for the
// sake of one: what cannot be kept is left out, with a warning.

#pragma once

#include <vector>

#include "compiler/frontend/oozie/coordinator/action_functions.h"
#include "compiler/frontend/oozie/workflow/written_sla.h"

namespace pwc::frontend::oozie::coordinator {

// The two lists are as in `plan::Action` and `ir::Origin`.
struct KeptSlas {
  std::vector<plan::Sla> slas;
  std::vector<ir::SlaOrigin> origins;
};

// `action` is the coordinator's `<action>`, and `name` is what Oozie calls the coordinator.
KeptSlas keep_slas(const xml::Element& action, const std::string& name,
                   const ActionFunctions& functions,
                   const std::vector<workflow::WrittenSla>& of_workflows);

}  // namespace pwc::frontend::oozie::coordinator
