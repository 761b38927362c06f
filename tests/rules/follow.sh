# shellcheck shell=bash
# A FOLLOW line of a golden case can call these, besides any program. follow_help.py reads them in.

added_options=()

# replace FILE OLD NEW: puts NEW for each OLD in the file, which must have one.
replace() {
  local text
  text=$(<"$1") && [[ $text == *"$2"* ]] && printf '%s\n' "${text//"$2"/"$3"}" >"$1"
}

# setting TABLE LINE: adds the line to pwc.toml. The top level is the table ''.
setting() {
  local text=
  [[ ! -e pwc.toml ]] || text=$(<pwc.toml)

  if [[ -z $1 ]]; then
    printf '%s\n' "$2" "$text" >pwc.toml
  elif [[ $text == *"[$1]"* ]]; then
    replace pwc.toml "[$1]" "[$1]"$'\n'"$2"
  else
    printf '%s\n' "$text" "[$1]" "$2" >pwc.toml
  fi
}

# option WORD...: adds arguments to each later call of pwc.
option() {
  added_options+=("$@")
}

pwc() {
  command pwc "$@" "${added_options[@]}"
}
