// The command lines of `pwc` and `pwc-run` share this code. It is all in the header, since CLI11 is
// slow to compile, and a source file of its own would compile it once more.

#pragma once

#include <functional>
#include <string>
#include <vector>

#include <CLI/CLI.hpp>
#include <absl/strings/str_cat.h>

#include "runtime/terminal/program.h"

namespace pwc::terminal {

// The command line is read into the program's options, and `run_command` gives the exit status.
// That is not called if the line asks for help or the version, or names no command.
inline int parse_and_run(CLI::App& program, int argc, char** argv,
                         const std::function<int()>& run_command) {
  try {
    program.parse(argc, argv);
  } catch (const CLI::Success& request) {
    return program.exit(request);
  } catch (const CLI::ParseError& error) {
    const std::vector<CLI::App*> chosen = program.get_subcommands();
    const std::string command = chosen.empty() ? "" : chosen.front()->get_name() + " ";
    throw Failure(
        absl::StrCat(error.what(), "\nhelp: see `", program.get_name(), " ", command, "--help`"));
  }

  if (program.get_subcommands().empty()) {
    std::fputs(program.help().c_str(), stderr);
    return could_not_run;
  }
  return run_command();
}

}  // namespace pwc::terminal
