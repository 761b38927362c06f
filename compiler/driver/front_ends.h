#pragma once

#include <cstdint>

#include "compiler/driver/compile.h"
#include "compiler/frontend/unit_builder.h"
#include "compiler/frontend/workers.h"

namespace pwc::driver {

// The front ends compile a project that has just been opened. They take from the options' cache
// each unit that would come out the same.
class FrontEnds {
 public:
  FrontEnds(const project::Request& request, const Compilation& opened, const Options& options);

  // The first unit is that of the settings. Those of PBC follow, and then those of Oozie.
  void run(const secrets::Learnt& learnt, const frontend::UnitSink& sink) const;

 private:
  frontend::Environment environment(const secrets::Learnt& learnt,
                                    const source::Files& files) const;

  void compile_settings(const secrets::Learnt& learnt, const frontend::UnitSink& sink) const;
  void compile_pbc(const secrets::Learnt& learnt, const frontend::UnitSink& sink) const;
  void compile_oozie(const secrets::Learnt& learnt, const frontend::UnitSink& sink) const;

  const project::Project& project_;
  const source::Files& files_;
  const Options& options_;
  frontend::Workers workers_;
  std::uint64_t fingerprint_;
};

}  // namespace pwc::driver
