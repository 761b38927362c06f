// Which built-in methods the random programs call.

#pragma once

#include <algorithm>
#include <array>
#include <set>
#include <string>
#include <string_view>

#include "compiler/frontend/pbc/builtins/builtins.h"
#include "compiler/frontend/pbc/ruby/lift.h"
#include "tests/compiler/frontend/pbc/test_program.h"

namespace pwc::frontend::pbc {

class MethodCoverage {
 public:
  // Patriot's words for jobs are not among the built-ins.
  MethodCoverage() {
    Library library;
    add_builtins(library);

    for (const std::string_view type : library.names()) {
      expect(library.find(type)->methods, std::string(type) + "#");
      expect(library.find(type)->class_methods, std::string(type) + ".");
    }
    total_ = missing_.size();
  }

  // Notes the calls that the program makes on the first of `days`.
  void watch(const std::filesystem::path& path, time::DateRange days) {
    TestProgram program(path);

    program.session().on_builtin_call = [&](const Method& method, const Call& call) {
      const std::string name = full_name(method, call);
      if (missing_.contains(name) && is_written(call) && uses_date(call)) {
        missing_.erase(name);
      }
    };
    program.evaluate(time::DaySet(days));
  }

  // Whether the code may call a method that is still missing.
  bool may_gain_from(std::string_view code) const {
    return std::ranges::any_of(missing_, [&](std::string_view name) {
      return is_named_in(code, name.substr(name.find_first_of("#.") + 1));
    });
  }

  std::size_t total() const { return total_; }

  const std::set<std::string>& missing() const { return missing_; }

 private:
  // The methods that no program need call, by the start of their names.
  static constexpr std::array<std::string_view, 21> exceptions{
      // They print a note, which is no part of a plan. `puts` is what `ruby_programs` runs on.
      "Kernel#puts", "Kernel#print", "Kernel#printf", "Kernel#p", "Kernel#pp", "Kernel#warn",
      "IO::Console#", "Patriot::Logger#",

      // They need a file, which `ruby_programs` has, or only the code of a template calls them.
      "File#", "Kernel#load", "Kernel#require_relative", "Kernel#__dir__", "ERB::Rendering#",
      "Digest::Base#file", "Digest::Base.file",

      // They only define methods.
      "Forwardable#", "Singleton.",

      // They only refuse, since Ruby would write an address.
      "Object#to_s", "Object#inspect",

      // They only refuse, for all that such an object cannot do.
      "Digest::Bytes#method_missing", "Integer::Long#method_missing"};

  void expect(const MethodTable& methods, const std::string& owner) {
    for (const std::string_view method : methods.names()) {
      const std::string name = owner + std::string(method);

      if (std::ranges::count(exceptions, name) + std::ranges::count(exceptions, owner) == 0) {
        missing_.insert(name);
      }
    }
  }

  static std::string full_name(const Method& method, const Call& call) {
    const Class* type =
        method.owner->attached != nullptr ? Value(*method.owner->attached).as<Class>() : nullptr;
    return (type != nullptr ? type->name + "." : method.owner->name + "#") + std::string(call.name);
  }

  // Whether the program makes the call itself, and no other built-in on its behalf. Only Ruby
  // itself calls the hooks.
  static bool is_written(const Call& call) {
    constexpr std::array hooks{"initialize", "initialize_copy", "method_missing",     "inherited",
                               "included",   "extended",        "respond_to_missing?"};

    const std::string_view code = call.machine.session().context.files.text(call.machine.place);
    return std::ranges::count(hooks, call.name) > 0 || is_named_in(code, call.name);
  }

  // `-@`, `[]` and `default=` are written in parts.
  static bool is_named_in(std::string_view code, std::string_view method) {
    return code.find(method.substr(0, method.find_first_of("@]=", 1))) != std::string_view::npos;
  }

  // A call on a value counts only if an operand depends on the date. What other objects hold, such
  // as a Set or a MatchData, cannot be seen from here.
  static bool uses_date(const Call& call) {
    const Value& self = call.self;
    const bool is_value = self.is<Object>()
                              ? self.is<String>() || self.is<Symbol>() || self.is<Array>() ||
                                    self.is<Hash>() || self.is<Range>() || self.is<Time>()
                              : self.is_truthy() && !self.is<bool>();

    const auto varies = [&](const Value& operand) { return !is_constant(call.machine, operand); };
    return !is_value || varies(self) || std::ranges::any_of(call.arguments, varies);
  }

  std::set<std::string> missing_;
  std::size_t total_ = 0;
};

}  // namespace pwc::frontend::pbc
