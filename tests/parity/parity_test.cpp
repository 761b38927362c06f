// This runs the cases through the C++, and those on dates through the shell of Oozie's scripts.

#include <array>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <memory>
#include <set>
#include <stdexcept>
#include <string>
#include <vector>

#include <gtest/gtest.h>
#include <unistd.h>

#include "compiler/backend/airflow/el_functions.h"
#include "compiler/backend/oozie/shell_functions.h"
#include "runtime/el/calls.h"
#include "runtime/el/secrets.h"
#include "runtime/plan/hook_settings.h"
#include "runtime/plan/mounts.h"
#include "runtime/plan/products.h"
#include "runtime/plan/schemes.h"
#include "runtime/process/redactor.h"
#include "runtime/process/table_uri.h"
#include "runtime/support/escapes.h"
#include "runtime/support/properties.h"
#include "runtime/support/uri.h"
#include "runtime/workflow/error_codes.h"
#include "runtime/workflow/errors.h"
#include "runtime/workflow/file_change.h"
#include "runtime/workflow/glob.h"
#include "tests/parity/cases.h"

namespace pwc::parity {
namespace {

namespace fs = std::filesystem;
namespace airflow = backend::airflow;

class ScratchFolder {
 public:
  ScratchFolder() { fs::create_directories(path); }

  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  ~ScratchFolder() {
    std::error_code ignored;
    fs::remove_all(path, ignored);
  }

  void write(const std::string& name, const std::string& content) const {
    fs::create_directories((path / name).parent_path());
    std::ofstream(path / name, std::ios::binary) << content;
  }

