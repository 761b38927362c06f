#include "compiler/frontend/pbc/dsl/lower.h"

#include <algorithm>
#include <charconv>
#include <set>

#include <fmt/core.h>

#include "compiler/frontend/pbc/dsl/job_type.h"
#include "compiler/frontend/pbc/dsl/start_time.h"
#include "compiler/frontend/pbc/partial/secret_holes.h"
#include "compiler/frontend/pbc/recovery/recovery.h"
#include "compiler/frontend/pbc/ruby/errors.h"
#include "compiler/frontend/pbc/ruby/protocols.h"
#include "compiler/frontend/pbc/ruby/session.h"
#include "compiler/frontend/pbc/rules/rules.h"
#include "compiler/frontend/pbc/spans/arrays.h"
#include "compiler/ir/without_holes.h"
#include "compiler/secrets/addresses.h"
#include "compiler/secrets/collector.h"
#include "compiler/secrets/commands.h"

namespace pwc::frontend::pbc {
namespace {

[[noreturn]] void reject_job(Machine& machine, source::Location place, std::string message,
                             std::string help = "") {
  machine.place = place;
  machine.fail(diagnostics::rules::invalid_job, std::move(message), std::move(help));
}

constexpr std::string_view command_noun = "a command";
constexpr std::string_view url_noun = "`callback_url`";
constexpr std::string_view product_noun = "a product's name";

// A password stands between a `:` and the `@` of a host. A date after the `@` is no host.
bool has_url_password(const secrets::Names& names, const ir::Text& text) {
  if (text.literals().find("://") == std::string::npos) {
    return false;
  }

  const std::string name = ir::MaskedText(text).bytes();
  return std::ranges::any_of(secrets::find_in_urls(names, name), [&](const secrets::Found& found) {
    const std::size_t begin = found.value.data() - name.data();
    const std::size_t end = begin + found.value.size();
    return name[begin - 1] == ':' && name[end] == '@' && name[end + 1] != ir::MaskedText::mask;
  });
}

// Only a command or a `callback_url` may hold a secret. Any other text is needed before the run
// starts, or names it.
void check_secrets(Machine& machine, const ir::Text& text, std::string_view what,
                   source::Location place) {
  secrets::Collector& collector = machine.session().context.secrets;

  if (what == command_noun) {
    const std::string script = ir::MaskedText(text).bytes();
    for (const secrets::Found& found : secrets::find_in_shell_script(collector.names, script)) {
      collector.point_out(found, place);
    }
  } else if (what != url_noun && holds_secret(machine.algebra().expressions(), text)) {
    reject_job(machine, place, fmt::format("{} cannot hold a secret", what),
               "only a command or a `callback_url` can");
  } else if (what == product_noun && has_url_password(collector.names, text)) {
    reject_job(machine, place, fmt::format("{} cannot hold a password", what),
               "take it out of the URL wherever the product is named, and give it to the command "
               "that needs it");
  }
}

// The value is a name or a command, and `what` says which.
plan::TextId store_text(Machine& machine, const Value& value, std::string_view what,
                        source::Location place) {
  if (value.is_nil() || value.is<bool>() || value.is<Hash>() || value.is<Array>() ||
      value.is<Range>()) {
    reject_job(machine, place,
               fmt::format("{} must be a string, not {}", what, type_name(machine, value)),
               value.is_nil() ? "`compact` takes nil out of a list" : "");
  }

  machine.place = place;
  const ir::Text text = to_text(machine, value);
  if (text.literals().find('\0') != std::string::npos) {
    reject_job(machine, place, fmt::format("{} cannot hold a NUL character", what));
  }

  check_secrets(machine, text, what, place);
  machine.spend(1 + std::ssize(text.literals()) / Budget::units_per_step);
  return machine.texts().store(text);
}

plan::List entries_of(Machine& machine, const spans::Part& part, std::string_view what,
                      source::Location place) {
  return part.entries(machine,
                      [&](const Value& value) { return store_text(machine, value, what, place); });
}

void lower_products(Machine& machine, const std::vector<ListedProduct>& names, bool are_needs,
                    Template& lowered) {
  plan::List& list = are_needs ? lowered.job.needs : lowered.job.products;
  std::vector<source::Location>& places =
      are_needs ? lowered.origin.needs : lowered.origin.products;
  std::set<plan::TextId> seen;

  for (const ListedProduct& name : names) {
    plan::List entries;
    if (!keep_going(machine,
                    [&] { entries = entries_of(machine, name.part, product_noun, name.place); })) {
      note_missing(machine, name, are_needs);
    }

    for (const plan::Entry& entry : entries) {
      const bool is_new = entry.span ? std::ranges::find(list, entry) == list.end()
                                     : seen.insert(entry.text).second;
      if (is_new) {
        list.push_back(entry);
        places.push_back(name.place);
      }
    }
  }
}

plan::List lower_commands(Machine& machine, const Value& commands, source::Location place) {
  Array& flat = spans::flatten(
      machine, commands.is<Array>() ? *commands.as<Array>() : machine.array({commands}));

  plan::List list;
  for (const spans::Part& part : spans::parts_in_order(machine, flat)) {
    const plan::List entries = entries_of(machine, part, command_noun, place);
    list.insert(list.end(), entries.begin(), entries.end());
  }
  return list;
}

// The usual id is WORD_NAME_SUFFIX.
ir::Text usual_id(Machine& machine, Job& job, std::string_view word) {
  const Value suffix = job.get("@name_suffix");
  machine.place = job.place_of("name");

  ir::Text id(std::string(word) + "_");
  id.append(to_text(machine, job.get("@name"))).append_literal("_");
  return id.append(to_text(machine, suffix.is_truthy() ? suffix : machine.send(job, "_date_")));
}

void require_attribute(Machine& machine, const Job& job, const std::string& name) {
  if (!job.get("@" + name).is_nil()) {
    return;
  }
  if (job.is_in_doubt(name)) {
    throw Fatal{};
  }

  reject_job(machine, job.place_of(name), fmt::format("this `{}` job has no `{}`", job.word, name));
}

plan::TextId store_id(Machine& machine, const Job& job, const ir::Text& id) {
  if (!id.literals().all_of([](unsigned char byte) { return byte >= ' '; })) {
    reject_job(machine, job.place_of("name"),
               "a job's id cannot hold a line end or another control character",
               "a heredoc ends in a line end, which `chomp` takes off");
  }

  check_secrets(machine, id, "a job's id", job.place_of("name"));
  return machine.texts().store(id);
}

// A job whose id has a mistake still needs one, for the findings about the rest of it.
plan::TextId store_id_or_stand_in(Machine& machine, const Job& job, ir::Origin& origin,
                                  const std::function<ir::Text()>& id) {
  std::optional<plan::TextId> stored;
  keep_going(machine, [&] { stored = store_id(machine, job, id()); });

  if (machine.recovery != nullptr &&
      (!stored || job.is_in_doubt("name") || job.is_in_doubt("name_suffix"))) {
    origin.is_id_in_doubt = true;
    machine.recovery->missing_jobs.ids.emplace(job.kind == Job::Kind::Sh ? "sh_*" : "*");
  }
  return stored ? *stored : machine.texts().store(fmt::format("{}_?", job.word));
}

plan::Step lower_declared_step(Machine& machine, Job& job, ir::Origin& origin) {
  plan::Step step{.type = machine.texts().intern(job.word)};
  const std::vector<JobType::Attribute>& attributes = job.type->attributes;

  step.id = store_id_or_stand_in(machine, job, origin, [&] {
    for (const JobType::Attribute& attribute : attributes) {
      if (attribute.is_required) {
        require_attribute(machine, job, attribute.name);
      }
    }
    if (std::ranges::any_of(attributes, [&](const auto& it) { return job.is_in_doubt(it.name); })) {
      throw Fatal{};
    }

    const Expansion expansion = expand_declared_job(machine, job);
    step.commands = lower_commands(machine, *expansion.commands, job.place);
    return expansion.id ? *expansion.id : usual_id(machine, job, job.word);
  });
  return step;
}

plan::Step lower_sh_step(Machine& machine, Job& job, ir::Origin& origin) {
  plan::Step step{.type = machine.texts().intern(job.word)};

  step.id = store_id_or_stand_in(machine, job, origin, [&] {
    require_attribute(machine, job, "name");
    return usual_id(machine, job, "sh");
  });

  if (const Value commands = job.get("@commands"); !commands.is_nil()) {
    keep_going(machine, [&] {
      step.commands = lower_commands(machine, commands, job.place_of("commands"));
    });
  } else if (!is_equal(machine, job.get("@state"), skipped_state) && !job.is_in_doubt("commands") &&
             !job.is_in_doubt("skip") && !job.get("@name").is_nil()) {
    machine.place = job.place;
    machine.warn(diagnostics::rules::no_commands, "this job has no `commands`",
                 "it will succeed at once; `commands []` says that this is meant");
  }
  return step;
}

std::int64_t priority_of(Machine& machine, const Job& job) {
  const Value value = job.get("@priority");
  if (value.is_nil()) {
    return plan::Batch().priority;
  }

  // A priority that is evaluated late is a string.
  machine.place = job.place_of("priority");
  const std::string text = machine.witness().pin(to_text(machine, value));

  std::int64_t priority = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), priority);
  if (error != std::errc() || end != text.data() + text.size()) {
    reject_job(machine, job.place_of("priority"),
               fmt::format("the priority `{}` is not an integer", text));
  }
  return priority;
}

