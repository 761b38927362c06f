// Oozie's files have to be told from the other XML and properties that a project holds.

#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include "compiler/frontend/context.h"
#include "compiler/frontend/oozie/xml/document.h"
#include "compiler/frontend/workers.h"

namespace pwc::frontend::oozie {

struct OozieFiles {
  // A file of properties, or a `<configuration>`, is listed only if it names an application.
  std::vector<std::filesystem::path> properties;

  std::vector<std::filesystem::path> bundles;
  std::vector<std::filesystem::path> coordinators;
  std::vector<std::filesystem::path> workflows;
  std::vector<std::filesystem::path> datasets;

  // The size is that of all these files together.
  std::size_t bytes = 0;

  // The result is null when all the lists are empty.
  const std::filesystem::path* first() const;
};

// The text is that of a file of properties.
bool names_application(std::string_view text);

// The name of such a file ends in `.xml` or `.properties`.
bool may_be_oozies(const std::filesystem::path& file);

// A file that is broken, or is not UTF-8, is still known by what can be read of it. If `documents`
// is given, the XML is parsed into it meanwhile, since the jobs are started on one core.
OozieFiles find_oozie_files(const Context& context, const Workers& workers,
                            xml::Documents* documents = nullptr);

// The unchosen inputs are the project's files that the PATHs leave out.
project::Inputs unchosen_inputs(const Context& context);

// These are the files named pom.xml in the project, and in the folders around it that may be read.
std::vector<std::filesystem::path> find_poms(const Context& context,
                                             const project::Inputs& unchosen);

}  // namespace pwc::frontend::oozie
