#include "compiler/project/settings_file.h"

#include <array>

#include <fmt/core.h>

#include "compiler/diagnostics/catalogue.h"
#include "compiler/project/lint_settings.h"
#include "compiler/project/path_pattern.h"
#include "compiler/project/project.h"
#include "compiler/project/run_settings.h"
#include "compiler/project/server_settings.h"
#include "compiler/project/setting.h"
#include "runtime/plan/execution_names.h"

namespace pwc::project {
namespace {

namespace fs = std::filesystem;

// The compiler's work and memory grow with the date range.
constexpr std::int64_t max_years = 200;

void read_project_name(const Setting& setting, Settings& settings) {
  constexpr std::size_t max_size = 200;

  settings.name = setting.string().value_or("");
  if (settings.name.size() > max_size) {
    setting.report(fmt::format("the project's name is over {} bytes long", max_size));
  }
}

void read_zone(const Setting& setting, Settings& settings) {
  const std::optional<std::string> name = setting.string();
  if (!name) {
    return;
  }

  if (const std::optional<time::Zone> zone = time::Zone::find(*name)) {
    settings.zone = *zone;
  } else {
    setting.report(fmt::format("unknown time zone `{}`", *name))
        .help("use a name from the tz database, such as `Asia/Tokyo` or `UTC`");
  }
}

void read_lag(const Setting& setting, Settings& settings) {
  settings.lag = setting.duration().value_or(settings.lag);
}

void read_first_date(const Setting& setting, Settings& settings) {
  settings.dates.first = setting.date().value_or(settings.dates.first);
}

void read_last_date(const Setting& setting, Settings& settings) {
  settings.dates.last = setting.date().value_or(settings.dates.last);
}

void read_dates(const Setting& setting, Settings& settings) {
  constexpr std::array keys{Key{"first", read_first_date}, Key{"last", read_last_date}};
  read_keys(setting, keys, settings);

  const auto [first, last] = settings.dates;
  const std::string range = time::format_date(first) + " to " + time::format_date(last);
  if (last < first) {
    setting.report_key(fmt::format("the date range, {}, ends before it starts", range));
  } else if (last >= time::add_months(first, max_years * 12)) {
    setting.report_key(fmt::format("the date range, {}, is over {} years long", range, max_years));
  }
}

void read_maven_profiles(const Setting& setting, Settings& settings) {
  settings.maven_profiles = setting.strings();
}

void read_exclude(const Setting& setting, Settings& settings) {
  for (const std::string& pattern : setting.strings()) {
    settings.exclude.push_back(normal_path_pattern(pattern));
  }
}

void read_external_products(const Setting& setting, Settings& settings) {
  settings.external_products = setting.strings();
}

std::optional<fs::path> read_path(const Setting& setting, const Settings& settings,
                                  fs::file_type type) {
  const std::optional<std::string> written = setting.string();
  if (!written) {
    return std::nullopt;
  }

  const source::FileSystem& file_system = setting.context().file_system;
  fs::path path = normal_path(settings.root / *written, file_system);
  if (!file_system.is_within_boundary(path)) {
    setting.report(fmt::format("`{}` is outside the project", *written))
        .help(type == fs::file_type::directory
                  ? "move this file up to a folder that holds both, or name it with `--source`"
                  : "move this file up to a folder that holds both");
    return std::nullopt;
  }

  if (file_system.status(path, source::Links::Follow).type != type) {
    const std::string_view kind = type == fs::file_type::directory ? "folder" : "file";
    setting.report(fmt::format("there is no {} `{}`", kind, *written))
        .note("a path here is relative to the folder of this file");
    return std::nullopt;
  }
  return path;
}

void read_job_types(const Setting& setting, Settings& settings) {
  for (const Setting& item : setting.list()) {
    if (const auto file = read_path(item, settings, fs::file_type::regular)) {
      settings.job_types.push_back(*file);
    }
  }
}

void read_sources(const Setting& setting, Settings& settings) {
  for (const Setting& member : setting.table()) {
    if (member.is_false()) {
      settings.sources.push_back({member.key(), {}});
    } else if (const auto folder = read_path(member, settings, fs::file_type::directory)) {
      settings.sources.push_back({member.key(), *folder});
    }
  }
}

void read_mounts(const Setting& setting, Settings& settings) {
  for (const Setting& member : setting.table()) {
    if (const std::optional<std::string> folder = member.string()) {
      settings.mounts.push_back({member.key(), *folder});
    }
  }
}

void read_program(const Setting& setting, Settings& settings) {
  settings.programs.push_back({setting.key(), setting.command()});
}

void read_programs(const Setting& setting, Settings& settings) {
  std::vector<Key> keys;
  for (const char* name :
       {"aws", "beeline", "bq", "curl", "gcloud", "git", "hadoop", "hcat", "hdfs", "hive", "java",
        "mapred", "oozie", "pig", "psql", "sendmail", "spark-submit", "sqoop", "ssh"}) {
    keys.push_back({name, read_program});
  }
  read_keys(setting, keys, settings);
}

void read_launcher(const Setting& setting, Settings& settings) {
  settings.workflows.launcher = setting.command();
}

void read_hand_over(const Setting& setting, Settings& settings) {
  settings.workflows.hand_over = setting.strings();
}

void read_max_depth(const Setting& setting, Settings& settings) {
  settings.workflows.max_depth = setting.integer(0, 200).value_or(settings.workflows.max_depth);
}

void read_workflows(const Setting& setting, Settings& settings) {
  constexpr std::array keys{Key{"launcher", read_launcher}, Key{"hand_over", read_hand_over},
                            Key{"max_depth", read_max_depth}};
  read_keys(setting, keys, settings);
}

template <std::vector<std::string> SecretSettings::*Patterns>
void read_secret_names(const Setting& setting, Settings& settings) {
  settings.secrets.*Patterns = setting.strings();
}

void read_secrets(const Setting& setting, Settings& settings) {
  constexpr std::array keys{
      Key{"include", read_secret_names<&SecretSettings::include>},
      Key{"exclude", read_secret_names<&SecretSettings::exclude>},
      Key{"shared", read_secret_names<&SecretSettings::shared>},
  };
  read_keys(setting, keys, settings);
}

void read_probes(const Setting& setting, Settings& settings) {
  for (const Setting& member : setting.table()) {
    settings.probes.push_back({member.key(), member.command()});
  }
}

// TOML reads `user.name = "etl"` as a table within a table.
template <std::map<std::string, std::string> Settings::*Properties>
void read_properties(const Setting& setting, Settings& settings) {
  std::vector<std::pair<std::string, Setting>> tables{{"", setting}};

  while (!tables.empty()) {
    const auto [prefix, table] = std::move(tables.back());
    tables.pop_back();

    for (const Setting& member : table.table()) {
      const std::string name = prefix + member.key();
      if (member.is_table()) {
        tables.emplace_back(name + ".", member);
      } else if (!(settings.*Properties).emplace(name, member.text().value_or("")).second) {
        member.report_key(fmt::format("the property `{}` is set twice", name));
      } else {
        settings.property_places.emplace(name, member.key_place());
      }
    }
  }
}

template <std::int64_t plan::Controls::*Control>
void read_control(const Setting& setting, Settings& settings) {
  settings.controls.*Control = setting.integer(-1, INT32_MAX).value_or(settings.controls.*Control);
}

void read_execution(const Setting& setting, Settings& settings) {
  const auto& names = plan::execution_names;
  if (const auto index = setting.one_of({names.begin(), names.end()})) {
    settings.controls.execution = static_cast<plan::Controls::Execution>(*index);
  }
}

void read_controls(const Setting& setting, Settings& settings) {
  constexpr std::array keys{
      Key{"timeout", read_control<&plan::Controls::timeout>},
      Key{"concurrency", read_control<&plan::Controls::concurrency>},
      Key{"execution", read_execution},
      Key{"throttle", read_control<&plan::Controls::throttle>},
  };
  read_keys(setting, keys, settings);
}

constexpr std::array top_level_keys{
    Key{"project", read_project_name},
    Key{"zone", read_zone},
    Key{"lag", read_lag},
    Key{"dates", read_dates},
    Key{"exclude", read_exclude},
    Key{"external_products", read_external_products},
    Key{"awaited_products", read_awaited_products},
    Key{"maven_profiles", read_maven_profiles},
    Key{"job_types", read_job_types},
    Key{"properties", read_properties<&Settings::properties>},
    Key{"default_properties", read_properties<&Settings::default_properties>},
    Key{"sources", read_sources},
    Key{"mounts", read_mounts},
    Key{"programs", read_programs},
    Key{"probes", read_probes},
    Key{"time_limits", read_time_limits},
    Key{"deadlines", read_deadlines},
    Key{"wait_limits", read_wait_limits},
    Key{"pools", read_pools},
    Key{"alerts", read_alerts},
    Key{"controls", read_controls},
    Key{"workflows", read_workflows},
    Key{"server", read_server},
    Key{"secrets", read_secrets},
    Key{"lint", read_lint},
    Key{"baseline", read_baseline},
    Key{"given_at_submission", read_given_at_submission},
};

}  // namespace

void read_settings(const fs::path& path, diagnostics::Catalogue catalogue, Settings& settings,
                   source::Files& files, diagnostics::Diagnostics& out) {
  if (const std::optional<TomlValue> document = parse_toml(files, files.load(path), out)) {
    const SettingContext context{*files.file_system(), catalogue, out};
    read_keys(Setting(*document, "", context), top_level_keys, settings);
  }
}

}  // namespace pwc::project