plan::Batch::State state_of(Machine& machine, const Job& job) {
  const Value state = job.get("@state");

  if (state.is_nil() || is_equal(machine, state, waiting_state)) {
    return plan::Batch::State::Wait;
  }
  if (is_equal(machine, state, skipped_state)) {
    return plan::Batch::State::Skip;
  }
  if (!is_equal(machine, state, suspended_state)) {
    reject_job(machine, job.place_of("state"),
               "the param `state` is the state in which a job is registered",
               "use `skip` or `suspend`, or give this param another name");
  }
  return plan::Batch::State::Suspend;
}

std::optional<plan::TextId> optional_text(Machine& machine, const Job& job,
                                          const std::string& attribute) {
  const Value value = job.get("@" + attribute);
  if (value.is_nil()) {
    return std::nullopt;
  }
  return store_text(machine, value, "`" + attribute + "`", job.place_of(attribute));
}

// The variables are named after the job's id, without what changes from run to run.
Value url_without_secrets(Machine& machine, const Param& url, plan::TextId job_id) {
  secrets::Collector& collector = machine.session().context.secrets;
  const ir::Text& text = url.value.as<String>()->text;
  const std::string searched = ir::MaskedText(text).bytes();

  secrets::Finds finds = secrets::find_in_setting(collector.names, url.name, searched);
  secrets::number_namesakes(finds);

  const auto stand_in = [&](const secrets::Found& found) {
    const std::string job = ir::without_holes(machine.texts().load(job_id));
    return collector.leave_out({{job}, found.name, std::string(found.value), url.place});
  };
  return machine.string(secrets::replace_finds(text, searched, finds, stand_in));
}

