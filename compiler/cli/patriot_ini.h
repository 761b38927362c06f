// What a `patriot.ini` means to pwc. docs/from-patriot.md lists the keys.

#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace pwc::cli {

class PatriotIni {
 public:
  // Has no keys.
  PatriotIni() = default;

  // Reads `[common]`, with the command's section laid over it. Throws Failure, as all of these do.
  PatriotIni(std::filesystem::path path, const std::string& section);

  // As `--store` takes it. Nothing when the file names no store that outlasts a process.
  std::optional<std::string> store() const;

  // Each as `--node` takes it.
  std::vector<std::string> nodes() const;

  // What `pwc-run` takes from its environment. This has the secrets.
  std::map<std::string, std::string> environment() const;

  // The folder for a worker's process id and log: `run/` in Patriot's home.
  std::filesystem::path run_folder() const;

  // Empty when it is not set.
  std::string operator[](const std::string& key) const;

  std::vector<std::string> meaningless_keys() const;

 private:
  struct Setting {
    std::string value;
    int line = 0;
  };

  std::string required(const std::string& key, const std::string& by) const;
  [[noreturn]] void refuse(const std::string& key, const std::string& problem) const;

  std::filesystem::path path_;
  std::map<std::string, Setting> settings_;
};

}  // namespace pwc::cli
