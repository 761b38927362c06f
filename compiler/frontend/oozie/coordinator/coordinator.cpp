#include "compiler/frontend/oozie/coordinator/coordinator.h"

#include <algorithm>
#include <functional>
#include <span>
#include <utility>

#include <fmt/core.h>

#include "compiler/diagnostics/rules.h"
#include "compiler/frontend/oozie/coordinator/action_functions.h"
#include "compiler/frontend/oozie/coordinator/controls.h"
#include "compiler/frontend/oozie/coordinator/copy_coordinator.h"
#include "compiler/frontend/oozie/coordinator/doubts.h"
#include "compiler/frontend/oozie/coordinator/lints.h"
#include "compiler/frontend/oozie/coordinator/slas.h"
#include "compiler/frontend/oozie/coordinator/survey.h"
#include "compiler/frontend/oozie/rules/rules.h"
#include "compiler/frontend/oozie/submission/missing_dollar.h"
#include "compiler/frontend/oozie/submission/missing_jobs.h"
#include "compiler/frontend/oozie/submission/secrets.h"
#include "compiler/frontend/oozie/submission/value_findings.h"
#include "compiler/frontend/oozie/workflow/changed_path.h"
#include "compiler/ir/without_holes.h"
#include "runtime/support/uri.h"

namespace pwc::frontend::oozie::coordinator {
namespace {

using ActionProperties = std::vector<std::pair<std::string, Setting>>;

// Many jobs get a date from `dataOut`, with a template such as `${YEAR}-${MONTH}` that is no place.
bool only_spells_dates(const Event& event) {
  const std::string& uri = event.dataset->uri_template.word();
  return event.pattern.is_known && (uri.starts_with("${") || is_relative(uri));
}

// What comes before a template's first time field is a place, whatever its value.
bool is_unknown_only_at_start(const Dataset& dataset) {
  const std::string& uri = dataset.uri_template.word();
  bool has_time = false;

  for (Placeholder next = find_placeholder(uri); next.is_found();
       next = find_placeholder(uri, next.end)) {
    if (has_time && !is_time_field(next.name)) {
      return false;
    }
    has_time = is_time_field(next.name);
  }
  return true;
}

bool is_time_in_doubt(const EventInContext& use) {
  return use.timetable.is_start_in_doubt || use.dataset.is_origin_in_doubt;
}

bool has_event(const std::vector<Event>& events, const std::string& name) {
  return std::ranges::count(events, name, &Event::name) > 0;
}

class JobBuilder {
 public:
  JobBuilder(const StartedCoordinator& start, const std::string& job_name, DatasetLibrary& library)
      : start_(start),
        root_(*start.coordinator),
        reader_(*start.submission, start.configuration),
        program_(reader_.program),
        job_name_(job_name),
        id_(ir::Text(job_name + "@") + program_.texts().digits(program_.algebra().run_number())),
        timetable_(read_timetable(root_, reader_)),
        controls_(read_controls(root_["controls"], reader_)),
        datasets_(library.read(root_, timetable_.processing_zone, reader_)),
        inputs_(read_events(root_["input-events"], datasets_, timetable_, reader_)),
        logic_(read_input_logic(root_["input-logic"], inputs_, timetable_, reader_)),
        outputs_(read_events(root_["output-events"], datasets_, timetable_, reader_)) {}

  void build(workflow::Workflows& workflows) {
    // Events and properties are looked up among each other.
    const std::size_t count = inputs_.size() + outputs_.size() +
                              root_["action"]["workflow"]["configuration"].children.size();
    reader_.budget().spend(count * cost::of_search(count));

    check_events();

    const EvaluatedText app_path = read_app_path(root_, reader_);
    const ActionProperties properties = read_action();

    std::vector<MissingVariable>& missing = start_.submission->missing;
    append_missing(missing, std::exchange(reader_.missing, {}));
    const std::size_t lacked_by_coordinator = missing.size();

    DocumentLoader& loader = reader_.loader();
    const xml::Element* workflow = loader.find_application(
        app_path, workflow_kind, loader.folder_of(root_.location), start_.configuration);
    workflow::CompiledWorkflows compiled = workflows.compile(
        workflow, workflow_configuration(app_path, properties), id_, *start_.submission);
    for (MissingVariable& variable : std::span(missing).subspan(lacked_by_coordinator)) {
      advise_on_passing(variable);
    }

    check_places(compiled);
    check_mounts(compiled.name_node);
    append_missing(missing, reader_.missing);

    KeptSlas kept =
        keep_slas(root_["action"], start_.name.word(), action_functions(), compiled.slas);

    const bool has_failed = reader_.has_failed || !timetable_.schedule || !start_.name.is_known();
    survey_coordinator(loader.context, {root_, inputs_, outputs_, compiled.name_node, has_failed});

    if (has_failed) {
      keep_what_is_sure();
      compiled.workflows = {failing_workflow()};
      kept = {};
    }
    if (!timetable_.schedule) {
      return;
    }

    plan::Action action = lower_action(app_path, properties);
    action.workflows = std::move(compiled.workflows);
    action.name_node = compiled.name_node.is_constant() ? compiled.name_node.expect_constant() : "";
    action.slas = std::move(kept.slas);
    add_job(*timetable_.schedule, std::move(action), std::move(kept.origins));

    if (loader.context.environment.keeps_oozie_sources) {
      copy_last_job({start_, timetable_, inputs_, outputs_},
                    {workflow, workflow_configuration(app_path, properties)});
    }
  }

