#include "tests/runtime/scheduler/histories/player.h"

#include <algorithm>
#include <iterator>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "runtime/store/sqlite.h"

namespace pwc::scheduler::testing {
namespace {

constexpr int events_a_history = 30;
constexpr int max_tables = 4;
constexpr std::size_t max_processes = 3;

// So few that most registrations take several turns.
constexpr std::size_t runs_a_turn = 4;

std::string describe(const Sources& sources) {
  std::string text = fmt::format(" with a pool of {}", sources.pool_size);
  for (const auto& [table, job] : sources.jobs_by_table) {
    text += fmt::format("\n    {} makes {}, needs {}{}", job.name, table, job.needs,
                        job.is_suspended ? ", suspended" : "");
  }
  return text;
}

}  // namespace

void Player::play(std::uint64_t seed) {
  begin(seed);
  for (int event = 0; event < events_a_history; ++event) {
    act();
    compare();
  }

  tell("worker");
  add_process().begin_work();
  settle();
  compare();
}

// The connections are kept, since opening one takes longer than a whole history.
void Player::begin(std::uint64_t seed) {
  for (const std::unique_ptr<Process>& process : std::exchange(processes_, {})) {
    spare_stores_.push_back(process->take_store());
  }

  store::Database(world_.store_file()).run_script(R"(
    UPDATE pwc_store SET revision = max(revision, (SELECT coalesce(max(revision), 0) FROM pwc_runs));
    DELETE FROM pwc_runs; DELETE FROM pwc_removals; DELETE FROM pwc_attempts; DELETE FROM pwc_timings;
    DELETE FROM pwc_jobs; DELETE FROM pwc_projects; DELETE FROM pwc_plans)");

  scene_.random.seed(seed);
  scene_.time = store::to_time(instant_of("2027-03-01T03:00Z"));
  scene_.models = {};
  scene_.from_ticks.clear();
  scene_.abandoned_attempts.clear();
  serial_ = 0;
  has_holds_ = seed % 2 == 1;
  story_.clear();

  for (char letter = 'a'; Team & team : teams_) {
    const std::string name(1, letter);

    // If neither had a name, workers would join their products until one of them is ticked.
    team = {letter++, name == "b" || scene_.chance(0.5) ? name : "", "/" + name + ".plan"};

    team.sources.pool_size = has_holds_ ? between(1, 2) : 0;
    for (int jobs = between(1, 3); jobs > 0; --jobs) {
      add_job(team);
    }
    team.lasting_table = team.sources.jobs_by_table.begin()->first;
    story_ += name + describe(team.sources) + "\n";
  }
}

void Player::act() {
  Team& team = teams_.at(scene_.chance(0.75) ? 0 : 1);
  const int draw = between(1, 100);

  if (processes_.size() >= max_processes && scene_.chance(0.7)) {
    settle();
    return;
  }

  if (draw <= 16) {
    edit(team);
  } else if (draw <= 38) {
    scene_.time += std::chrono::hours(between(0, scene_.chance(0.8) ? 30 : 100));
    tick(team);
  } else if (draw <= 54) {
    enter(team, /*runs_them=*/draw <= 48);
  } else if (draw <= (has_holds_ ? 60 : 66)) {
    repair(team);
  } else if (draw <= 66) {
    pause_or_resume(team);
  } else if (draw <= 71) {
    prune(team);
  } else if (draw <= 73) {
    tick_under_wrong_clock(team);
  } else if (draw <= 75) {
    tick_early_and_rewind(team);
  } else if (draw <= 78) {
    tell("worker");
    add_process().begin_work();
  } else if (processes_.empty() || draw <= 86) {
    settle();
  } else if (const int index = between(0, static_cast<int>(processes_.size()) - 1); draw <= 90) {
    kill(index);
  } else {
    tell("step", std::to_string(index));
    advance(index, /*ends_all=*/false);
  }

  for (const std::unique_ptr<Process>& process : processes_) {
    process->forget_lost_runs();
  }
}

void Player::tell(const std::string& event, const std::string& details) {
  ++scene_.counts[event];
  story_ += fmt::format("{} {} {}\n", format_time(scene_.time, time::Zone()), event, details);
}

int Player::between(int least, int most) {
  return std::uniform_int_distribution(least, most)(scene_.random);
}

// On its own date a job needs only lower tables, so that no run waits for itself.
void Player::add_job(Team& team) {
  std::map<int, JobSource>& jobs = team.sources.jobs_by_table;
  const int table = between(0, max_tables - 1);

  const std::array<std::optional<std::chrono::hours>, max_tables> starts{
      std::nullopt, std::chrono::hours(6), std::nullopt, std::chrono::hours(60)};
  const JobSource added{
      fmt::format("{}{}n{}", team.letter, table, ++serial_), {}, starts.at(table)};
  jobs.try_emplace(table, added);

  for (auto& [consumer, job] : jobs) {
    for (const auto& [producer, other] : jobs) {
      if ((consumer == table || producer == table) && scene_.chance(0.45)) {
        job.needs.emplace_back(producer,
                               between(producer < consumer ? 0 : 1, scene_.chance(0.8) ? 1 : 3));
      }
    }
  }
}

void Player::edit(Team& team) {
  team.earlier_sources.push_back(team.sources);
  std::map<int, JobSource>& jobs = team.sources.jobs_by_table;
  auto& [table, job] = *std::next(jobs.begin(), between(0, static_cast<int>(jobs.size()) - 1));

  std::string event;
  if (const int draw = between(1, 10); draw <= 3) {
    event = "rename";
    job.name = fmt::format("{}{}n{}", team.letter, table, ++serial_);
  } else if (draw <= 5 && table != team.lasting_table) {
    event = "remove";
    const int removed = table;
    jobs.erase(removed);
    for (auto& [consumer, other] : jobs) {
      std::erase_if(other.needs, [&](const auto& need) { return need.first == removed; });
    }
  } else if (draw <= 8) {
    event = "add";
    add_job(team);
  } else if (draw == 9) {
    event = "suspend";
    job.is_suspended = !job.is_suspended;
  } else {
    event = "roll back";
    team.sources =
        team.earlier_sources.at(between(0, static_cast<int>(team.earlier_sources.size()) - 1));
  }

  if (has_holds_ && scene_.chance(0.2)) {
    team.sources.pool_size = between(0, 2);
  }

  team.sources.version = ++serial_;
  team.build.reset();
  tell(event, describe(team.sources));
}

const Build& Player::build(Team& team) {
  if (!team.build) {
    team.build = std::make_shared<Build>(team.sources, team.name, team.path);
  }
  return *team.build;
}

void Player::tick(Team& team, bool trusts_clock) {
  if (!team.build && !team.name.empty() && scene_.chance(0.5)) {
    team.path = fmt::format("/{}-{}.plan", team.name, ++serial_);
    tell("new file name", team.path);
  }
  tell("tick", {team.letter});

  const Registration registration = Registrar(build(team).version, store_, runs_a_turn)
                                        .enter_due({scene_.time, std::nullopt, trusts_clock});
  model_of(team).tick(team.sources, scene_.time);

  add_process().begin_tick(team.build, registration.project, team.letter);
  advance(processes_.size() - 1, /*ends_all=*/false);
}

void Player::enter(Team& team, bool runs_them) {
  const Day first = date_at(scene_.time) + between(-6, 1);
  const time::DateRange dates{first, first + between(0, 3)};

  std::optional<std::string> only;
  if (const std::map<int, JobSource>& jobs = team.sources.jobs_by_table; scene_.chance(0.4)) {
    only = std::next(jobs.begin(), between(0, static_cast<int>(jobs.size()) - 1))->second.name;
  }
  tell(fmt::format("{}{}", runs_them ? "run" : "register", only ? " --filter" : ""),
       fmt::format("{} {},{} {}", team.letter, time::format_date(dates.first),
                   time::format_date(dates.last), only.value_or("")));

  const PlanVersion& version = build(team).version;
  const PlanCatalog catalog(version.plan);
  const ChosenRuns choice{
      list_runs(version.plan, dates,
                [&](const plan::Run& run) { return !only || catalog.job_name(run) == only; }),
      first, only ? std::optional(JobNames{*only}) : std::nullopt};

  Model& model = model_of(team);
  std::set<RunName> names = model.enter(team.sources, dates, only);
  if (!runs_them) {
    Registrar(version, store_, runs_a_turn).enter(choice, {}, scene_.time);
    return;
  }

  const auto is_running = [&](const RunName& name) {
    return model.at(name).state == State::Running;
  };
  const bool is_under_way = std::ranges::any_of(names, is_running);
  for (const RunName& name : names) {
    if (!is_under_way && model.at(name).state == State::Failed) {
      model.set_state(name, State::Waiting);
    }
  }

  Registrar(version, store_, runs_a_turn).enter_or_restart(choice, scene_.time);
  add_process().begin_run(team.build, choice.runs, std::move(names));
  advance(processes_.size() - 1, /*ends_all=*/false);
}

void Player::repair(Team& team) {
  Model& model = model_of(team);
  if (model.runs().empty()) {
    return;
  }

  const auto [name, run] =
      *std::next(model.runs().begin(), between(0, static_cast<int>(model.runs().size()) - 1));
  const std::optional<Record> record = store_.find(id_of(name), store::all_dates);
  if (!record || run.state == State::Running) {
    return;
  }

  store::Transaction transaction(store_);
  if (scene_.chance(0.3)) {
    tell("delete", record->id);
    store_.remove(*record);
    model.remove(name);
  } else {
    constexpr std::array states{State::Waiting, State::Waiting, State::Succeeded, State::Failed};
    Progress progress = store::restarted(record->progress, {scene_.time});
    progress.state = states.at(between(0, states.size() - 1));

    tell(progress.state == State::Waiting ? "rerun" : "mark",
         fmt::format("{} {}", record->id, store::name_of(progress.state)));
    store_.update(record->row, record->progress, progress);
    model.set_state(name, progress.state);
  }
  transaction.commit();
}

void Player::pause_or_resume(Team& team) {
  store::Transaction transaction(store_);
  std::vector<JobRecord> jobs = store_.jobs();
  std::erase_if(jobs, [&](const JobRecord& job) {
    return job.name.front() != team.letter || job.has_left();
  });
  if (jobs.empty()) {
    return;
  }

  JobRecord& job = jobs.at(between(0, static_cast<int>(jobs.size()) - 1));
  job.is_paused = !model_of(team).is_paused(job.name);
  tell(job.is_paused ? "pause" : "resume", job.name);

  store_.put_jobs({&job, 1});
  transaction.commit();
  model_of(team).set_paused(job.name, job.is_paused);
}

void Player::prune(Team& team) {
  const Day before = date_at(scene_.time) - between(1, 4);
  tell("prune", fmt::format("{} {}", team.letter, time::format_date(before)));

  const std::vector<JobRecord> jobs = store_.jobs();
  const auto job =
      std::ranges::find(jobs, team.letter, [](const JobRecord& one) { return one.name.front(); });

  for (auto date = store_.next_date(0); job != jobs.end() && date && *date < before;
       date = store_.next_date(*date + 1)) {
    store::Transaction transaction(store_);
    store_.prune(job->project, *date);
    transaction.commit();
    model_of(team).prune(*date);
  }
}

// The processes that are at work see the jump back too.
void Player::tick_under_wrong_clock(Team& team) {
  const std::optional<Time> last_tick = model_of(team).last_tick();
  if (!last_tick) {
    return;
  }

  const bool goes_back = scene_.chance(0.7);
  const Time wrong = goes_back ? *last_tick - std::chrono::hours(between(1, 200))
                               : scene_.time + std::chrono::years(2);
  tell(goes_back ? "clock behind" : "clock far ahead", {team.letter});

  bool is_refused = false;
  try {
    Registrar(build(team).version, store_).enter_due({wrong});
  } catch (const std::runtime_error& error) {
    is_refused = std::string_view(error.what()).starts_with("the clock is");
  }
  require(is_refused, "a tick under a wrong clock was not refused");

  if (goes_back && !processes_.empty()) {
    const Time right = std::exchange(scene_.time, wrong);
    advance(0, /*ends_all=*/false);
    scene_.time = right;
  }
}

// No other process sees this clock, and the tick is left to end.
void Player::tick_early_and_rewind(Team& team) {
  tick(team);
  settle();
  while (!processes_.empty()) {
    kill(0);
  }

  tell("clock ahead", {team.letter});
  const Time right = std::exchange(scene_.time, scene_.time + std::chrono::hours(between(1, 100)));
  tick(team);
  settle();

  scene_.time = right;
  tell("rewind", {team.letter});
  model_of(team).rewind(right);
  tick(team, /*trusts_clock=*/true);
}

Process& Player::add_process() {
  if (spare_stores_.empty()) {
    spare_stores_.push_back(std::make_unique<WatchedStore>(world_.open_store()));
  }

  processes_.push_back(std::make_unique<Process>(scene_, std::move(spare_stores_.back())));
  spare_stores_.pop_back();
  return *processes_.back();
}

void Player::advance(std::size_t index, bool ends_all) {
  Process& process = *processes_.at(index);
  process.advance(ends_all);

  if (process.has_ended()) {
    spare_stores_.push_back(process.take_store());
    processes_.erase(processes_.begin() + static_cast<std::ptrdiff_t>(index));
  }
}

// Its connection goes with it, and so do the locks that show it to be alive.
void Player::kill(std::size_t index) {
  tell("crash", std::to_string(index));
  processes_.at(index)->leave_attempts_behind();
  processes_.erase(processes_.begin() + static_cast<std::ptrdiff_t>(index));
}

// Only workers are left afterwards.
void Player::settle() {
  tell("settle");

  for (int calm_rounds = 0; calm_rounds < 2;) {
    bool is_calm = true;
    for (std::size_t index = processes_.size(); index-- > 0;) {
      is_calm = is_calm && !processes_[index]->has_jobs();
      advance(index, /*ends_all=*/true);
    }
    calm_rounds = is_calm ? calm_rounds + 1 : 0;
  }

  for (const std::unique_ptr<Process>& process : processes_) {
    process->require_nothing_left();
  }
}

void Player::compare() {
  std::size_t records = 0;

  store_.for_each(store::all_dates, [&](const Record& record) {
    const RunName name(record.job, record.date);
    Model& model = scene_.model_of(record.job);
    require(model.runs().contains(name), record.id + " should not be registered");

    if (model.is_held(name) && record.progress.state == State::Suspended) {
      model.at(name).state = State::Suspended;
    }
    require(model.at(name).state == record.progress.state, record.id + " has the wrong state");
    ++records;
  });

  if (records == scene_.models[0].runs().size() + scene_.models[1].runs().size()) {
    return;
  }
  for (const Model& model : scene_.models) {
    for (const auto& [name, run] : model.runs()) {
      require(store_.find(id_of(name), store::all_dates).has_value(), id_of(name) + " is lost");
    }
  }
}

}  // namespace pwc::scheduler::testing
