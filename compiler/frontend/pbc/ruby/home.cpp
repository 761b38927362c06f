#include "compiler/frontend/pbc/ruby/home.h"

#include <algorithm>
#include <initializer_list>

#include <fmt/core.h>

#include "compiler/diagnostics/rules/pbc.h"
#include "compiler/frontend/pbc/ruby/session.h"

namespace pwc::frontend::pbc {

void check_use_of_home(const Call& call, const Value& result) {
  const std::string& home = call.machine.session().context.settings.root.native();

  const auto is_called = [&](std::initializer_list<std::string_view> names) {
    return std::ranges::find(names, call.name) != names.end();
  };
  const auto starts_at_home = [&](const Value& value) {
    return value.is<String>() && value.as<String>()->text.literal_before(0).starts_with(home);
  };
  const auto is_home = [&](const Value& value) {
    return starts_at_home(value) && value.as<String>()->text == ir::Text(home);
  };

  bool depends = false;
  if (is_home(call.self)) {
    depends = is_called({"split", "scan", "partition", "rpartition", "[]", "slice", "include?",
                         "=~", "!~", "match", "match?", "size", "length"}) ||
              (is_called({"sub", "gsub", "tr", "delete"}) && !starts_at_home(result));
  } else if (call.self.is<Class>() && is_called({"basename", "dirname", "split"})) {
    depends = is_home(call[0]);
  } else if (call.self.is<Class>() && is_called({"expand_path", "absolute_path"})) {
    const bool is_relative = call[0].is<String>() && !call.text(0).literal().starts_with('/');
    depends = starts_at_home(call[is_relative ? 1 : 0]) && !starts_at_home(result);
  }

  if (depends) {
    call.machine.fail(
        diagnostics::rules::depends_on_checkout,
        fmt::format("`{}` of `$home` depends on where the project is checked out", call.name),
        "write a folder beside the project as \"#{$home}/../NAME\", and pass a name with `-D`");
  }
}

}  // namespace pwc::frontend::pbc