plan::HookProperty lower_property(Machine& machine, const Param& property, plan::TextId job_id) {
  using Form = plan::HookProperty::Form;
  const auto is_text = [](const Value& value) { return value.is<String>() || value.is<Symbol>(); };

  machine.place = property.place;
  plan::HookProperty lowered{machine.texts().intern(property.name), Form::String};
  std::vector<Value> values{property.value};

  if (auto* array = property.value.as<Array>();
      array != nullptr && std::ranges::all_of(array->items(machine), is_text)) {
    lowered.form = Form::Strings;
    values = array->items(machine);
  } else if (!is_text(property.value)) {
    lowered.form = Form::Json;
    values = {property.value.is<Integer>() ? property.value
                                           : machine.send(property.value, "to_json")};
  } else if (property.name == "callback_url" && property.value.is<String>()) {
    values = {url_without_secrets(machine, property, job_id)};
  }

  for (const Value& value : values) {
    lowered.value.push_back(
        {store_text(machine, value, "`" + property.name + "`", property.place)});
  }
  return lowered;
}

std::vector<plan::Hook> lower_hooks(Machine& machine, const Job& job, plan::TextId job_id) {
  std::vector<plan::Hook> hooks;

  for (const Hook& hook : job.hooks) {
    // The innermost retrial stands.
    if (hook.kind == plan::Hook::Kind::Retrial) {
      std::erase_if(hooks, [&](const plan::Hook& outer) { return outer.kind == hook.kind; });
    }

    plan::Hook& lowered = hooks.emplace_back(plan::Hook{hook.kind});
    for (const Param& property : hook.properties) {
      lowered.properties.push_back(lower_property(machine, property, job_id));
    }
  }
  return hooks;
}

source::Location name_place(const Job& job) {
  return job.place_of(job.find_param("name") != nullptr ? "name" : "name_suffix");
}

}  // namespace

Template lower(Machine& machine, const Resolved& resolved) {
  Job& job = *resolved.job;
  Template lowered{.origin = {.job = job.place, .name = name_place(job)}};

  plan::Batch batch{.is_composite = job.kind == Job::Kind::Composite};
  for (Job* step : resolved.steps) {
    const auto lower_step = step->kind == Job::Kind::Declared ? lower_declared_step : lower_sh_step;
    batch.steps.push_back(lower_step(machine, *step, lowered.origin));
    if (batch.is_composite) {
      lowered.origin.steps.push_back(name_place(*step));
    }
  }

  const auto composite_id = [&] { return usual_id(machine, job, "composite"); };
  lowered.job.id = batch.is_composite
                       ? store_id_or_stand_in(machine, job, lowered.origin, composite_id)
                       : batch.steps.front().id;
  lower_products(machine, job.needs, true, lowered);
  lower_products(machine, job.products, false, lowered);

  keep_going(machine, [&] { batch.priority = priority_of(machine, job); });
  keep_going(machine, [&] { batch.state = state_of(machine, job); });
  keep_going(machine, [&] { batch.exec_node = optional_text(machine, job, "exec_node"); });
  keep_going(machine, [&] { batch.exec_host = optional_text(machine, job, "exec_host"); });
  keep_going(machine, [&] { batch.hooks = lower_hooks(machine, job, lowered.job.id); });

  const bool has_start = keep_going(machine, [&] {
    if (const std::optional<ir::Number> start = start_time_of(machine, job)) {
      batch.start_after = machine.algebra().store(*start);
    }
  });
  lowered.origin.is_start_in_doubt =
      machine.recovery != nullptr && (!has_start || job.is_in_doubt("start_after") ||
                                      job.is_in_doubt("exec_date") || job.is_in_doubt("skip"));

  lowered.job.work = std::move(batch);
  return lowered;
}

}  // namespace pwc::frontend::pbc
