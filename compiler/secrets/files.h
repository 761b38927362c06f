// Files of settings are searched for secrets by their bytes, so that all the rest of a file can
// stay exactly as it is, and so that one that does not parse can be searched too.

#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>

#include "compiler/secrets/found.h"
#include "compiler/secrets/names.h"

namespace pwc::secrets {

enum class Format : std::uint8_t {
  // A key store, a private key, or a file that is named for a password is secret as a whole.
  Keys,

  Properties,
  Xml,
  Json,

  // The lines are `name = value` or `name: value`, as in INI.
  Settings,

  // These add rules for quotes. HOCON, JAAS and MySQL have those of TOML, and `.env` a shell's.
  Yaml,
  Toml,
  Env,

  // The file has such lines, but its name does not tell its rules.
  UnknownSettings,

  // Each line is one word, as in Sqoop's options files.
  Options,

  ShellScript,
  OtherText,
  Binary
};

Format format_of(const Names& names, const std::filesystem::path& file, std::string_view bytes);

// A value is as the file spells it, escapes and all. Nothing is found in keys or a binary file.
Finds find_in_file(const Names& names, Format format, std::string_view bytes);

Finds find_in_json(const Names& names, std::string_view text);

}  // namespace pwc::secrets
