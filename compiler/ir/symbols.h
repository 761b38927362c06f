// An editor asks what a name means. An outline says where one file writes its names, and these
// symbols add what only compiling shows: where a variable is set, where a path leads, and what a
// piece of source comes to. A unit has them only on request.

#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "compiler/ir/text.h"
#include "compiler/source/location.h"
#include "runtime/plan/expression.h"
#include "runtime/time/day_set.h"

namespace pwc::ir {

struct Unit;

class Symbols {
 public:
  struct Variable {
    std::string name;

    // The place is in the entry that sets the variable, if a file has one.
    source::Location place;

    std::optional<Text> value;
  };

  // A scope has the variables that a file gets from the job that uses it.
  struct Scope {
    source::FileId file = source::FileId::None;
    std::vector<Variable> variables;
  };

  // A link is a path in the sources, with the absolute path of the file that it stands for.
  struct Link {
    source::Location place;
    std::string target;

    // An included file shares its names with the one that includes it.
    bool is_included = false;
  };

  struct Value {
    Text text;

    // The value holds on these dates, or on all if this is null.
    std::shared_ptr<const time::DaySet> days;
  };

  void add_scope(Scope scope) { scopes_.push_back(std::move(scope)); }

  void add_link(source::Location place, std::string target, bool is_included = false);

  // A place in a loop has several values, of which the first few are kept.
  bool has_room_at(source::Location place) const;
  void add_value(source::Location place, const Text& text, const time::DaySet* days = nullptr);

  // The symbols take what they need of the finished unit, so that linking need not change them.
  void finish(const Unit& unit);

  const std::vector<Scope>& scopes() const { return scopes_; }

  const std::map<source::Location, std::vector<Link>>& links() const { return links_; }

  const std::map<source::Location, std::vector<Value>>& values() const { return values_; }

  // The unit has loaded these files.
  const std::vector<source::FileId>& files() const { return files_; }

  // The holes of the values refer to these.
  const plan::Expressions& expressions() const { return expressions_; }

 private:
  std::vector<Scope> scopes_;
  std::map<source::Location, std::vector<Link>> links_;
  std::map<source::Location, std::vector<Value>> values_;
  std::vector<source::FileId> files_;
  plan::Expressions expressions_;

  // Values in a row mostly hold on the same dates.
  std::shared_ptr<const time::DaySet> last_days_;
};

}  // namespace pwc::ir
