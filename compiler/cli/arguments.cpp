#include "compiler/cli/arguments.h"

#include <cstdlib>

#include <CLI/CLI.hpp>
#include <absl/strings/numbers.h>
#include <fmt/core.h>

#include "compiler/cli/commands.h"
#include "compiler/cli/patriot.h"
#include "runtime/support/near_match.h"
#include "runtime/support/utf8.h"
#include "runtime/terminal/command_line.h"

namespace pwc::cli {
namespace {

using Command = Exit (*)(const Options&);
using Words = std::vector<std::string>;

std::pair<std::string, std::string> split_assignment(const std::string& word) {
  const std::size_t sign = word.find('=');
  if (sign == 0 || sign == std::string::npos) {
    throw CLI::ValidationError(fmt::format("`{}` is not of the form NAME=VALUE", word));
  }
  return {word.substr(0, sign), word.substr(sign + 1)};
}

// A property is held to the same rule as the sources that it becomes a part of.
void require_utf8(const std::string& assignment) {
  if (support::find_bad_byte(assignment)) {
    throw CLI::ValidationError("a property is not UTF-8 text");
  }
}

// The result is 0 if the environment leaves the choice to pwc.
std::size_t wanted_threads() {
  const char* text = std::getenv("PWC_THREADS");
  std::size_t count = 0;

  if (text != nullptr && *text != '\0' && (!absl::SimpleAtoi(text, &count) || count == 0)) {
    throw Failure(fmt::format("PWC_THREADS must be a number above 0, not `{}`", text));
  }
  return count;
}

// An unset variable in a script must not pass for an option that was left out.
std::string refuse_empty(const std::string& value) {
  return value.empty() ? "it cannot be empty" : "";
}

void add_version(CLI::App& app) {
  app.set_version_flag("--version", "pwc " PWC_VERSION, "Print the version and exit");
}

// Patriot's `--state` is a number.
std::string state_name(const std::string& word) {
  const std::map<std::string, std::string> names{{"-2", "discarded"}, {"-1", "waiting"},
                                                 {"0", "succeeded"},  {"1", "waiting"},
                                                 {"3", "suspended"},  {"4", "failed"}};
  return names.contains(word) ? names.at(word) : word;
}

class Parser {
 public:
  Parser() {
    add_version(app_);
    app_.require_subcommand(0, 1);
    app_.get_formatter()->column_width(28);

    add_init();
    add_check();
    add_build();
    add_execute();
    add_expand();
    add_graph();
    add_impact();
    add_survey();
    add_diff();
    add_explain();
    add_lsp();
    add_validate();
    add_register();
    add_worker();
    add_job();

    app_.footer(
        "`pwc COMMAND --help` describes a command. `pwc-run` runs a plan.\n"
        "Exit status: 0 fine, 1 errors in the input or jobs not succeeded, 2 wrong usage or\n"
        "could not run.");
  }

  int run(int argc, char** argv) {
    options_.compiler.threads = wanted_threads();
    if (argc > 1 && argv[1][0] != '-') {
      require_command(argv[1]);
    }

    return terminal::parse_and_run(app_, argc, argv,
                                   [this] { return static_cast<int>(command_(options_)); });
  }

 private:
  void add_init() {
    CLI::App& app = add_command("init", init, "Write the pwc.toml that a repository needs");
    app.footer(
        "A new or empty folder gets a small working project.\n"
        "Example: pwc init pipelines");

    app.add_option("DIR", options_.folder, "Where to write it (default: the current folder)")
        ->option_text(" ");
  }

  void add_check() {
    CLI::App& app = add_command("check", check, "Find the mistakes in the sources, on any date");
    app.footer("Example: pwc check pipelines/");

    add_paths(app);
    add_format(app, {"text", "json", "sarif", "github"});
    app.add_flag("--deny-warnings", options_.deny_warnings, "Exit with 1 on a warning too");
    app.add_flag("--staged", options_.is_staged, "Check what git would commit, and not the folder");
    app.add_flag("--fix", options_.fixes, "Mend the findings that have one safe answer");
    CLI::Option* baseline =
        app.add_option("--baseline", options_.baseline,
                       "Hide the findings that this file lists (default: pwc.toml's)")
            ->check(refuse_empty)
            ->option_text("FILE");
    app.add_flag("--no-baseline", options_.no_baseline, "Show the known findings too")
        ->excludes(baseline);
    app.add_option("--write-baseline", options_.new_baseline, "List all findings there as known")
        ->check(refuse_empty)
        ->option_text("FILE");
    app.add_option("--timings", options_.timings,
                   "Check deadlines against this store's measured times too")
        ->check(refuse_empty)
        ->option_text("STORE");
    add_verbose(app);
    add_source_options(app);
  }

