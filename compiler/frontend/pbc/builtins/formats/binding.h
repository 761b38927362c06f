#pragma once

#include <memory>
#include <string>
#include <utility>

#include "compiler/frontend/pbc/interpreter/generated_code.h"

namespace pwc::frontend::pbc::formats {

// A binding is a place in the code, at which more code can be run.
struct Binding final : Object {
  explicit Binding(std::shared_ptr<Frame> its_frame) : frame(std::move(its_frame)) {}

  std::string_view class_name() const override { return "Binding"; }

  // The variable hides any other of its name from the code that is run here.
  void add_variable(Machine& machine, const std::string& name, const Value& value);

  Value run(Machine& machine, GeneratedCode& code) const;

  std::shared_ptr<Frame> frame;
  int added_variables = 0;
};

// The binding is a new one at Ruby's top level.
Binding& top_level_binding(Machine& machine);

Binding& expect_binding(Machine& machine, const Value& value);

}  // namespace pwc::frontend::pbc::formats