 private:
  // A workflow's variable that is named like an event or a time field is the coordinator's to give.
  void advise_on_passing(MissingVariable& variable) const {
    const std::string& name = variable.name;
    std::string call;

    if (is_time_field(name)) {
      call = nominal_time_field(name);
    } else if (has_event(inputs_, name) || has_event(outputs_, name)) {
      call = fmt::format("coord:data{}('{}')", has_event(inputs_, name) ? "In" : "Out", name);
    }

    if (!call.empty() && variable.call == nullptr) {
      variable.replacement.clear();
      variable.help = fmt::format(
          "pass it in the `<configuration>` of the coordinator's action, as "
          "`<property><name>{}</name><value>${{{}}}</value></property>`",
          name, call);
    }
  }

  void keep_what_is_sure() {
    const std::size_t input_count = inputs_.size();
    ir::MissingJobs missing =
        leave_out_doubts(timetable_, !logic_.conditions.empty(), inputs_, outputs_);

    if (inputs_.size() < input_count) {
      logic_ = {};
    }
    if (!timetable_.schedule || timetable_.is_in_doubt() || !start_.name.is_known()) {
      missing.ids = {pattern_of(job_name_) + "@*"};
    }
    program_.mark_incomplete(missing);
  }

  // Without an error, the cause is a function that only a server has, and the job is built.
  plan::Workflow failing_workflow() {
    const std::optional<Obstacle>& obstacle = reader_.obstacle;
    const std::string reason =
        fmt::format("pwc-run cannot run `{}`, because of {}", job_name_,
                    obstacle ? obstacle->what : "a mistake that `pwc check` shows");

    if (obstacle && !obstacle->is_reported) {
      reader_.report(diagnostics::rules::unrunnable_node, obstacle->location, reason);
    }
    return workflow::failing_workflow(reason, program_.texts());
  }

  void check_events() {
    std::vector<EventInContext> uses;

    add_uses(inputs_, uses);
    for (const EventInContext& input : uses) {
      if (!is_time_in_doubt(input)) {
        check_two_days_back(input, reader_);
      }
      check_lone_instance(input, reader_);
    }

    add_uses(outputs_, uses);
    for (const EventInContext& use : uses) {
      const Dataset& dataset = use.dataset;
      check_day_in_minutes(dataset.frequency, dataset.zone_name, dataset.zone, timetable_, reader_);
      check_uri_scheme(dataset, reader_);

      // A value that is not known may hold the time fields that the URI seems to lack.
      const bool may_have_more = !use.event.pattern.is_known && !is_unknown_only_at_start(dataset);
      if (!only_spells_dates(use.event) && !may_have_more) {
        check_coarse_uri(use, reader_);
      }
    }

    std::vector<EventInContext> exact_uses;
    std::ranges::copy_if(uses, std::back_inserter(exact_uses), std::not_fn(is_time_in_doubt));
    check_before_initial_instance(exact_uses, reader_);
  }

