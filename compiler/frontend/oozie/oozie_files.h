// Tells Oozie's files from the other XML and properties that a project holds.

#pragma once

#include <filesystem>
#include <vector>

#include "compiler/frontend/context.h"
#include "compiler/frontend/oozie/xml/document.h"
#include "compiler/frontend/workers.h"

namespace pwc::frontend::oozie {

struct OozieFiles {
  // Those that name an application.
  std::vector<std::filesystem::path> properties;

  std::vector<std::filesystem::path> bundles;
  std::vector<std::filesystem::path> coordinators;
  std::vector<std::filesystem::path> workflows;
  std::vector<std::filesystem::path> datasets;

  // Of all these together.
  std::size_t bytes = 0;

  // The first of them. Null when there are none.
  const std::filesystem::path* first() const;
};

// A file that is broken, or is not UTF-8, is still known by what can be read of it. If `documents`
// is given, the XML is parsed into it meanwhile, since the jobs are started on one core.
OozieFiles find_oozie_files(const Context& context, const Workers& workers,
                            xml::Documents* documents = nullptr);

// The project's files that the PATHs leave out.
project::Inputs unchosen_inputs(const Context& context);

}  // namespace pwc::frontend::oozie
