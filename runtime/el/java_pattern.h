// PCRE2 takes most of Java's patterns, but gives many of them another meaning. So each is written
// anew, in forms whose meaning depends on no option of PCRE2's.

#pragma once

#include <string>

namespace pwc::el {

// The pattern is read as Java 17 reads it, and its groups keep their numbers and names. CallError
// is thrown for one that Java refuses, and for the few things that have no sure equivalent.
std::string to_pcre(const std::string& java_pattern);

}  // namespace pwc::el
