// A collector keeps the secrets that one unit leaves out, each with the variable that a run takes
// it from.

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

// An earlier pass over all the units has shown these facts.
struct Learnt {
  ir::LearntProperties properties;

  // Each place maps to the values that any job has left out of the text there. Jobs share files,
  // and the copy of a file must hold no job's secret.
  std::map<source::Location, std::set<std::string>> left_out;
};

struct Secret {
  // The scope names the job, and then where in the job the secret is. It is empty if the secret is
  // the same for all jobs.
  std::vector<std::string> scope;

  std::string name;
  std::string value;
  source::Location place;
};

class Collector {
 public:
  Collector(const project::SecretSettings& settings, const Learnt& learnt, ir::Unit& unit)
      : names(settings), learnt_(learnt), unit_(unit) {}

  // Namesakes are numbered on from those in `earlier`, the collector of the step that started the
  // job.
  void continue_from(const Collector& earlier) { earlier_ = &earlier; }

  // The property is noted as a secret. `place` is where its value is written, if anywhere.
  void learn(const std::string& name, source::Location place);

  // The search is that of `find_in_setting`, with what has been learnt. The value is written at
  // `place`.
  Finds find_in_property(const std::string& name, std::string_view value,
                         source::Location place) const;

  // The result stands for the secret in the plan, and a note names its variable.
  ir::Text leave_out(Secret secret);

  // A finding says that the secret's file stays out of the plan for its sake.
  void keep_file_out(const Found& found, source::Location place);

  // A secret that has to stay where it is gets a finding.
  void point_out(const Found& found, source::Location place);

  // The result has the values that have been left out of the text at a place.
  std::set<std::string> left_out_at(source::Location place) const;

  const Names names;

 private:
  std::string free_variable_for(const Secret& secret) const;
  const Secret* owner_of(const std::string& variable) const;

  const Learnt& learnt_;
  ir::Unit& unit_;
  const Collector* earlier_ = nullptr;
  std::map<std::string, Secret> owners_;

  // A PBC file is evaluated many times over, so these tell what has a finding already.
  std::set<std::tuple<std::string, source::Location, std::string>> left_out_;
  std::set<std::pair<std::string, source::Location>> pointed_out_;
};

// A search of a file gives the place of the value, and a search of a property that of all its text.
bool is_same_place(source::Location one, source::Location other);

// Where several finds have one name, the later ones become `password 2` and so on. Those in
// comments and scripts do not count.
void number_namesakes(Finds& finds);

// Each find is replaced with what `stand_in` gives. `searched` has the bytes of `text` as
// `ir::MaskedText` gives them.
ir::Text replace_finds(const ir::Text& text, std::string_view searched, const Finds& finds,
                       const std::function<ir::Text(const Found&)>& stand_in);

}  // namespace pwc::secrets