  void add_build() {
    CLI::App& app = add_command("build", build, "Check the sources and compile them");
    app.footer(
        "Examples: pwc build pipelines/    (writes pipelines.plan)\n"
        "          pwc build pipelines/ --target systemd -o units/");

    add_paths(app);
    app.add_option("-o,--output", options_.output,
                   "The plan, or another target's folder (default: NAME.plan or NAME-TARGET)")
        ->option_text("OUT");
    app.add_option("--target", options_.target,
                   CLI::detail::join(target_names(), ", ") + " (default: plan)")
        ->check(CLI::IsMember(target_names()))
        ->option_text("TARGET");
    app.add_option("--name", options_.name,
                   "What to call the output (default: the first PATH's name)")
        ->option_text("NAME");
    app.add_flag("--replace", options_.replaces_project,
                 "Take over a target's folder that holds another project");
    add_no_check(app);
    add_verbose(app);
    add_source_options(app);
  }

  void add_execute() {
    CLI::App& app = add_command("execute", execute, "Compile the sources and run some dates now");
    app.footer(
        "No hook runs, and without --store no state is kept.\n"
        "Example: pwc execute 2015-04-01 pipelines/");

    add_dates(app);
    add_paths(app);
    app.add_flag("-d,--debug", options_.debug, "Only print what would run");
    add_run_option(app, "-f,--filter", "REGEX", "Run only the jobs whose ids match");
    add_run_option(app, "-j", "N", "Run at most N jobs at once");
    add_mount(app);
    app.add_option("--store", options_.store, "Keep the state and the logs in this store")
        ->option_text("STORE");
    add_no_check(app);
    add_verbose(app);
    app.add_flag("--strict")->description("As in Patriot; the order is always that of the graph");
    add_config(app);
    add_source_options(app);
  }

  void add_expand() {
    CLI::App& app = add_command("expand", expand, "Print the runs of some dates");
    app.footer("Example: pwc expand 2015-04-01,2015-04-03 pipelines/");

    add_dates(app);
    add_paths(app, "Sources, or one plan");
    app.add_option("--filter", options_.filter, "Only the runs whose ids hold a match")
        ->option_text("REGEX");
    add_format(app, {"text", "jsonl"});
    add_source_options(app);
  }

  void add_graph() {
    CLI::App& app = add_command("graph", graph, "Draw the jobs, or the runs of some dates");
    app.footer(
        "Examples: pwc graph pipelines/ --format html > jobs.html\n"
        "          pwc graph 2015-04-01 pipelines/ --format html > runs.html");

    add_paths(app,
              "Sources, or one plan; after YYYY-MM-DD or FROM,TO to draw the runs of those dates");
    add_format(app, {"dot", "mermaid", "html"});
    app.add_option("--focus", options_.focus, "Show a job or run, its upstream and its downstream")
        ->option_text("JOB");
    add_source_options(app);
  }

  void add_impact() {
    CLI::App& app =
        add_command("impact", impact, "List the jobs downstream of a job, product or URI");
    app.footer("Example: pwc impact hdfs://nn/data/orders pipelines/");

    app.add_option("NAME", options_.subject, "A job or a run, a product, or a URI or its start")
        ->required()
        ->check(refuse_empty)
        ->option_text(" ");
    add_paths(app, "Sources, or one plan");
    add_format(app, {"text", "jsonl"});
    add_source_options(app);
  }

  void add_survey() {
    CLI::App& app = add_command("survey", survey, "Tell what a move off Oozie needs");
    app.footer("Example: pwc survey oozie/");

    add_paths(app);
    add_format(app, {"text", "jsonl"});
    add_source_options(app);
  }

