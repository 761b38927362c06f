#include "compiler/frontend/pbc/recovery/recovery.h"

#include <algorithm>
#include <utility>

#include <absl/cleanup/cleanup.h>

#include "compiler/diagnostics/rules.h"
#include "compiler/frontend/pbc/partial/secret_holes.h"
#include "compiler/frontend/pbc/ruby/errors.h"
#include "compiler/frontend/pbc/ruby/session.h"
#include "compiler/frontend/pbc/rules/rules.h"

namespace pwc::frontend::pbc {
namespace {

using diagnostics::Diagnostic;

// A loop may never end once a statement in it fails, so that statement is soon taken to leave it.
constexpr std::size_t most_failures_of_statement = 100;

// These keep the time that failures take in proportion to the limit on steps.
constexpr std::size_t most_failures = 2000;
constexpr std::int64_t steps_for_effects = 5'000'000;

std::string_view suggestion_of(const Diagnostic& finding) {
  return finding.fixes.empty() ? std::string_view()
                               : finding.fixes.front().edits.front().replacement;
}

const Object* collection_in(const LazyValue& variable) {
  const Value* value = variable.plain();
  return value != nullptr && (value->is<Array>() || value->is<Hash>()) ? value->as<Object>()
                                                                       : nullptr;
}

}  // namespace

Recovery::Recovery(Machine& machine, std::function<bool()> on_finding)
    : machine_(machine),
      on_finding_(std::move(on_finding)),
      unknown_(machine.make<Pending>()),
      steps_left_(steps_for_effects) {
  unknown_.work_out = []() -> Value { throw Fatal{}; };
  machine.recovery = this;
}

void Recovery::run_statements(Frame& frame, std::span<const ast::Expr> statements,
                              const std::function<bool(ast::Expr)>& run) {
  const std::size_t earlier_failures = failures_;
  bool goes_on = true;

  for (auto statement = statements.begin(); goes_on && statement != statements.end(); ++statement) {
    const std::size_t failures_before = failures_;
    const std::optional<Diagnostic> mistake = catch_mistake([&] {
      const ValueUse use(machine_, is_value_needed_ && statement + 1 == statements.end());
      goes_on = run(*statement);
    });

    if (failures_ != failures_before) {
      doubt_shared_collections(frame);
    }

    if (!mistake) {
      // A block that has failed has given its caller nil.
      const auto* call = std::get_if<ast::Call>(&(*statement)->kind);
      if (failures_ != failures_before && call != nullptr && call->name.ends_with('!')) {
        doubt_effects(frame, *statement, {});
      }
      continue;
    }

    // A method may well fail once a block that it has called has failed.
    count_failure(failures_ == failures_before ? *mistake : Diagnostic());

    if (doubt_effects(frame, *statement, *mistake) || !wants_more_ || failures_ > most_failures ||
        ++failures_by_statement_[*statement] > most_failures_of_statement) {
      std::for_each(statement + 1, statements.end(),
                    [&](ast::Expr next) { doubt_effects(frame, next, {}); });
      throw Fatal{};
    }
  }

  if (is_value_needed_ && failures_ != earlier_failures) {
    throw Fatal{};
  }
}

bool Recovery::attempt(const std::function<void()>& work) {
  const ValueUse use(machine_, true);

  const std::optional<Diagnostic> mistake = catch_mistake(work);
  if (mistake) {
    count_failure(*mistake);
  }
  return !mistake;
}

std::optional<Diagnostic> Recovery::catch_mistake(const std::function<void()>& work) {
  // Code that is run for all the items of a span is run again for each, if it fails.
  const Machine::State state = machine_.state;
  if (state.floor) {
    work();
    return std::nullopt;
  }

  std::optional<Diagnostic> mistake;
  try {
    work();
  } catch (RubyError& error) {
    machine_.state = state;
    if (is_rescued(error.exception)) {
      throw;
    }
    mistake = std::move(error.finding);
  } catch (Fatal& fatal) {
    if (fatal.finding.rule == &diagnostics::rules::limit) {
      throw;
    }
    mistake = std::move(fatal.finding);
  } catch (const SecretIsRead&) {
    mistake = secret_is_needed(machine_.place);
  }

  machine_.state = state;
  return mistake;
}

bool Recovery::is_rescued(const Value& exception) {
  // A test runs the code that names its classes, which must not see the tests again.
  std::vector<Rescuer::Test> tests = std::exchange(rescuers_, {});
  const absl::Cleanup put_back = [&] { rescuers_ = std::move(tests); };

  return machine_.is_a(exception, machine_.builtin_class("StopIteration")) ||
         std::any_of(tests.rbegin(), tests.rend(), [&](const Rescuer::Test& takes) {
           // A clause with a mistake is left to fail when the exception reaches it.
           try {
             return takes(exception);
           } catch (const RubyError&) {
           } catch (const Fatal&) {
           }
           return true;
         });
}

std::string_view Recovery::unknown_word_of(const Diagnostic& finding) const {
  const bool is_about_word =
      finding.rule == &diagnostics::rules::unknown_word && finding.location.has_place();
  return is_about_word ? machine_.session().context.files.text(finding.location) : "";
}

bool Recovery::follows_from_doubt(const Diagnostic& finding) const {
  if (const std::string_view word = unknown_word_of(finding); !word.empty()) {
    return names_in_doubt_.contains(word) || (has_missed_code_ && finding.fixes.empty());
  }

  const bool is_about_global =
      finding.rule == &diagnostics::rules::unset_value && finding.message.starts_with("`$");
  return finding.rule == nullptr || (has_missed_code_ && is_about_global);
}

void Recovery::count_failure(const Diagnostic& finding) {
  ++failures_;
  if (!follows_from_doubt(finding)) {
    report(finding);
  }
}

void Recovery::report(Diagnostic finding) {
  machine_.findings.push_back(std::move(finding));
  wants_more_ = on_finding_();
}

bool Recovery::doubt_effects(Frame& frame, ast::Expr statement, const Diagnostic& finding) {
  const std::string_view unknown_word = unknown_word_of(finding);
  const std::string_view meant_word =
      names_in_doubt_.contains(unknown_word) ? "" : suggestion_of(finding);

  Effects effects;
  add_effects(
      statement,
      {machine_.session().context.files, callables_, &frame, unknown_word, meant_word, steps_left_},
      effects);

  for (LazyValue* local : effects.locals) {
    if (const Object* collection = collection_in(*local)) {
      collections_in_doubt_.insert(collection);
    }
    *local = unknown_;
  }
  names_in_doubt_.merge(effects.names);
  settings_in_doubt.merge(effects.settings);
  missing_jobs.add(effects.jobs);
  has_missed_code_ |= effects.runs_unseen_code;
  return effects.may_jump;
}

// A method that has failed to change a collection leaves its caller's variable in doubt too.
void Recovery::doubt_shared_collections(Frame& frame) {
  for (Frame* scope = &frame; scope != nullptr && !collections_in_doubt_.empty();
       scope = scope->outer.get()) {
    for (LazyValue& local : scope->slots) {
      if (collections_in_doubt_.contains(collection_in(local))) {
        local = unknown_;
      }
    }
  }
}

void Recovery::check_variable(std::string_view name) const {
  if (names_in_doubt_.contains(name)) {
    throw Fatal{};
  }
}

void Recovery::note_definition(const std::string& name, const Proc& body) {
  callables_[name].insert_or_assign(body.function, Callable{body.function, body.frame});
}

Recovery::Rescuer::Rescuer(Machine& machine, Test takes) : recovery_(machine.recovery) {
  if (recovery_ != nullptr) {
    recovery_->rescuers_.push_back(std::move(takes));
  }
}

Recovery::Rescuer::~Rescuer() {
  if (recovery_ != nullptr) {
    recovery_->rescuers_.pop_back();
  }
}

void report_and_go_on(Machine& machine, Diagnostic finding) {
  if (machine.recovery == nullptr || machine.state.floor) {
    throw Fatal{std::move(finding)};
  }
  machine.recovery->report(std::move(finding));
}

Diagnostic secret_is_needed(source::Location place) {
  return Diagnostic{&diagnostics::rules::limit, diagnostics::Severity::Error,
                    "this needs the value of a secret, which only a run has", place}
      .help(
          "put it into the command last, as it is or with `shellescape`; if it is no secret, "
          "add its name to `exclude` under `[secrets]` in pwc.toml");
}

}  // namespace pwc::frontend::pbc
