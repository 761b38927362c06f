#include "compiler/backend/oozie/shell_functions.h"

#include <array>
#include <string_view>

#include <absl/strings/match.h>

namespace pwc::backend::oozie {
namespace {

struct ShellFunction {
  std::string_view name;
  std::string_view body;
};

// Each function calls only later ones. All but the first two run in `$(...)`, so their variables
// are their own.
constexpr auto shell_functions = std::to_array<ShellFunction>({
    {"run_on", R"sh(
  printf %s "$2" |
    ssh -o BatchMode=yes -- "$1" 'text=$(cat; echo .); exec /bin/sh -c -- "${text%.}"'
)sh"},

    {"post", R"sh(
  status=$(curl --silent --show-error --fail --globoff --proto =http,https --max-time 15 --retry 2 \
    --header 'Content-Type: application/json' --output /dev/null --write-out '%{http_code}' "$@") ||
    return

  # A redirect is no failure to curl, but nothing has been delivered.
  case $status in
    3*) echo "the server answered with the redirect $status" >&2; return 1 ;;
  esac
)sh"},

    {"quoted", R"sh(
  printf "'%s'" "$(printf %s "$1" | sed "s/'/'\\\\''/g")"
)sh"},

    {"day_number", R"sh(
  IFS=-
  set -- $1
  echo $(($(first_of_month "$1" "${2#0}") + ${3#0} - 1))
)sh"},

    {"iso_date", R"sh(
  split_day "$1"
  printf %04d-%02d-%02d "$y" "$m" "$d"
)sh"},

    {"add_months", R"sh(
  split_day "$1"
  minimum $(($(first_of_month "$y" $((m + $2))) + d - 1)) \
    $(($(first_of_month "$y" $((m + $2 + 1))) - 1))
)sh"},

    {"day_of_year", R"sh(
  split_day "$1"
  echo $(($1 - $(first_of_month "$y" 1) + 1))
)sh"},

    {"month_start", R"sh(
  split_day "$1"
  echo $(($1 - d + 1))
)sh"},

    {"year", R"sh(
  split_day "$1"
  echo "$y"
)sh"},

    {"month", R"sh(
  split_day "$1"
  echo "$m"
)sh"},

    {"day_of_month", R"sh(
  split_day "$1"
  echo "$d"
)sh"},

    {"weekday", R"sh(
  echo $((($1 % 7 + 11) % 7))
)sh"},

    {"split_day", R"sh(
  # Years start in March here, so that a leap day comes last.
  n=$((4 * ($1 + 719468) + 3))
  y=$((n / 146097 * 100))
  n=$((n % 146097 / 4 * 4 + 3))
  y=$((y + n / 1461))
  n=$((n % 1461 / 4 * 5 + 2))
  y=$((y + n / 1530)) m=$(((n / 153 + 2) % 12 + 1)) d=$((n % 153 / 5 + 1))
)sh"},

    {"first_of_month", R"sh(
  n=$(($1 * 12 + $2 - 3))
  y=$((n / 12))
  echo $((y * 365 + y / 4 - y / 100 + y / 400 + (n % 12 * 153 + 2) / 5 - 719468))
)sh"},

    {"divide", R"sh(
  if [ "$2" -eq 0 ]; then echo 0; else echo $((($1 - $(modulo "$1" "$2")) / $2)); fi
)sh"},

    {"modulo", R"sh(
  if [ "$2" -eq 0 ]; then echo 0; else echo $((($1 % $2 + $2) % $2)); fi
)sh"},

    {"minimum", R"sh(
  echo $(($1 < $2 ? $1 : $2))
)sh"},

    {"maximum", R"sh(
  echo $(($1 > $2 ? $1 : $2))
)sh"},

    {"look_up", R"sh(
  # The arguments are an index, the first index and the values.
  n=$(($1 - $2))
  set -- $3
  shift $((n < 0 ? 0 : n < $# ? n : $# - 1))
  echo "$1"
)sh"},

    {"to_wall", R"sh(
  # A zone is an offset, and then each change of the clocks with the offset after it.
  n=$1
  set -- $2
  while [ $# -gt 1 ] && [ "$n" -ge "$2" ]; do shift 2; done
  echo $((n + $1))
)sh"},

    {"to_instant", R"sh(
  # A time that the clocks skip or repeat has the offset from before the change.
  n=$1
  set -- $2
  while [ $# -gt 1 ] && [ "$n" -ge $(($2 + ($1 > $3 ? $1 : $3))) ]; do shift 2; done
  echo $((n - $1))
)sh"},
});

}  // namespace

std::string definitions_of(const std::set<std::string>& names) {
  std::string definitions;

  for (const auto& [name, body] : shell_functions) {
    const std::string word = std::string(name) + " ";
    if (names.contains(std::string(name)) || absl::StrContains(definitions, "(" + word) ||
        absl::StrContains(definitions, "\n  " + word)) {
      definitions.append(name).append("() {").append(body).append("}\n\n");
    }
  }
  return definitions;
}

}  // namespace pwc::backend::oozie