  void add_diff() {
    CLI::App& app = add_command("diff", diff, "Show what a change does to the jobs, on any date");
    app.footer("Example: pwc diff deployed.plan pipelines/");

    for (const std::string side : {"OLD", "NEW"}) {
      const auto add_path = [this](const std::string& path) {
        options_.sources.paths.emplace_back(path);
      };
      app.add_option_function<std::string>(side, add_path, "A plan, or a folder of sources")
          ->option_text(" ")
          ->required();
    }
    add_source_options(app);
  }

  void add_explain() {
    CLI::App& app = add_command("explain", explain, "Describe a rule, with an example");
    app.footer("Example: pwc explain cycle");

    app.add_option("RULE", options_.rule, "The name in a finding's brackets (default: list all)")
        ->option_text(" ");
  }

  void add_lsp() {
    CLI::App& app = add_command("lsp", language_server, "Serve an editor as its language server");
    app.footer(
        "Example: pwc lsp\n"
        "The editor starts this, and talks to it on standard input and output.\n"
        "Exit status: 0 if the editor asked it to shut down, and else 1.");

    app.add_flag("--stdio")->description("Changes nothing; some editors always pass it");
  }

  void add_validate() {
    CLI::App& app = add_command("validate", validate, "Patriot's name for `check`");
    app.footer("Example: pwc validate batch/");

    add_paths(app);
    app.add_option("--date", options_.dates, "As in Patriot; every date is always checked")
        ->option_text("DATE");
    app.add_flag("-s,--stop-on-detection,--stop_on_detection", options_.stops_at_first,
                 "Show nothing after the first error");
    add_config(app);
    add_source_options(app);
  }

  void add_register() {
    CLI::App& app =
        add_command("register", register_runs, "Compile the sources and register some dates");
    app.footer(
        "A run that is registered already starts afresh, as in Patriot.\n"
        "Example: pwc register 2015-04-01 batch/");

    add_dates(app);
    add_paths(app);
    add_run_option(app, "-f,--filter", "REGEX", "Register only the jobs whose ids match");
    add_run_flag(app, "-d,--debug", "--dry-run", "Only print what would be registered");
    add_run_option(app, "-p,--priority", "N", "In place of the files'; lower numbers start first");
    add_run_option(app, "-s,--state", "STATE",
                   "In place of the files': a name, or Patriot's number")
        ->transform(state_name);
    app.add_flag("--keep-state,--keep_state", options_.keeps_state,
                 "Replace only the definitions; every run must be registered already");
    add_run_flag(app, "--retry-dep,--retry_dep", "--downstream",
                 "Set all that depends on the runs back to waiting");
    add_no_check(app);

    // The option orders Patriot's registrations, which transactions do here.
    app.add_option("--update-id,--update_id")->group("");

    add_store(app);
    add_source_options(app);
  }

  void add_worker() {
    CLI::App& app = add_command("worker", worker, "Start or stop a worker on this host");
    app.footer("Example: pwc worker start -c config/patriot.ini");

    add_action(app, {"start", "stop"},
               "`start` goes into the background; `stop` lets the running jobs end");
    app.add_flag("--foreground", options_.is_foreground, "Do not go into the background");
    app.add_option("--name", options_.worker_name, "Tells the workers of one host apart")
        ->option_text("NAME");
    add_run_option(app, "--node", "NAME=THREADS[:own]", "In place of the file's nodes; repeatable");
    add_run_option(app, "--follow", "PLAN", "Register the plan's runs as they fall due");
    add_run_flag(app, "--until-idle", "--until-idle", "Exit when nothing runs or can start");
    add_run_option(app, "--log-dir", "DIR", "Where to keep the jobs' logs");
    add_mount(app);
    add_store(app);
  }

  void add_job() {
    CLI::App& app = add_command("job", job, "Delete registered runs, or show what they depend on");
    app.footer("Example: pwc job show_dependency sh_report_2015-04-01");

    add_action(app, {"delete", "show_dependency"},
               "Take the runs out of the store, or list all that they depend on");
    app.add_option("JOB", options_.ids, "Ids of runs")->required()->option_text("...");
    add_store(app);
  }

  void add_action(CLI::App& app, const Words& actions, const std::string& help) {
    app.add_option("ACTION", options_.action, help)
        ->required()
        ->check(CLI::IsMember(actions))
        ->option_text(CLI::detail::join(actions, "|"));
  }

  void add_no_check(CLI::App& app) {
    app.add_flag("--no-check", options_.no_check, "Skip the graph checks and the lints");
  }

