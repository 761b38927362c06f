#pragma once

#include <vector>

#include "compiler/frontend/oozie/coordinator/coordinator.h"

namespace pwc::frontend::oozie {

// The enabled coordinators of a bundle, each with the bundle's properties under those of its entry.
std::vector<coordinator::Start> start_bundle(const xml::Element& bundle, Submission& submission);

}  // namespace pwc::frontend::oozie
