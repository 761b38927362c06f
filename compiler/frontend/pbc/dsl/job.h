// A PBC file builds up these objects. Each block of the DSL runs with one of them as `self`.

#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/frontend/pbc/recovery/effects.h"
#include "compiler/frontend/pbc/ruby/frame.h"
#include "compiler/frontend/pbc/ruby/machine.h"
#include "compiler/frontend/pbc/spans/part.h"
#include "runtime/plan/batch.h"

namespace pwc::frontend::pbc {

struct Script;
struct JobType;

// The built-in classes with these names hold the DSL's words.
namespace job_class {
constexpr std::string_view dated = "Patriot::TargetTimeHolder";
constexpr std::string_view base = "Patriot::Command::Base";
constexpr std::string_view group = "Patriot::Command::CommandGroup";
constexpr std::string_view composite = "Patriot::Command::CompositeCommand";
constexpr std::string_view sh = "Patriot::Command::ShCommand";
}  // namespace job_class

// Patriot uses these numbers for the `state` param.
constexpr int skipped_state = 0;
constexpr int waiting_state = 1;
constexpr int suspended_state = 3;

struct TargetTimeHolder : Instance {
  TargetTimeHolder(Class* its_class, Script& its_script)
      : Instance(its_class), script(its_script) {}

  Script& script;
};

struct Param {
  std::string name;
  bool is_symbol = false;
  Value value;
  source::Location place;
};

// A `require` or `produce` list holds these. Each is a String, or a span of them.
struct ListedProduct {
  spans::Part part;
  source::Location place;
};

struct Hook {
  plan::Hook::Kind kind = plan::Hook::Kind::Retrial;
  std::vector<Param> properties;
  source::Location place;
};

// This records a variable that was read while it had no value.
struct UnsetRead {
  std::string name;
  source::Location place;
};

// A Job is a job, a composite or a group. A file is a group.
struct Job final : TargetTimeHolder {
  enum class Kind : std::uint8_t { Group, Composite, Sh, Declared };

  using TargetTimeHolder::TargetTimeHolder;

  Value read(Machine& machine, std::string_view name, source::Location where) override;
  void check_variable(Machine& machine, std::string_view name,
                      source::Location where) const override;

  // The result is null when the param is not set here.
  const Param* find_param(std::string_view name) const;

  // The place is where the attribute was set, or failing that where the job was made.
  source::Location place_of(std::string_view attribute) const;

  // A statement that has failed, here or in a group, may have been meant to set this word or param.
  bool is_in_doubt(std::string_view setting) const;

  Kind kind = Kind::Group;
  const JobType* type = nullptr;

  // This word made the job, at this place.
  std::string_view word;
  source::Location place;

  // The parent is the group in whose block the job was made.
  Job* parent = nullptr;
  std::vector<Job*> members;

  std::vector<Param> params;
  std::vector<ListedProduct> needs;
  std::vector<ListedProduct> products;
  std::vector<Hook> hooks;
  source::Location commands_place;

  // This module has the macros that the job sees. Jobs share one until another macro is defined.
  Class* macros = nullptr;
  bool shares_macros = false;
  bool has_repeated_macros = false;

  std::vector<UnsetRead> unset_reads;
  NameSet settings_in_doubt;
};

// The form is YYYY-MM.
ir::Text month_text(Machine& machine, ir::Number day);

// As with the word `param`, a hash is merged deeply into the one that is there.
void merge_param(Machine& machine, std::vector<Param>& params, const Param& param);

// The entry has a mistake, so only a pattern of it is known.
void note_missing(Machine& machine, const ListedProduct& entry, bool is_need);

// The result is the job that a call of a DSL word is about to change.
Job& changed_job(const Call& call);

// The call's block is run on a new member of the group that receives the call.
Value add_member(Call& call, Job::Kind kind, Class& type, const JobType* declared = nullptr);

}  // namespace pwc::frontend::pbc
