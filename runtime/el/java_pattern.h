// PCRE2 takes most of Java's patterns, but gives many of them another meaning. So each is written
// anew, in forms whose meaning depends on no option of PCRE2's.

#pragma once

#include <string>

namespace pwc::el {

// Reads a pattern as Java 17 does. Its groups keep their numbers and names. Throws CallError for
// one that Java refuses, and for the few things that have no sure equivalent.
std::string to_pcre(const std::string& java_pattern);

}  // namespace pwc::el
