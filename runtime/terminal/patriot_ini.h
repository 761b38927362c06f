// Both programs find their store in a `patriot.ini`. docs/from-patriot.md lists the keys.

#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pwc::terminal {

// This file is read unless `-c` names another.
inline constexpr std::string_view usual_patriot_ini = "config/patriot.ini";

// This store is meant unless `--store` or the file names another.
inline constexpr std::string_view usual_store = ".pwc/state.db";

// A fault is thrown as a Failure. No message quotes a line, since it may hold a password.
class PatriotIni {
 public:
  // A default one has no path and no keys.
  PatriotIni() = default;

  // The command's section is laid over `[common]`.
  PatriotIni(std::filesystem::path path, const std::string& section);

  const std::filesystem::path& path() const { return path_; }

  std::vector<std::string> keys() const;

  // The value is empty when the key is not set.
  std::string operator[](const std::string& key) const;

  // The store is written as `--store` takes it, and so without the password. There is none unless
  // the file names one that outlasts a process.
  std::optional<std::string> store() const;

  std::string password() const { return (*this)["jobstore.root.password"]; }

  // The key has to be set, because `by` is.
  std::string required(const std::string& key, const std::string& by) const;
  [[noreturn]] void refuse(const std::string& key, const std::string& problem) const;

 private:
  struct Setting {
    std::string value;
    int line = 0;
  };

  std::filesystem::path path_;
  std::map<std::string, Setting> settings_;
};

}  // namespace pwc::terminal
