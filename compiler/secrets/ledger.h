// A ledger keeps the secrets that one unit leaves out, each with the variable that a run takes it
// from.

#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "compiler/ir/unit.h"
#include "compiler/secrets/found.h"
#include "compiler/secrets/names.h"

namespace pwc::secrets {

// This is what an earlier pass over all the units has shown.
struct Learnt {
  ir::LearntProperties properties;

  // These are the values that any job has left out of the text at a place. Jobs share files, and
  // the copy of a file must hold no job's secret.
  std::map<source::Span, std::set<std::string>> left_out;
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
  Ledger(const project::SecretSettings& settings, const Learnt& learnt, ir::Unit& unit)
      : names(settings), learnt_(learnt), unit_(unit) {}

  // Namesakes are numbered on from those in `earlier`, the ledger of the step that started the job.
  void continue_from(const Ledger& earlier) { earlier_ = &earlier; }

  // This notes that a property is a secret. `place` is where its value is written, if anywhere.
  void learn(const std::string& name, source::Span place);

  // As `find_in_setting`, with what has been learnt. `place` is where the value is written.
  Finds find_in_property(const std::string& name, std::string_view value, source::Span place) const;

  // Gives what stands for it in the plan, and reports the variable.
  ir::Text leave_out(Secret secret);

  // Reports one for whose sake its file stays out of the plan.
  void keep_file_out(const Found& found, source::Span place);

  // Reports one that has to stay where it is.
  void point_out(const Found& found, source::Span place);

  // The values that have been left out of the text at a place.
  std::set<std::string> left_out_at(source::Span place) const;

  const Names names;

 private:
  std::string free_variable_for(const Secret& secret) const;
  const Secret* owner_of(const std::string& variable) const;

  const Learnt& learnt_;
  ir::Unit& unit_;
  const Ledger* earlier_ = nullptr;
  std::map<std::string, Secret> owners_;

  // A PBC file is evaluated many times over, so these tell what has a finding already.
  std::set<std::tuple<std::string, source::Span, std::string>> left_out_;
  std::set<std::pair<std::string, source::Span>> pointed_out_;
};

// A search of a file gives the place of the value, and a search of a property that of all its text.
bool is_same_place(source::Span one, source::Span other);

// Where several have one name, the later ones become `password 2` and so on. Comments do not count.
void number_namesakes(Finds& finds);

// Puts what `stand_in` gives in the place of each find. `searched` has the bytes of `text` as
// `ir::MaskedText` gives them.
ir::Text replace_finds(const ir::Text& text, std::string_view searched, const Finds& finds,
                       const std::function<ir::Text(const Found&)>& stand_in);

}  // namespace pwc::secrets
