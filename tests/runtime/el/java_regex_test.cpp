#include "runtime/el/java_regex.h"

#include <gtest/gtest.h>

#include "runtime/el/calls.h"

namespace pwc::el {
namespace {

// What patterns match is in tests/parity/cases/regexes.toml.
TEST(JavaRegex, RefusesAPatternThatIsNestedTooDeeply) {
  EXPECT_THROW(JavaRegex(std::string(100'000, '[')), CallError);
}

}  // namespace
}  // namespace pwc::el
