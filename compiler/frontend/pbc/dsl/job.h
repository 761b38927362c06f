// The objects that a PBC file builds up. Each block of the DSL runs with one of them as `self`.

#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/frontend/pbc/ruby/frame.h"
#include "compiler/frontend/pbc/ruby/machine.h"
#include "compiler/frontend/pbc/spans/part.h"
#include "runtime/plan/batch.h"

namespace pwc::frontend::pbc {

struct Script;
struct JobType;

// The names of the built-in classes that hold the DSL's words.
namespace job_class {
constexpr std::string_view dated = "Patriot::TargetTimeHolder";
constexpr std::string_view base = "Patriot::Command::Base";
constexpr std::string_view group = "Patriot::Command::CommandGroup";
constexpr std::string_view composite = "Patriot::Command::CompositeCommand";
constexpr std::string_view sh = "Patriot::Command::ShCommand";
}  // namespace job_class

// Patriot's numbers for the `state` param.
constexpr int skipped_state = 0;
constexpr int waiting_state = 1;
constexpr int suspended_state = 3;

// An object that knows the target time.
struct TargetTimeHolder : Instance {
  TargetTimeHolder(Class* its_class, Script& its_script)
      : Instance(its_class), script(its_script) {}

  Script& script;
};

struct Param {
  std::string name;
  bool is_symbol = false;
  Value value;
  source::Span place;
};

// A `require` or `produce` list holds these. Each is a String, or a span of them.
struct ListedProduct {
  spans::Part part;
  source::Span place;
};

struct Hook {
  plan::Hook::Kind kind = plan::Hook::Kind::Retrial;
  std::vector<Param> properties;
  source::Span place;
};

// A variable that was read while it had no value.
struct UnsetRead {
  std::string name;
  source::Span place;
};

// A job, a composite or a group. A file is a group.
struct Job final : TargetTimeHolder {
  enum class Kind : std::uint8_t { Group, Composite, Sh, Declared };

  using TargetTimeHolder::TargetTimeHolder;

  Value read(Machine& machine, std::string_view name, source::Span where) override;
  void check_variable(Machine& machine, std::string_view name, source::Span where) const override;

  // Null when it is not set here.
  const Param* find_param(std::string_view name) const;

  // Where an attribute was set; failing that, where the job was.
  source::Span place_of(std::string_view attribute) const;

  Kind kind = Kind::Group;
  const JobType* type = nullptr;

  // The word that made it, and where.
  std::string_view word;
  source::Span place;

  // The group in whose block it was made.
  Job* parent = nullptr;
  std::vector<Job*> members;

  std::vector<Param> params;
  std::vector<ListedProduct> needs;
  std::vector<ListedProduct> products;
  std::vector<Hook> hooks;
  source::Span commands_place;

  // A module with the macros that it sees. Jobs share one until another macro is defined.
  Class* macros = nullptr;
  bool shares_macros = false;

  std::vector<UnsetRead> unset_reads;
};

// YYYY-MM.
ir::Text month_text(Machine& machine, ir::Number day);

// Sets a param as `param` does: a hash is merged into the one that is there, deeply.
void merge_param(Machine& machine, std::vector<Param>& params, const Param& param);

// The job that a call of a DSL word is about to change.
Job& changed_job(const Call& call);

// Runs the call's block on a new member of the group that receives it.
Value add_member(Call& call, Job::Kind kind, Class& type, const JobType* declared = nullptr);

}  // namespace pwc::frontend::pbc
