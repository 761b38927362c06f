// Each family of commands declares its arguments with a parser, which has those that they share.

#pragma once

#include <functional>
#include <optional>
#include <string>

#include <CLI/CLI.hpp>
#include <fmt/core.h>

#include "runtime/cli/commands.h"
#include "runtime/options/store_choice.h"

namespace pwc::run_cli {

// These read one word of the command line, and throw CLI::ValidationError if it is wrong.
template <class T>
T valid(std::optional<T> value, const std::string& word, const char* expected) {
  if (!value) {
    throw CLI::ValidationError(fmt::format("`{}` is not {}", word, expected));
  }
  return *value;
}

time::Day date_of(const std::string& word);
time::DateRange dates_of(const std::string& word);
int number_of(const std::string& word, int least);
store::State marked_state_of(const std::string& word);

// A bare number is seconds.
store::Duration duration_of(const std::string& word);

using Reader = std::function<void(const std::string&)>;

CLI::Option* add_option(CLI::App& app, const char* name, const char* type, const char* help,
                        const Reader& read);

class Parser {
 public:
  using Command = Exit (*)(const Options&);

  Parser();

  int parse_and_run(int argc, char** argv);

  CLI::App& add_command(const char* name, Command command, const char* summary,
                        const char* example);

  void add_plan(CLI::App& app);
  void add_part(CLI::App& app);
  CLI::Option* add_dates(CLI::App& app);
  void add_filter(CLI::App& app);
  void add_job_names(CLI::App& app);
  void add_job(CLI::App& app);
  void add_jobs(CLI::App& app);
  void add_runs(CLI::App& app);
  void add_dry_run(CLI::App& app, const char* help);
  void add_format(CLI::App& app);
  void add_slots(CLI::App& app);
  void add_running_options(CLI::App& app);
  void add_poll(CLI::App& app);
  CLI::Option* add_since(CLI::App& app);

  void set_poll(const std::string& word);

  Options options;

 private:
  Exit run_command();
  void settle_store();
  void add_common_options(CLI::App& app);
  void add_date_of_job(CLI::App& app);

  CLI::App app_{"Runs the plans that pwc builds.", "pwc-run"};
  Command command_ = nullptr;
  pwc::options::StoreWords store_words_;
};

void add_running_commands(Parser& parser);
void add_forecast_commands(Parser& parser);
void add_report_commands(Parser& parser);
void add_monitoring_commands(Parser& parser);
void add_repair_commands(Parser& parser);
void add_control_commands(Parser& parser);

}  // namespace pwc::run_cli
