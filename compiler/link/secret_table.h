#pragma once

#include <deque>
#include <map>
#include <set>
#include <string>
#include <utility>

#include "compiler/ir/unit.h"
#include "compiler/secrets/collector.h"

namespace pwc::link {

// The table holds the secrets of all units. A variable belongs to the first secret that asks for
// it.
class SecretTable {
 public:
  // Where a variable is another secret's, an error takes the place of the note among `findings`.
  void add(const ir::Secrets& secrets, std::deque<diagnostics::Diagnostic>& findings);

  // Each variable maps to the value that the sources have for it.
  std::map<std::string, std::string> variables() const;

  const std::set<std::pair<source::Location, std::string>>& values() const { return values_; }

  const secrets::Learnt& learnt() const { return learnt_; }

 private:
  std::map<std::string, ir::SecretVariable> owners_;
  std::set<std::pair<source::Location, std::string>> values_;
  secrets::Learnt learnt_;
};

}  // namespace pwc::link
