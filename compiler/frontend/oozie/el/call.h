#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/frontend/oozie/el/value.h"
#include "compiler/source/location.h"

namespace pwc::frontend::oozie::el {

// A call's arguments are known, and have the types that its signature asks for.
struct Call {
  std::string_view name;
  std::vector<Value> arguments;
  source::Location location;

  ir::Number integer(std::size_t index) const { return arguments[index].number; }

  const ir::Text& text(std::size_t index) const { return arguments[index].text; }

  // A word is a string that has to be the same on every run.
  const std::string& word(std::size_t index) const {
    if (!text(index).is_constant()) {
      throw Inexpressible{"an argument of `" + std::string(name) +
                          "` that changes from run to run"};
    }
    return text(index).expect_constant();
  }
};

}  // namespace pwc::frontend::oozie::el
