// These searches find secrets in commands, and in the settings that become parts of commands.

#pragma once

#include <span>
#include <string_view>

#include "compiler/secrets/found.h"
#include "compiler/secrets/names.h"

namespace pwc::secrets {

// The first word is the program, which tells what an option such as `-p` means.
Finds find_in_command(const Names& names, std::span<const std::string_view> words);

// Here the command is the parts of a line, which is yet to be split at its blanks. No shell reads
// it.
Finds find_in_line(const Names& names, std::span<const std::string_view> parts);

// Here a shell reads the line, and `whole_words` are added to it whole.
Finds find_in_shell_line(const Names& names, std::span<const std::string_view> parts,
                         std::span<const std::string_view> whole_words);

// The whole value is a secret if the name says so. Otherwise a URL or a list of options in it may
// hold one.
Finds find_in_setting(const Names& names, std::string_view name, std::string_view value);

// These mark all that they find as being in a script. Of other languages, only URLs and the
// settings of SQL are understood.
Finds find_in_shell_script(const Names& names, std::string_view script);
Finds find_in_other_script(const Names& names, std::string_view script);

// This splits Hadoop's `A=1,B=2`. Values hold the separators too, as in `PATH=/opt/bin:$PATH`, so
// one counts only before a `NAME=`.
std::vector<std::string_view> split_environment(std::string_view list, std::string_view separators);

}  // namespace pwc::secrets