  // The runtime would look on this host for data that is on a cluster.
  void check_places(const workflow::CompiledWorkflows& compiled) {
    const std::string scheme = support::scheme_of(ir::without_holes(compiled.name_node));
    const bool is_on_cluster = compiled.name_node != ir::Text() && scheme != "file";

    for (const Event& input : inputs_) {
      if (is_on_cluster && input.dataset != nullptr && only_spells_dates(input)) {
        reader_
            .report(diagnostics::rules::limit, input.dataset->uri_template,
                    "an input cannot have a relative path in a job that has a name node")
            .help("Oozie looks in the user's home, so put `/user/${coord:user()}/` before it");
      }
    }

    // A value that is still to be given may make the actions agree.
    if (compiled.name_node != ir::Text() || !compiled.actions_differ_in_name_node ||
        !start_.submission->missing.empty()) {
      return;
    }
    for (const std::vector<Event>* events : {&inputs_, &outputs_}) {
      for (const Event& event : *events) {
        if (event.dataset != nullptr && event.dataset->uri_template.word().starts_with('/')) {
          reader_
              .report(diagnostics::rules::missing_property, event.dataset->uri_template,
                      "this path has no scheme, and the workflow's actions name several name nodes")
              .help("set `nameNode` in the job's properties");
          return;
        }
      }
    }
  }

  void check_mounts(const ir::Text& name_node) {
    for (const std::vector<Event>* events : {&inputs_, &outputs_}) {
      for (const Event& event : *events) {
        if (event.dataset != nullptr && name_node.is_constant()) {
          const EvaluatedText& uri = event.dataset->uri_template;
          workflow::check_bypassed_mount(
              uri.word(), support::on_name_node(uri.word(), name_node.expect_constant()),
              uri.location, reader_.loader().context);
        }
      }
    }
  }

  void add_uses(const std::vector<Event>& events, std::vector<EventInContext>& uses) const {
    for (const Event& event : events) {
      const Dataset* dataset = event.dataset;

      if (dataset != nullptr && dataset->instances && timetable_.first) {
        uses.push_back({event, *dataset, *dataset->instances, timetable_, *timetable_.first,
                        std::ranges::count(inputs_, dataset, &Event::dataset),
                        std::ranges::count(outputs_, dataset, &Event::dataset)});
      }
    }
  }

  ActionFunctions action_functions() {
    const std::string& own_name = root_.attribute("name").value;
    const bool is_plain = own_name.find("${") == std::string::npos;

    return {is_plain ? el::Value::of_string(own_name) : start_.name.value,
            id_,
            timetable_.processing_zone,
            inputs_,
            outputs_,
            logic_,
            reader_};
  }

  // Of two properties with one name the last wins, and one that is empty is dropped.
  ActionProperties read_action() {
    const ActionFunctions functions = action_functions();
    reader_.names_part = [this](std::string_view function, const std::string& name) {
      const bool takes_event =
          function.starts_with("coord:data") || function.starts_with("coord:table");
      return takes_event &&
             (has_event(inputs_, name) || has_event(outputs_, name) || logic_.names.contains(name));
    };

    ActionProperties properties;
    for (const xml::Element& property : root_["action"]["workflow"]["configuration"].children) {
      const EvaluatedText name =
          reader_.evaluate(property["name"].text, el::Phase::Configuration, std::cref(functions));
      const EvaluatedText value =
          reader_.evaluate(property["value"].text, el::Phase::Configuration, std::cref(functions));

      if (!name.value.text.is_constant()) {
        reader_.report(diagnostics::rules::limit, name,
                       "a property's name cannot change from run to run");
      } else if (!name.word().empty()) {
        properties.emplace_back(name.word(),
                                without_secret(name.word(), value, reader_.submission));
      }
    }

    // Oozie refuses a job whose SLA it cannot evaluate, also in a part that no plan keeps. Where
    // only pwc cannot, the job runs without it.
    const bool had_failed = reader_.has_failed;
    const std::optional<Obstacle> obstacle = reader_.obstacle;
    for (const xml::Element& term : root_["action"]["info"].children) {
      reader_.evaluate(term.text, el::Phase::Sla, std::cref(functions));
    }

    reader_.has_failed = had_failed;
    reader_.obstacle = obstacle;
    return properties;
  }

  Configuration workflow_configuration(const EvaluatedText& app_path,
                                       const ActionProperties& properties) const {
    Configuration configuration = start_.configuration;
    for (const auto& [name, setting] : properties) {
      configuration.set(name, setting);
    }
    configuration.set(std::string(workflow_kind.path_property), app_path.as_setting());
    return configuration;
  }

