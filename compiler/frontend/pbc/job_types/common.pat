# What the shipped job types share. This text stands before each one's declaration.

# The start of every script. `$scratch` is a private folder that goes when the script ends.
START = <<~'SH'
  set -eu
  fail() { printf '%s\n' "$*" >&2; exit 1; }
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
  trap 'exit 1' HUP INT TERM
SH

# `ini_section NAME` prints a section of `$inifile` as `key=value` lines, and `ini NAME KEY` one
# value. They run with the job, so that no secret enters the plan.
INI = <<~'SH'
  ini_section() {
    LC_ALL=C tr '\r' '\n' <"$inifile" | LC_ALL=C awk -v wanted="$1" '
      function trim(text) { gsub(/^[ \t]+|[ \t]+$/, "", text); return text }
      function decode(text,    out, at, c, quoted) {
        for (at = 1; at <= length(text); at++) {
          c = substr(text, at, 1)
          if (c == "\\" && substr(text, at + 1, 1) ~ /[][;=#"\\]/) out = out substr(text, ++at, 1)
          else if (c == "\"") quoted = !quoted
          else if (c ~ /[;#]/ && !quoted) break
          else out = out c
        }
        return trim(out)
      }
      { sub(/^\357\273\277/, ""); line = trim($0); sign = index(line, "=") }
      line ~ /^\[/ { section = substr(line, 2, index(line, "]") - 2); next }
      section == wanted && sign && line !~ /^[;#]/ {
        values[trim(substr(line, 1, sign - 1))] = decode(substr(line, sign + 1))
      }
      END { for (key in values) print key "=" values[key] }
    '
  }
  ini() { ini_section "$1" | LC_ALL=C sed -n "s/^$2=//p"; }
  { [ -f "$inifile" ] && [ -r "$inifile" ]; } || fail "cannot read the inifile $inifile"
  [ "$(LC_ALL=C tr -cd '\000' <"$inifile" | wc -c)" -eq 0 ] ||
    fail "the inifile $inifile seems to be UTF-16; save it as UTF-8"
SH

# Signs in with the key file that `$key_setting` names in the INI file, for this job alone.
GOOGLE = START + INI + <<~'SH'
  keyfile=$(ini gcp "$key_setting")
  if [ -n "$keyfile" ]; then
    export CLOUDSDK_CONFIG="$scratch/gcloud"
    unset CLOUDSDK_ACTIVE_CONFIG_NAME CLOUDSDK_CORE_ACCOUNT CLOUDSDK_AUTH_CREDENTIAL_FILE_OVERRIDE
    unset CLOUDSDK_AUTH_ACCESS_TOKEN CLOUDSDK_AUTH_ACCESS_TOKEN_FILE
    gcloud auth activate-service-account --quiet --key-file="$keyfile"
  fi
SH

# Makes a script call the words that `[programs]` has for a name, in the place of that program.
CALLING = lambda do |name, words|
  words == [name] ? '' : "#{name}() { command #{words.shelljoin} \"$@\"; }\n"
end

# A path that no program can take for an option, a URL or standard input.
LOCAL_PATH = ->(path) { path.to_s.start_with?('/') ? path.to_s : "./#{path}" }

NO_EFFECT = ->(names) { "`options` has no use for `#{names.join('`, `')}`" }
