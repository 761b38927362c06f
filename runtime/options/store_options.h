// `pwc-run` and `pwc-console` have these options alike. They are all in the header, since CLI11 is
// slow to compile, and a source file of their own would compile it once more.

#pragma once

#include <string>

#include <CLI/CLI.hpp>

#include "runtime/options/store_choice.h"

namespace pwc::options {

inline plan::Mount mount_of(const std::string& word) {
  const std::size_t sign = word.find('=');
  if (sign == 0 || sign == std::string::npos || sign + 1 == word.size()) {
    throw CLI::ValidationError("`" + word + "` is not of the form PREFIX=DIR");
  }
  return {word.substr(0, sign), word.substr(sign + 1)};
}

inline void add_store_options(CLI::App& app, StoreWords& words) {
  const auto add = [&app](const char* name, const char* type, const char* help,
                          const std::function<void(const std::string&)>& read) {
    return app.add_option_function<std::string>(name, read, help)->type_name(type);
  };

  add("--store", "STORE", "A file (default .pwc/state.db), or mysql://USER@HOST/DATABASE",
      [&words](const std::string& word) { words.store = store::parse_address(word); });
  add("-c,--config", "FILE",
      "A patriot.ini that names the store (default: config/patriot.ini, if it is there)",
      [&words](const std::string& word) { words.config = word; });
  add("--log-dir", "DIR", "Where this host keeps logs (default: beside the store, or in .pwc)",
      [&words](const std::string& word) { words.files = word; });
  app.add_flag("--share", words.is_shared,
               "Let the umask say who can read a new store and new logs (default: their owner)");

  add("--mount", "PREFIX=DIR",
      "The local folder that holds the data under a URI prefix; repeatable",
      [&words](const std::string& word) { words.mounts.push_back(mount_of(word)); })
      ->trigger_on_parse();
}

}  // namespace pwc::options
