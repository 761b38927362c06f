// The secrets that one compilation leaves out, each with the variable that a run takes it from.

#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "compiler/diagnostics/diagnostics.h"
#include "compiler/ir/texts.h"
#include "compiler/secrets/found.h"
#include "compiler/secrets/names.h"

namespace pwc::secrets {

// The properties that only their use shows to be secrets, as `<password>${x}</password>` does. By
// then a copy may be in the plan, so the sources are compiled again with what has been learnt.
class LearntProperties {
 public:
  // `place` is where the value is written, which is nowhere for `-D`.
  void add(const std::string& name, source::Span place);
  bool contains(const std::string& name, source::Span place) const;

  std::size_t size() const { return places_.size() + names_.size(); }

 private:
  std::set<source::Span> places_;
  std::set<std::string> names_;
};

struct Secret {
  // Its job, and then where in the job it is. Empty if it is the same for all jobs.
  std::vector<std::string> scope;

  std::string name;
  std::string value;
  source::Span place;
};

class Ledger {
 public:
  Ledger(const project::SecretSettings& settings, LearntProperties& properties, ir::Texts& texts,
         diagnostics::Diagnostics& out)
      : names(settings), learnt(properties), texts_(texts), out_(out) {}

  // As `find_in_setting`, with what has been learnt. `place` is where the value is written.
  Finds find_in_property(const std::string& name, std::string_view value, source::Span place) const;

  // Gives what stands for it in the plan, and reports the variable.
  ir::Text leave_out(Secret secret);

  // Reports one for whose sake its file stays out of the plan.
  void keep_file_out(const Found& found, source::Span place);

  // Reports one that has to stay where it is.
  void point_out(const Found& found, source::Span place);

  // The value that the sources have for each variable.
  std::map<std::string, std::string> variables() const;

  // By place, and with those that were only pointed out.
  const std::multimap<source::Span, std::string>& values() const { return values_; }

  // The values that have been left out of the text at a place.
  std::set<std::string> left_out_at(source::Span place) const;

  const Names names;
  LearntProperties& learnt;

 private:
  std::string free_variable_for(const Secret& secret) const;
  void keep_value(source::Span place, std::string_view value);

  ir::Texts& texts_;
  diagnostics::Diagnostics& out_;
  std::map<std::string, Secret> left_out_;
  std::map<source::Span, std::set<std::string>> left_out_by_place_;
  std::multimap<source::Span, std::string> values_;

  // A PBC file is evaluated many times over. These are the variables and names that have a finding.
  std::set<std::pair<std::string, source::Span>> reported_;
};

// Where several have one name, the later ones become `password 2` and so on. Comments do not count.
void number_namesakes(Finds& finds);

// Puts what `stand_in` gives in the place of each find. `searched` has the bytes of `text` as
// `ir::MaskedText` gives them.
ir::Text replace_finds(const ir::Text& text, std::string_view searched, const Finds& finds,
                       const std::function<ir::Text(const Found&)>& stand_in);

}  // namespace pwc::secrets