  plan::Action lower_action(const EvaluatedText& app_path, const ActionProperties& properties) {
    ir::Texts& texts = program_.texts();
    plan::Action action{.controls = controls_,
                        .app_path = texts.store(app_path.value.text),
                        .logic = logic_.conditions,
                        .kick_off = start_.kick_off};

    for (const Event& event : inputs_) {
      action.inputs.push_back(event.lower(program_));
    }
    for (const Event& event : outputs_) {
      action.outputs.push_back(event.lower(program_));
    }

    for (const auto& [name, setting] : properties) {
      if (setting.is_known && setting.value != ir::Text()) {
        const plan::Property property{texts.intern(name), texts.store(setting.value)};
        std::erase_if(action.config,
                      [&](const plan::Property& other) { return other.name == property.name; });
        action.config.push_back(property);
      }
    }
    return action;
  }

  void add_job(const plan::Schedule& schedule, plan::Action action,
               std::vector<ir::SlaOrigin> sla_origins) {
    ir::Texts& texts = program_.texts();
    const DocumentLoader& loader = reader_.loader();

    const std::vector<bool> is_required = plan::required_inputs(action);

    plan::Job job{
        .name = texts.intern(job_name_),
        .id = texts.store(id_),
        .schedule = program_.add_schedule(schedule),
        .work = std::move(action),
        .file = texts.intern(loader.shown_path(loader.path_of(root_.location))),
        .line = loader.context.files[root_.location.file].position(root_.location.begin).line};
    ir::Origin origin{root_.location, start_.name.location, root_.attribute("frequency").location};
    origin.slas = std::move(sla_origins);
    origin.is_id_in_doubt = !start_.name.is_known();
    origin.is_start_in_doubt = timetable_.is_start_in_doubt;

    for (std::size_t index = 0; index < inputs_.size(); ++index) {
      if (is_required[index]) {
        list_instances(inputs_[index], job.needs, origin.needs, origin.need_datasets);
      }
    }
    for (const Event& output : outputs_) {
      if (!only_spells_dates(output)) {
        list_instances(output, job.products, origin.products, origin.product_datasets);
      }
    }
    program_.add_job(std::move(job), std::move(origin));
  }

  static void list_instances(const Event& event, plan::List& list,
                             std::vector<source::Location>& phases,
                             std::vector<ir::DatasetOrigin>& datasets) {
    for (const Selection& selection : event.selections) {
      list.push_back(selection.entry);
      phases.push_back(selection.location);
      datasets.push_back({event.dataset->name, event.dataset->done_flag,
                          event.dataset->done_flag_location, names_each_instance(event)});
    }
  }

  const StartedCoordinator& start_;
  const xml::Element& root_;
  ApplicationReader reader_;
  ir::Program& program_;
  const std::string& job_name_;
  ir::Text id_;

  // These are read in the order in which they stand.
  Timetable timetable_;
  plan::Controls controls_;
  Datasets datasets_;
  std::vector<Event> inputs_;
  InputLogic logic_;
  std::vector<Event> outputs_;
};

}  // namespace

StartedCoordinator start(const xml::Element& coordinator, Configuration configuration,
                         Submission& submission, std::optional<EvaluatedText> entry_name) {
  // This copy is kept until every job has been started, so it counts twice.
  submission.loader.budget.spend(configuration.steps());

  const std::vector<MissingVariable> parameters =
      apply_defaults(submission, coordinator, coordinator_kind, configuration);

  check_missing_dollar(coordinator.attribute("name"), configuration, submission.loader.context);

  ApplicationReader reader(submission, configuration);
  EvaluatedText name = entry_name
                           ? std::move(*entry_name)
                           : reader.evaluate_fully(coordinator.attribute("name"), el::Phase::Name);
  if (name.is_known() && name.word().empty()) {
    reader.report(diagnostics::rules::invalid_value, name, "a coordinator's name cannot be empty");
  }

  append_missing(submission.missing, parameters);
  append_missing(submission.missing, reader.missing);
  return {&submission, &coordinator, std::move(configuration), std::move(name)};
}

// Oozie evaluates the path once more if the coordinator has datasets.
EvaluatedText read_app_path(const xml::Element& coordinator, ApplicationReader& reader) {
  const xml::Text& text = coordinator["action"]["workflow"]["app-path"].text;
  EvaluatedText path = coordinator.find("datasets") != nullptr
                           ? reader.evaluate_twice(text, el::Phase::Setting)
                           : reader.evaluate_fully(text, el::Phase::Setting);

  reader.require_value(path);
  return path;
}

void compile(const StartedCoordinator& start, const std::string& job_name, DatasetLibrary& library,
             workflow::Workflows& workflows) {
  JobBuilder(start, job_name, library).build(workflows);
}

}  // namespace pwc::frontend::oozie::coordinator
