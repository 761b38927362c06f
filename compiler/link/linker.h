// The linker merges units into the program of a whole project. The result depends on the units and
// their order, and on nothing else.

#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>
#include <tuple>

#include "compiler/ir/importer.h"
#include "compiler/ir/unit.h"
#include "compiler/link/secret_table.h"

namespace pwc::link {

class Linker {
 public:
  Linker(ir::Program& program, source::Files& files, diagnostics::Diagnostics& findings)
      : program_(program), files_(files), findings_(findings) {}

  void add(const ir::Unit& unit);

  const SecretTable& secrets() const { return secrets_; }

 private:
  void add_attachments(const ir::Program& part, ir::Importer& importer);
  void add_oozie_sources(ir::OozieSources sources);
  void add_jobs(const ir::Program& part, ir::Importer& importer);

  ir::Program& program_;
  source::Files& files_;
  diagnostics::Diagnostics& findings_;
  std::set<std::tuple<const diagnostics::Rule*, source::Location, std::string>> seen_findings_;
  SecretTable secrets_;
  std::map<std::shared_ptr<const std::string>, plan::StringId> attachments_;
};

}  // namespace pwc::link