  const fs::path path = testing::TempDir() + "pwc-parity-" + std::to_string(::getpid());
};

template <class Function>
Rule of_text(Function function) {
  return [function](const Json& given) { return function(given[0].get<std::string>()); };
}

template <class Function>
Rule of_two_texts(Function function) {
  return [function](const Json& given) {
    return function(given[0].get<std::string>(), given[1].get<std::string>());
  };
}

Json client_name(const std::string& scheme) {
  constexpr std::array names{"hadoop", "s3", "gs", "hcat"};
  const std::optional<plan::DataClient> client = plan::client_of(scheme);
  return client ? Json(names.at(support::index_of(*client))) : Json(false);
}

Json table_uri(const std::string& text) {
  const std::optional<process::TableUri> uri = process::parse_table_uri(text);
  if (!uri) {
    return false;
  }
  return {uri->metastores, uri->database, uri->table, process::partition_clause(uri->partition)};
}

std::vector<plan::Mount> mounts_of(const Json& pairs) {
  std::vector<plan::Mount> mounts;
  for (const Json& pair : pairs) {
    mounts.push_back({pair[0], pair[1]});
  }
  return mounts;
}

Json local_path(const Json& given) {
  const auto path = plan::local_path(mounts_of(given[0]), given[1].get<std::string>());
  return path ? Json(*path) : Json(false);
}

Json refusal_to_change(const Json& given) {
  try {
    workflow::require_changeable(given[1], "change", mounts_of(given[0]));
  } catch (const workflow::StepError& error) {
    return error.code();
  }
  return "";
}

Json may_delete(const Json& given) {
  try {
    workflow::require_safe({workflow::FileChange::Kind::Delete, given[1]}, mounts_of(given[0]));
  } catch (const workflow::StepError&) {
    return false;
  }
  return true;
}

Json expand_braces(const std::string& pattern) {
  const std::vector<std::string> patterns = workflow::expand_braces(pattern);
  return std::set(patterns.begin(), patterns.end());
}

Json matching_files(const Json& given) {
  const ScratchFolder folder;
  for (const Json& name : given[0]) {
    folder.write(name, "");
  }

  std::set<std::string> names;
  for (const std::string& pattern : workflow::expand_braces(given[1])) {
    for (const fs::path& match : workflow::match_files(folder.path, pattern)) {
      names.insert(match.lexically_relative(folder.path));
    }
  }
  return names;
}

Json error_code(const Json& given) {
  return workflow::exit_error_code(given[0].get<std::string>(), given[1]);
}

Json error_message(const Json& given) {
  store::StepRecord step;
  step.code = given[1];
  step.note = given[2];
  return workflow::failure_of(given[0].get<std::string>(), step).message;
}

Json external_status(const Json& given) {
  const store::StepRecord step{.state = given[1] ? store::State::Succeeded : store::State::Failed};
  return workflow::external_status_of(given[0].get<std::string>(), step);
}

Json action_data(const Json& given) {
  el::RunFacts facts;
  given[0].get_to(facts.action_data["node"]);
  return el::call(el::Function::AllActionData, {"node", given[1]}, &facts);
}

Json secret_in_file(const std::string& content) {
  const ScratchFolder folder;
  folder.write("PWC_SECRET_A", content);
  ::setenv("PWC_SECRETS_DIR", folder.path.c_str(), 1);
  return el::read_secret("PWC_SECRET_A");
}

Json redact(const std::string& value, const std::string& text) {
  process::Redactor redactor;
  redactor.add("PWC_SECRET_A", value);
  return redactor.redact(text);
}

Rule el_call(el::Function function) {
  return [function](const Json& given) { return el::call(function, given, nullptr); };
}

Rules all_rules() {
  Rules rules{
      {"actions.action_data", action_data},
      {"actions.error_code", error_code},
      {"actions.error_message", error_message},
      {"actions.external_status", external_status},
      {"files.expand_braces", of_text(expand_braces)},
      {"files.glob_escaped", of_text(support::glob_escaped)},
      {"files.matching_files", matching_files},
      {"files.mode", of_text(workflow::parse_mode)},
      {"files.properties", of_text(support::parse_properties)},
      {"mounts.local_path", local_path},
      {"mounts.may_delete", may_delete},
      {"mounts.refusal_to_change", refusal_to_change},
      {"regexes.replace_all_but_on_airflow", el_call(el::Function::ReplaceAll)},
      {"secrets.is_secret_variable", of_text(el::is_secret_variable)},
      {"secrets.redact", of_two_texts(redact)},
      {"secrets.secret_in_file", of_text(secret_in_file)},
      {"secrets.slack_variable", of_text(plan::slack_variable)},
      {"uris.client_of", of_text(client_name)},
      {"uris.flag_path", of_two_texts([](const std::string& uri, const std::string& flag) {
         return plan::flag_path(uri, flag);
       })},
      {"uris.is_external", of_two_texts(plan::matches_pattern)},
      {"uris.normal_uri", of_text(support::normal_uri)},
      {"uris.on_name_node", of_two_texts(support::on_name_node)},
      {"uris.scheme_of", of_text(support::scheme_of)},
      {"uris.table_uri", of_text(table_uri)},
  };
  rules.merge(plan_rules());

  // The export's own list says what each function is called in Python.
  for (const auto& [function, name, arity] : airflow::el_functions) {
    const bool takes_regex =
        function == el::Function::ReplaceAll || function == el::Function::AppendAll;
    if (!el::reads_facts(function)) {
      rules[std::string(takes_regex ? "regexes." : "el.") + name] = el_call(function);
    }
  }
  return rules;
}

Json result_of(const Rule& rule, const Json& arguments) {
  try {
    return rule(arguments);
  } catch (const std::runtime_error&) {
    return {{"fails", true}};
  } catch (const std::invalid_argument&) {
    return {{"fails", true}};
  }
}

Json arguments_of(Json row) {
  row.erase(row.size() - 1);
  return row;
}

std::string output_of_shell(const std::string& script) {
  const std::unique_ptr<FILE, int (*)(FILE*)> shell(::popen(script.c_str(), "r"), ::pclose);
  std::array<char, 64> line{};
  return std::fgets(line.data(), line.size(), shell.get()) == nullptr ? "" : line.data();
}

TEST(Parity, EachRuleGivesWhatItsTableSays) {
  const Rules rules = all_rules();
  for (const auto& [name, rule] : rules) {
    ASSERT_TRUE(tables().contains(name)) << name << " has no table";
  }

  for (const auto& [name, cases] : tables()) {
    ASSERT_TRUE(rules.contains(name)) << name << " has no rule";
    for (const Json& row : cases) {
      EXPECT_EQ(result_of(rules.at(name), arguments_of(row)).dump(), row.back().dump())
          << name << row.dump();
    }
  }
}

TEST(Parity, AirflowIsGivenOnlyThePatternsThatPythonIsTestedOn) {
  for (const Json& row : tables().at("regexes.replace_all")) {
    EXPECT_TRUE(airflow::is_common_regex(row[1])) << row.dump();
  }
  for (const Json& row : tables().at("regexes.replace_all_but_on_airflow")) {
    EXPECT_FALSE(airflow::is_common_regex(row[1])) << row.dump();
  }
}

TEST(Parity, TheShellCalculatesDatesAlike) {
  constexpr std::string_view file = "dates.";

  for (const auto& [name, cases] : tables()) {
    if (!name.starts_with(file)) {
      continue;
    }

    const std::string function = name.substr(file.size());
    for (const Json& row : cases) {
      std::string script = backend::oozie::definitions_of({function}) + function;
      for (const Json& argument : arguments_of(row)) {
        script += " " + argument.dump();
      }
      EXPECT_EQ(output_of_shell(script), row.back().dump() + "\n") << name << row.dump();
    }
  }
}

}  // namespace
}  // namespace pwc::parity