  void add_mount(CLI::App& app) {
    add_run_option(app, "--mount", "PREFIX=DIR", "Find the data under a URI prefix in a folder");
  }

  void add_store(CLI::App& app) {
    app.add_option(
           "--store", options_.store,
           "A file, or mysql://USER@HOST/DATABASE (default: the config's, or .pwc/state.db)")
        ->option_text("STORE");
    add_run_flag(app, "--share", "--share", "Let the umask say who can read a new store and logs");
    add_config(app);
  }

  void add_config(CLI::App& app) {
    app.add_option("-c,--config", options_.config,
                   "Patriot's settings (default: config/patriot.ini)")
        ->option_text("FILE");
  }

  void add_run_flag(CLI::App& app, const std::string& names, const std::string& passed_as,
                    const std::string& help) {
    const auto pass_on = [this, passed_as] { options_.run_arguments.push_back(passed_as); };
    app.add_flag_callback(names, pass_on, help);
  }

  // `pwc-run` gets the option under the last of its names.
  CLI::Option* add_run_option(CLI::App& app, const std::string& names,
                              const std::string& value_name, const std::string& help) {
    const auto pass_on = [this, names](const std::string& value) {
      options_.run_arguments.push_back(names.substr(names.find(',') + 1));
      options_.run_arguments.push_back(value);
    };
    return app.add_option(names, help)->take_all()->each(pass_on)->option_text(value_name);
  }

  CLI::App& add_command(const std::string& name, Command command, const std::string& summary) {
    names_.push_back(name);

    CLI::App& app = *app_.add_subcommand(name, summary);
    add_version(app);
    return *app.callback([this, command] { command_ = command; });
  }

  void add_dates(CLI::App& app) {
    app.add_option("DATES", options_.dates, "YYYY-MM-DD, or FROM,TO with both ends included")
        ->required()
        ->option_text(" ");
  }

  void add_paths(CLI::App& app,
                 const std::string& help = "Folders, or .pbc, .xml and .properties files") {
    const auto keep = [this](const Words& paths) {
      options_.sources.paths.assign(paths.begin(), paths.end());
    };
    app.add_option_function<Words>("PATH", keep, help)->required()->option_text("...");
  }

  void add_format(CLI::App& app, const Words& formats) {
    const std::string help =
        fmt::format("{} (default: {})", CLI::detail::join(formats, ", "), formats.front());
    app.add_option("--format", options_.format, help)
        ->check(CLI::IsMember(formats))
        ->option_text("FORMAT");
  }

  void add_verbose(CLI::App& app) {
    app.add_flag("--verbose", options_.is_verbose,
                 "Show each finding in full, however many repeat");
  }

  void add_source_options(CLI::App& app) {
    const auto define = [this](const std::string& word) {
      require_utf8(word);
      const auto [key, value] = split_assignment(word);
      options_.sources.properties[key] = value;
    };
    const auto map_source = [this](const std::string& word) {
      const auto [prefix, folder] = split_assignment(word);
      options_.sources.sources.push_back({prefix, folder});
    };

    app.add_option("-D", "Set an Oozie property, which is also ENV['KEY'] in PBC")
        ->take_all()
        ->each(define)
        ->option_text("KEY=VALUE");
    app.add_option("--source", "Find the files deployed under a URI prefix in a folder")
        ->take_all()
        ->each(map_source)
        ->option_text("PREFIX=DIR");
    app.add_option("--project", options_.sources.settings_file,
                   "The project's settings (default: the nearest pwc.toml)")
        ->option_text("FILE");
  }

  void require_command(const std::string& word) const {
    if (std::ranges::find(names_, word) != names_.end()) {
      return;
    }

    const std::optional<std::string> match = support::near_match(word, names_);
    throw Failure(fmt::format(
        "there is no command `{}`\nhelp: {}", word,
        match ? fmt::format("did you mean `{}`?", *match) : "`pwc --help` lists the commands"));
  }

  CLI::App app_{"Compiles workflows, in PBC and Oozie XML, to a plan that holds for every date.",
                "pwc"};
  Words names_;
  Options options_;
  Command command_ = nullptr;
};

}  // namespace

int dispatch(int argc, char** argv) {
  return Parser().run(argc, argv);
}

}  // namespace pwc::cli
