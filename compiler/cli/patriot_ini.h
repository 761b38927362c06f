// This class says what a `patriot.ini` means to pwc. docs/from-patriot.md lists the keys.

#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace pwc::cli {

class PatriotIni {
 public:
  // A default one has no keys.
  PatriotIni() = default;

  // The command's section is laid over `[common]`. Here and below, a fault is thrown as a Failure.
  PatriotIni(std::filesystem::path path, const std::string& section);

  // The store is written as `--store` takes it. There is none unless the file names one that
  // outlasts a process.
  std::optional<std::string> store() const;

  // Each node is written as `--node` takes it.
  std::vector<std::string> nodes() const;

  // `pwc-run` takes these settings, which include the secrets, from its environment.
  std::map<std::string, std::string> environment() const;

  // A worker's process id and log go in this folder, which is `run/` in Patriot's home.
  std::filesystem::path run_folder() const;

  // The value is empty when the key is not set.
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
