# shellcheck shell=bash
# What the scripts that write samples share. They go on in a scratch folder, with a MariaDB server.

here=$(cd "$(dirname "$0")" && pwd)
if [ -z "${PWC_TEST_MYSQL:-}" ]; then
  exec "$here/../cli/mariadb.py" "$0" "$@"
fi

PATH=${PWC_BIN:-$here/../../../build/bin}:$PATH

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch" || exit

# write_stores NAME [SQL] has the script's `fill` fill a store of each kind, and saves them as NAME.db
# and NAME.sql. A sample names no host, and no folder on it: SQL takes away any more of those.
write_stores() {
  local forget_host="UPDATE pwc_runs SET host = '', folder = '';
    UPDATE pwc_steps SET note = replace(note, '$scratch', ''); ${2:-}"

  fill state.db
  sqlite3 state.db "$forget_host VACUUM"
  cp state.db "$here/$1.db"

  local port=${PWC_TEST_MYSQL##*:}
  local server=(--no-defaults --host=127.0.0.1 "--port=${port%/*}" --user=pwc pwc)

  fill "$PWC_TEST_MYSQL"
  mariadb "${server[@]}" --execute "$forget_host DELETE FROM pwc_leases"
  mariadb-dump "${server[@]}" --compact --skip-extended-insert --hex-blob |
    grep -v '^/\*' >"$here/$1.sql"
}
